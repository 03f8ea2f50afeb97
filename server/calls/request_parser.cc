#include "server/calls/request_parser.h"

#include <algorithm>
#include <array>

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/message.h"
#include "google/protobuf/unknown_field_set.h"
#include "google/protobuf/wire_format_lite.h"
#include "gridwend/v1/pathfinder.pb.h"
#include "server/calls/errors.h"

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
  RequestMemory(Budget& buffers, size_t wire_bytes)
      : lease(buffers), arena(ArenaOptionsFor(wire_bytes)) {}

  Budget::Lease lease;
  google::protobuf::Arena arena;
};

// Hands out the bytes a little at a time, and ends early once the arena is over budget.
class MeteredInput : public google::protobuf::io::ZeroCopyInputStream {
 public:
  MeteredInput(const std::string& bytes, RequestMemory& memory)
      : input_(bytes.data(), static_cast<int>(bytes.size()), kParseStepBytes), memory_(memory) {}

  bool Next(const void** data, int* size) override {
    core::Spend(20 * kParseStepBytes);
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

// How often some fields come at the top level of a message's bytes, as far as they make sense.
int64_t CountFields(const std::string& bytes, std::initializer_list<int> numbers) {
  using google::protobuf::internal::WireFormatLite;
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                               static_cast<int>(bytes.size()));
  int64_t count = 0;
  for (uint32_t tag = 0; (tag = input.ReadTag()) != 0 && WireFormatLite::SkipField(&input, tag);) {
    core::Spend(10);
    count += std::ranges::count(numbers, WireFormatLite::GetTagFieldNumber(tag));
  }
  return count;
}

absl::Status CheckLengths(const std::string& bytes, const google::protobuf::Message& prototype,
                          const Limits& limits) {
  constexpr int kMostQueriesInAMessage = 65536;
  using Matrix = v1::FindCostMatrixRequest;
  using BatchRequest = v1::BatchFindPathsRequest;
  if (&prototype == &BatchRequest::default_instance()) {
    const int64_t queries =
        CountFields(bytes, {BatchRequest::kQueriesFieldNumber, BatchRequest::kSightsFieldNumber,
                            BatchRequest::kVerifiesFieldNumber});
    return CheckLimit("the batch", queries, "queries", limits.batch_queries, "--max-batch-queries");
  }
  if (&prototype == &Matrix::default_instance()) {
    const int64_t starts = CountFields(bytes, {Matrix::kStartsFieldNumber});
    const int64_t goals = CountFields(bytes, {Matrix::kGoalsFieldNumber});
    return CheckLimit("the matrix", starts * goals, "pairs", limits.matrix_pairs,
                      "--max-matrix-pairs");
  }
  if (&prototype != &v1::StreamPathsRequest::default_instance()) return absl::OkStatus();
  const int64_t queries = CountFields(bytes, {v1::StreamPathsRequest::kQueriesFieldNumber});
  if (queries <= kMostQueriesInAMessage) return absl::OkStatus();
  return Invalid("the message has ", queries, " queries; it may have at most ",
                 kMostQueriesInAMessage);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const google::protobuf::Message>> ParseRequest(
    const std::string& bytes, const google::protobuf::Message& prototype, Backend& backend) {
  GRIDWEND_RETURN_IF_ERROR(CheckLengths(bytes, prototype, backend.options().limits));
  const auto memory = std::make_shared<RequestMemory>(backend.buffers(), bytes.size());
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
  static const std::array kCheckedAlone = {
      v1::PathQuery::descriptor(), v1::SightQuery::descriptor(), v1::VerifyQuery::descriptor(),
      v1::StreamedQuery::descriptor()};
  core::Spend(100);
  const google::protobuf::Reflection& fields = *message.GetReflection();
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  if (const auto& unknown = fields.GetUnknownFields(message); !unknown.empty()) {
    return Invalid(type.name(), " has a field ", unknown.field(0).number(),
                   " that this server (" GRIDWEND_VERSION
                   ") does not know; upgrade the server, or leave it out");
  }
  for (int index = 0; index < type.field_count(); ++index) {
    const google::protobuf::FieldDescriptor* field = type.field(index);
    const google::protobuf::Descriptor* part = field->message_type();
    if (part == nullptr || field->is_map() || std::ranges::count(kCheckedAlone, part) > 0) continue;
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
