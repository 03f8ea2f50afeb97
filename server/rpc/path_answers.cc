#include "server/rpc/path_answers.h"

#include <algorithm>
#include <utility>

#include "core/base/status_macros.h"
#include "google/protobuf/io/coded_stream.h"
#include "server/rpc/convert.h"
#include "server/rpc/query_runner.h"
#include "server/rpc/text.h"

namespace gridwend::server {
namespace {

// A coordinate takes at most 3 bytes.
constexpr size_t kMostPointsInAnAnswer = kPieceBytes / 6;

// Field 1, with a length.
constexpr uint8_t kAnswersTag = 1 << 3 | 2;
static_assert(v1::BatchFindPathsResponse::kAnswersFieldNumber == 1 &&
              v1::StreamPathsResponse::kAnswersFieldNumber == 1);

}  // namespace

PathSearcher::PathSearcher(core::Interrupt interrupt) : scratch_(ThisThreadsScratch()) {
  query_.mover.interrupt = std::move(interrupt);
}

absl::StatusOr<core::PathResult> PathSearcher::Find(const core::Snapshot& snapshot,
                                                    const v1::PathQuery& query) {
  GRIDWEND_RETURN_IF_ERROR(FromProto(query, query_));
  return core::FindPath(snapshot, query_, scratch_);
}

void AnswerQueue::Add(uint64_t id, core::Version version,
                      const absl::StatusOr<core::PathResult>& result) {
  answer_.set_id(id);
  answer_.set_version(version);
  if (!result.ok()) {
    answer_.mutable_error()->set_code(static_cast<int>(result.status().code()));
    answer_.mutable_error()->set_message(StatusText(result.status().message()));
    return Push();
  }
  std::span<const core::Point> rest = result->points;
  const auto take_points = [&] {
    const auto points = rest.first(std::min(rest.size(), kMostPointsInAnAnswer));
    rest = rest.subspan(points.size());
    answer_.set_more(!rest.empty());
    return points;
  };
  ToProto(*result, take_points(), *answer_.mutable_path());
  Push();
  while (!rest.empty()) {
    answer_.mutable_path()->Clear();
    AppendPoints(take_points(), *answer_.mutable_path()->mutable_coordinates());
    Push();
  }
}

void AnswerQueue::Push() {
  using google::protobuf::io::CodedOutputStream;
  const auto length = static_cast<uint32_t>(answer_.ByteSizeLong());
  const size_t size = 1 + CodedOutputStream::VarintSize32(length) + length;
  std::string& message = MessageWithRoomFor(size);
  message.resize(message.size() + size);
  auto* out = reinterpret_cast<uint8_t*>(message.data() + message.size() - size);
  *out++ = kAnswersTag;
  answer_.SerializeWithCachedSizesToArray(CodedOutputStream::WriteVarint32ToArray(length, out));
  bytes_ += size;
}

std::string& AnswerQueue::MessageWithRoomFor(size_t bytes) {
  if (messages_.empty() || messages_.back().size() + bytes > 4 * kPieceBytes) {
    messages_.emplace_back();
  }
  return messages_.back();
}

void AnswerQueue::Append(AnswerQueue& other) {
  for (const std::string& message : other.messages_) MessageWithRoomFor(message.size()) += message;
  bytes_ += std::exchange(other.bytes_, 0);
  other.messages_.clear();
}

std::string AnswerQueue::TakeMessage() {
  if (messages_.empty()) return {};
  std::string message = std::move(messages_.front());
  messages_.pop_front();
  bytes_ -= message.size();
  return message;
}

}  // namespace gridwend::server
