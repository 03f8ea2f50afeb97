#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/calls/backend.h"

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace gridwend::server {

// Parses `bytes` as a message of the type of `prototype`, on an arena that is charged to the
// buffers for as long as the result lives. A few bytes can unpack to a hundred times as many, so
// parsing stops as soon as the budget runs out. InvalidArgument for malformed bytes, as from
// CheckFieldsKnown, and before any is parsed for more queries or pairs than the limits allow.
absl::StatusOr<std::shared_ptr<const google::protobuf::Message>> ParseRequest(
    const std::string& bytes, const google::protobuf::Message& prototype, Backend& backend);

// InvalidArgument for a field that this server does not know, at any depth, so that no option is
// ignored in silence. It leaves out the queries that a batch or a stream can carry: their handlers
// check each, to fail it alone.
absl::Status CheckFieldsKnown(const google::protobuf::Message& message);

}  // namespace gridwend::server
