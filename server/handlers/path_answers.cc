#include "server/handlers/path_answers.h"

#include <utility>

#include "core/base/status_macros.h"
#include "core/query/questions.h"
#include "google/protobuf/io/coded_stream.h"
#include "proto/wire/wire.h"
#include "server/calls/errors.h"
#include "server/calls/query_runner.h"
#include "server/calls/request_parser.h"
#include "server/handlers/slices.h"

namespace gridwend::server {
namespace {

// Field 1, with a length.
constexpr uint8_t kAnswersTag = 1 << 3 | 2;
static_assert(v1::BatchFindPathsResponse::kAnswersFieldNumber == 1 &&
              v1::StreamPathsResponse::kAnswersFieldNumber == 1);

}  // namespace

absl::StatusOr<Path> FindPathOn(const MapVersion& map, const v1::PathQuery& query, Ledger& ledger) {
  const auto find = [&](core::QueryContext& context) -> absl::StatusOr<Path> {
    GRIDWEND_RETURN_IF_ERROR(CheckFieldsKnown(query));
    GRIDWEND_ASSIGN_OR_RETURN(const PathQuery plain, wire::Read<PathQuery>(query));
    absl::StatusOr<Path> path = core::FindPath(map.snapshot, plain, context);
    if (path.ok()) path->version = map.version;
    return path;
  };
  return ledger.Query(map, find, [&] {
    v1::FindPathRequest request;
    request.set_map(map.name);
    *request.mutable_query() = query;
    return request;
  });
}

void AnswerQueue::Add(uint64_t id, Version version, absl::StatusOr<Path>& result, Task& task) {
  const absl::Status status = result.ok() ? AddPath(id, version, *result, task) : result.status();
  if (!status.ok()) AddError(id, version, (result = status).status());
}

void AnswerQueue::AddError(uint64_t id, Version version, const absl::Status& error) {
  answer_.set_id(id);
  answer_.set_version(version);
  answer_.set_more(false);
  answer_.mutable_error()->set_code(static_cast<int>(error.code()));
  answer_.mutable_error()->set_message(StatusText(error));
  Push();
}

absl::Status AnswerQueue::AddPath(uint64_t id, Version version, const Path& path, Task& task) {
  const size_t most_bytes = HeldBytes(path);
  if (most_bytes <= kPieceBytes) {
    GRIDWEND_RETURN_IF_ERROR(lease_.GrowTo(static_cast<int64_t>(bytes_ + most_bytes)));
    wire::Write(path, StartPath(id, version));
    Push();
    return absl::OkStatus();
  }
  // A long one joins the queue only once it is whole.
  AnswerQueue pieces(buffers_);
  GRIDWEND_RETURN_IF_ERROR(pieces.lease_.GrowTo(static_cast<int64_t>(most_bytes)));
  GRIDWEND_RETURN_IF_ERROR(task.Paced([&] {
    pieces.PushPieces(id, version, path);
    return absl::OkStatus();
  }));
  Append(pieces);
  return absl::OkStatus();
}

void AnswerQueue::PushPieces(uint64_t id, Version version, const Path& path) {
  wire::Cutter cutter(kPieceBytes);
  do {
    core::Spend(3 * kPieceBytes);
    const Path slice = NextSlice(path, cutter);
    v1::Path& piece = StartPath(id, version);
    wire::Writer way = cutter.writer();
    cutter.is_first_piece() ? Carry(way, slice, piece) : CarryLists(way, slice, piece);
    answer_.set_more(cutter.EndPiece());
    Push();
  } while (answer_.more());
}

v1::Path& AnswerQueue::StartPath(uint64_t id, Version version) {
  answer_.set_id(id);
  answer_.set_version(version);
  answer_.set_more(false);
  answer_.mutable_path()->Clear();
  return *answer_.mutable_path();
}

void AnswerQueue::Push() {
  using google::protobuf::io::CodedOutputStream;
  const auto length = static_cast<uint32_t>(answer_.ByteSizeLong());
  const size_t size = 1 + CodedOutputStream::VarintSize32(length) + length;
  std::string& message = LastHasRoomFor(size) ? messages_.back() : messages_.emplace_back();
  message.resize(message.size() + size);
  auto* out = reinterpret_cast<uint8_t*>(message.data() + message.size() - size);
  *out++ = kAnswersTag;
  answer_.SerializeWithCachedSizesToArray(CodedOutputStream::WriteVarint32ToArray(length, out));
  NoteBytes(bytes_ + size);
}

bool AnswerQueue::LastHasRoomFor(size_t bytes) const {
  return !messages_.empty() && messages_.back().size() + bytes <= 4 * kPieceBytes;
}

void AnswerQueue::Append(AnswerQueue& other) {
  while (!other.empty()) {
    std::string message = other.TakeMessage();
    NoteBytes(bytes_ + message.size());
    if (LastHasRoomFor(message.size())) {
      messages_.back() += message;
    } else {
      messages_.push_back(std::move(message));
    }
  }
}

std::string AnswerQueue::TakeMessage() {
  if (messages_.empty()) return {};
  std::string message = std::move(messages_.front());
  messages_.pop_front();
  NoteBytes(bytes_ - message.size());
  return message;
}

}  // namespace gridwend::server
