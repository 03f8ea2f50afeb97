#include "server/rpc/request_parser.h"

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/message_lite.h"

namespace gridwend::server {
namespace {

constexpr int kParseStepBytes = 16 << 10;

google::protobuf::ArenaOptions ArenaOptionsFor(size_t wire_bytes) {
  google::protobuf::ArenaOptions options;
  options.max_block_size = 64 << 10;
  options.start_block_size = std::min(512 + 8 * wire_bytes, options.max_block_size);
  return options;
}

struct RequestMemory {
  RequestMemory(BufferBudget& buffers, size_t wire_bytes)
      : lease(buffers), arena(ArenaOptionsFor(wire_bytes)) {}

  BufferBudget::Lease lease;
  google::protobuf::Arena arena;
};

// Hands out the bytes a little at a time, and ends early once the arena is over budget.
class MeteredInput : public google::protobuf::io::ZeroCopyInputStream {
 public:
  MeteredInput(const std::string& bytes, RequestMemory& memory)
      : input_(bytes.data(), static_cast<int>(bytes.size()), kParseStepBytes), memory_(memory) {}

  bool Next(const void** data, int* size) override {
    return Charge().ok() && input_.Next(data, size);
  }
  void BackUp(int count) override { input_.BackUp(count); }
  bool Skip(int count) override { return input_.Skip(count); }
  int64_t ByteCount() const override { return input_.ByteCount(); }

  // The bytes read stand in for long strings, which are not on the arena.
  const absl::Status& Charge() {
    const auto on_arena = static_cast<int64_t>(memory_.arena.SpaceAllocated());
    if (status_.ok()) status_ = memory_.lease.GrowTo(on_arena + ByteCount());
    return status_;
  }

 private:
  google::protobuf::io::ArrayInputStream input_;
  RequestMemory& memory_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const google::protobuf::MessageLite>> ParseRequest(
    const std::string& bytes, const google::protobuf::MessageLite& prototype,
    BufferBudget& buffers) {
  const auto memory = std::make_shared<RequestMemory>(buffers, bytes.size());
  google::protobuf::MessageLite* message = prototype.New(&memory->arena);
  MeteredInput input(bytes, *memory);
  const bool parsed = message->ParseFromZeroCopyStream(&input);
  GRIDWEND_RETURN_IF_ERROR(input.Charge());
  if (!parsed) {
    return absl::InvalidArgumentError(absl::StrCat("the request is not a valid ",
                                                   prototype.GetTypeName(),
                                                   ", or holds text that is not UTF-8"));
  }
  return std::shared_ptr<const google::protobuf::MessageLite>(memory, message);
}

}  // namespace gridwend::server
