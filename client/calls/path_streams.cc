#include "client/calls/path_streams.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "client/calls/answers.h"
#include "client/calls/client_core.h"
#include "client/transport/errors.h"

namespace gridwend::internal {
namespace {

constexpr size_t kMostUnansweredOnStream = 4096;
constexpr size_t kMostBytesInWrite = size_t{256} << 10;
// A stream stays on one server, so replacing it now and then lets the load follow the replicas.
constexpr absl::Duration kStreamLifetime = absl::Seconds(5);

}  // namespace

void PathStreams::Submit(PipelinedQuery query) {
  const int most = core_.options().max_pending_paths;
  if (pending_.fetch_add(1) >= most) {
    --pending_;
    query.done(absl::ResourceExhaustedError(
        absl::StrCat("the client has ", most, " path queries pending, which is its limit")));
    return;
  }
  core_.loop()->Post([this, query = std::move(query)]() mutable { Accept(std::move(query)); });
}

void PathStreams::Withdraw(uint64_t id, const absl::Status& status) {
  const auto found = open_.find(id);
  if (found == open_.end()) return;
  if (Stream* stream = found->second.stream) {
    v1::StreamPathsRequest request;
    request.add_cancelled_ids(id);
    request.AppendToString(&stream->cancellations);
    ScheduleFlush();
  }
  Complete(id, status);
}

void PathStreams::Close() {
  while (!open_.empty()) Complete(open_.begin()->first, ClientClosed());
  while (!streams_.empty()) OnStreamEnded(streams_.front(), ClientClosed());
}

void PathStreams::Accept(PipelinedQuery query) {
  const uint64_t id = query.id;
  OpenQuery& open = open_[id];
  open.query = std::move(query);
  if (core_.closing()) {
    Complete(id, ClientClosed());
    return;
  }
  open.expiry = core_.loop()->At(open.query.deadline, [this, id] {
    Withdraw(id, core_.connection().Explain(absl::DeadlineExceededError("Deadline Exceeded")));
  });
  waiting_.push_back(id);
  ScheduleFlush();
}

void PathStreams::Complete(uint64_t id, absl::StatusOr<wire::AnyAnswer> result) {
  const auto entry = open_.extract(id);
  const OpenQuery& open = entry.mapped();
  core_.loop()->CancelTimer(open.expiry);
  const auto version = [](const auto& answer) { return answer.version; };
  if (result.ok()) core_.seen().Note(open.query.map, std::visit(version, *result));
  --pending_;
  open.query.done(std::move(result));
}

void PathStreams::Retry(uint64_t id, const absl::Status& failure) {
  OpenQuery& open = open_.at(id);
  if (open.backoff.Outlasts(core_.options().retry_for, open.backoff.Fail())) {
    Complete(id, failure);
    return;
  }
  open.stream = nullptr;
  open.answer = failure;
  waiting_.push_front(id);
}

// Going round the loop once more lets the queries that are posted already join this write.
void PathStreams::ScheduleFlush() {
  if (std::exchange(flush_scheduled_, true)) return;
  core_.loop()->Post([this] {
    flush_scheduled_ = false;
    Flush();
  });
}

void PathStreams::Flush() {
  if (core_.closing()) return;
  // While no server takes them, queries that have ended must not pile up.
  while (!waiting_.empty() && !open_.contains(waiting_.front())) waiting_.pop_front();
  if (!waiting_.empty() && !opening_paused_) OpenStreams();
  // The least busy stream goes first, and none takes more than its share of all open queries.
  streams_.sort(
      [](const Stream& a, const Stream& b) { return a.unanswered.size() < b.unanswered.size(); });
  const auto active = static_cast<size_t>(std::count_if(
      streams_.begin(), streams_.end(), [](const Stream& stream) { return !stream.retired; }));
  const size_t share = open_.size() / std::max<size_t>(active, 1) + 1;
  for (Stream& stream : streams_) Feed(stream, stream.retired ? 0 : share);
}

void PathStreams::OpenStreams() {
  const ClientOptions& options = core_.options();
  int missing =
      options.path_streams > 0 ? options.path_streams : static_cast<int>(options.addresses.size());
  for (const Stream& stream : streams_) missing -= stream.retired ? 0 : 1;
  for (; missing > 0; --missing) {
    Stream& stream = streams_.emplace_back();
    stream.rpc = StartStreamingRpc(
        *core_.loop(), core_.connection().Prepare("StreamPaths", absl::InfiniteFuture()),
        {.on_message = [this, &stream](const std::string& bytes) { OnResponse(stream, bytes); },
         .on_end = [this,
                    &stream](absl::Status status) { OnStreamEnded(stream, std::move(status)); },
         .on_sent = [this] { Flush(); }});
    stream.retirement =
        core_.loop()->At(SteadyNow() + kStreamLifetime, [this, &stream] { Retire(stream); });
  }
}

// Adds up to `share` queries. A stream that is still connecting takes its first ones at once, so
// that they share its fate if it fails.
void PathStreams::Feed(Stream& stream, size_t share) {
  if (stream.rpc->sending() && !stream.unanswered.empty()) return;
  std::string message = std::exchange(stream.cancellations, {});
  while (share > 0 && !waiting_.empty() && stream.unanswered.size() < kMostUnansweredOnStream &&
         message.size() < kMostBytesInWrite) {
    const auto found = open_.find(waiting_.front());
    waiting_.pop_front();
    if (found == open_.end()) continue;
    found->second.stream = &stream;
    stream.unanswered.insert(found->first);
    message += found->second.query.message;
    --share;
  }
  if (!message.empty()) stream.rpc->Send(message);
  if (stream.retired && stream.unanswered.empty()) stream.rpc->CloseSending();
}

void PathStreams::Retire(Stream& stream) {
  stream.retired = true;
  ScheduleFlush();
}

void PathStreams::PauseOpening() {
  if (std::exchange(opening_paused_, true)) return;
  core_.loop()->At(opening_backoff_.Fail(), [this] {
    opening_paused_ = false;
    Flush();
  });
}

void PathStreams::OnResponse(Stream& stream, const std::string& bytes) {
  google::protobuf::Arena arena;
  auto& response = *google::protobuf::Arena::CreateMessage<v1::StreamPathsResponse>(&arena);
  if (!response.ParseFromString(bytes)) {
    OnStreamEnded(stream, MalformedResponse());
    return;
  }
  for (const v1::PathAnswer& answer : response.answers()) OnAnswer(stream, answer);
  if (!waiting_.empty() || stream.retired) ScheduleFlush();
}

void PathStreams::OnAnswer(Stream& stream, const v1::PathAnswer& answer) {
  if (!answer.more()) stream.unanswered.erase(answer.id());
  const auto found = open_.find(answer.id());
  if (found == open_.end() || found->second.stream != &stream) return;
  absl::StatusOr<wire::AnyAnswer>& result = found->second.answer;
  ReadAnswer(answer, /*goes_on=*/result.ok(), result);
  if (IsTransient(result.status())) {
    Retire(stream);
    PauseOpening();
    Retry(answer.id(), absl::Status(result.status()));
    return;
  }
  opening_backoff_.Succeed();
  if (!result.ok() || !answer.more()) Complete(answer.id(), std::move(result));
}

void PathStreams::OnStreamEnded(Stream& stream, absl::Status status) {
  const std::unordered_set<uint64_t> unanswered = std::move(stream.unanswered);
  const bool expected = status.ok() && stream.retired && unanswered.empty();
  stream.rpc->Abandon();
  core_.loop()->CancelTimer(stream.retirement);
  streams_.remove_if([&](const Stream& other) { return &other == &stream; });
  if (expected || core_.closing()) return;

  if (status.ok()) status = absl::UnavailableError("the server closed the stream");
  status = core_.connection().Explain(std::move(status));
  for (const uint64_t id : unanswered) {
    if (!open_.contains(id)) continue;
    if (IsTransient(status)) {
      Retry(id, status);
    } else {
      Complete(id, status);
    }
  }
  PauseOpening();
  ScheduleFlush();
}

}  // namespace gridwend::internal
