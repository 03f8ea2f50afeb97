#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/rpc/buffer_budget.h"

namespace google::protobuf {
class MessageLite;
}  // namespace google::protobuf

namespace gridwend::server {

// Parses `bytes` as a message of the type of `prototype`, on an arena that is charged to `buffers`
// for as long as the result lives. A few bytes can unpack to a hundred times as many, so parsing
// stops as soon as the budget runs out. InvalidArgument for malformed bytes.
absl::StatusOr<std::shared_ptr<const google::protobuf::MessageLite>> ParseRequest(
    const std::string& bytes, const google::protobuf::MessageLite& prototype,
    BufferBudget& buffers);

}  // namespace gridwend::server
