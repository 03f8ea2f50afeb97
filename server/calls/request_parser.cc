#include "server/calls/request_parser.h"

#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/message.h"
#include "google/protobuf/unknown_field_set.h"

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

absl::StatusOr<std::shared_ptr<const google::protobuf::Message>> ParseRequest(
    const std::string& bytes, const google::protobuf::Message& prototype, BufferBudget& buffers) {
  const auto memory = std::make_shared<RequestMemory>(buffers, bytes.size());
  google::protobuf::Message* message = prototype.New(&memory->arena);
  MeteredInput input(bytes, *memory);
  const bool parsed = message->ParseFromZeroCopyStream(&input);
  GRIDWEND_RETURN_IF_ERROR(input.Charge());
  if (!parsed) {
    return Invalid("the request is not a valid ", prototype.GetTypeName(),
                   ", or holds text that is not UTF-8");
  }
  // The standard services' messages are not ours to hold to a version.
  if (message->GetDescriptor()->file()->package() == "gridwend.v1")
    GRIDWEND_RETURN_IF_ERROR(CheckFieldsKnown(*message));
  return std::shared_ptr<const google::protobuf::Message>(memory, message);
}

absl::Status CheckFieldsKnown(const google::protobuf::Message& message) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  if (const auto& unknown = fields.GetUnknownFields(message); !unknown.empty()) {
    return Invalid(type.name(), " has a field ", unknown.field(0).number(),
                   " that this server (" GRIDWEND_VERSION
                   ") does not know; upgrade the server, or leave it out");
  }
  for (int index = 0; index < type.field_count(); ++index) {
    const google::protobuf::FieldDescriptor* field = type.field(index);
    if (field->message_type() == nullptr || field->is_map() || field->name() == "queries") continue;
    const int count = field->is_repeated() ? fields.FieldSize(message, field)
                                           : int{fields.HasField(message, field)};
    for (int i = 0; i < count; ++i) {
      GRIDWEND_RETURN_IF_ERROR(CheckFieldsKnown(field->is_repeated()
                                                    ? fields.GetRepeatedMessage(message, field, i)
                                                    : fields.GetMessage(message, field)));
    }
  }
  return absl::OkStatus();
}

}  // namespace gridwend::server
