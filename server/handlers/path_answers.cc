#include "server/handlers/path_answers.h"

#include <algorithm>
#include <utility>

#include "core/base/status_macros.h"
#include "core/query/questions.h"
#include "google/protobuf/io/coded_stream.h"
#include "proto/wire/wire.h"
#include "server/calls/errors.h"
#include "server/calls/query_runner.h"

namespace gridwend::server {
namespace {

// A coordinate takes at most 3 bytes.
constexpr size_t kMostPointsInAnAnswer = kPieceBytes / 6;

// Field 1, with a length.
constexpr uint8_t kAnswersTag = 1 << 3 | 2;
static_assert(v1::BatchFindPathsResponse::kAnswersFieldNumber == 1 &&
              v1::StreamPathsResponse::kAnswersFieldNumber == 1);

}  // namespace

absl::StatusOr<Path> FindPathOn(const MapVersion& map, const v1::PathQuery& query,
                                core::QueryContext& context) {
  GRIDWEND_ASSIGN_OR_RETURN(const PathQuery plain, wire::Read<PathQuery>(query));
  absl::StatusOr<Path> path = core::FindPath(map.snapshot, plain, context);
  if (path.ok()) path->version = map.version;
  return path;
}

void AnswerQueue::Add(uint64_t id, Version version, absl::StatusOr<Path> result) {
  answer_.set_id(id);
  answer_.set_version(version);
  answer_.set_more(false);
  if (!result.ok()) {
    answer_.mutable_error()->set_code(static_cast<int>(result.status().code()));
    answer_.mutable_error()->set_message(StatusText(result.status()));
    return Push();
  }
  std::vector<Point> all;
  if (result->points.size() > kMostPointsInAnAnswer) all.swap(result->points);
  size_t sent = 0;
  do {
    const size_t end = std::min(sent + kMostPointsInAnAnswer, all.size());
    v1::Path& piece = *answer_.mutable_path();
    piece.Clear();
    if (sent == 0) wire::Write(*result, piece);
    wire::Write(std::vector(all.begin() + sent, all.begin() + end), *piece.mutable_coordinates());
    sent = end;
    answer_.set_more(sent < all.size());
    Push();
  } while (answer_.more());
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
