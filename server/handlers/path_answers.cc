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

template <typename Query, typename Answer>
absl::StatusOr<wire::AnyAnswer> AskOn(const MapVersion& map, const SharedScene* shared,
                                      Question<Query, Answer> question, const auto& query,
                                      Ledger& ledger) {
  const core::Scene bare(map.snapshot);
  const auto ask = [&](core::QueryContext& context) -> absl::StatusOr<wire::AnyAnswer> {
    GRIDWEND_RETURN_IF_ERROR(CheckFieldsKnown(query));
    GRIDWEND_ASSIGN_OR_RETURN(const Query plain, wire::Read<Query>(query));
    absl::StatusOr<Answer> answer =
        question(shared != nullptr ? shared->scene() : bare, plain, context);
    if (!answer.ok()) return answer.status();
    answer->version = map.version;
    return wire::AnyAnswer(*std::move(answer));
  };
  if constexpr (std::is_same_v<Query, PathQuery>) {
    const auto as_one_call = [&] {
      v1::FindPathRequest request;
      request.set_map(map.name);
      *request.mutable_query() = query;
      return request;
    };
    if (shared == nullptr) return ledger.Query(map, ask, as_one_call);
  }
  return ledger.Query(map, ask, [&] {
    v1::BatchFindPathsRequest batch;
    batch.set_map(map.name);
    wire::Kind<Query>::AddTo(batch) = query;
    if (shared != nullptr) *batch.mutable_obstacles() = shared->obstacles();
    return batch;
  });
}

auto QuestionFor(const v1::PathQuery* /*query*/) { return &core::FindPath; }
auto QuestionFor(const v1::SightQuery* /*query*/) { return &core::CheckSight; }
auto QuestionFor(const v1::VerifyQuery* /*query*/) { return &core::VerifyPath; }

}  // namespace

absl::StatusOr<wire::AnyAnswer> AnswerQuery(const MapVersion& map, const SharedScene* shared,
                                            wire::AnyQuery query, Ledger& ledger) {
  absl::StatusOr<wire::AnyAnswer> answer = std::visit(
      [&](const auto* message) {
        return AskOn(map, shared, QuestionFor(message), *message, ledger);
      },
      query);
  if (shared != nullptr) shared->TakeOverGrowth(ledger.task());
  return answer;
}

absl::Status AnswerQueue::AddAnswer(uint64_t id, Version version, const auto& answer,
                                    Task& /*task*/) {
  wire::Write(answer, Start(id, version));
  Push();
  answer_.clear_result();
  return absl::OkStatus();
}

void AnswerQueue::Add(uint64_t id, Version version, absl::StatusOr<wire::AnyAnswer>& result,
                      Task& task) {
  const auto add = [&](const auto& answer) { return AddAnswer(id, version, answer, task); };
  const absl::Status status = result.ok() ? std::visit(add, *result) : result.status();
  if (!status.ok()) AddError(id, version, (result = status).status());
}

void AnswerQueue::AddError(uint64_t id, Version version, const absl::Status& error) {
  v1::Error& message = *Start(id, version).mutable_error();
  message.set_code(static_cast<int>(error.code()));
  message.set_message(StatusText(error));
  Push();
}

absl::Status AnswerQueue::AddAnswer(uint64_t id, Version version, const Path& path, Task& task) {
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

v1::PathAnswer& AnswerQueue::Start(uint64_t id, Version version) {
  answer_.set_id(id);
  answer_.set_version(version);
  answer_.set_more(false);
  return answer_;
}

v1::Path& AnswerQueue::StartPath(uint64_t id, Version version) {
  Start(id, version).mutable_path()->Clear();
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
