#include "client/calls/path_streams.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "client/calls/client_core.h"
#include "client/calls/convert.h"
#include "client/transport/errors.h"

namespace gridwend::internal {
namespace {

constexpr size_t kMostUnansweredOnLane = 4096;
constexpr size_t kMostBytesInWrite = size_t{256} << 10;
// A stream stays on one server, so replacing it now and then lets the load follow the replicas.
constexpr absl::Duration kLaneLifetime = absl::Seconds(5);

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
  if (Lane* lane = found->second.lane) {
    v1::StreamPathsRequest request;
    request.add_cancelled_ids(id);
    request.AppendToString(&lane->cancellations);
    ScheduleFlush();
  }
  Complete(id, status);
}

void PathStreams::Close() {
  while (!open_.empty()) Complete(open_.begin()->first, ClientClosed());
  while (!lanes_.empty()) OnLaneEnded(lanes_.front(), ClientClosed());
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

void PathStreams::Complete(uint64_t id, absl::StatusOr<Path> result) {
  const auto entry = open_.extract(id);
  const OpenQuery& open = entry.mapped();
  core_.loop()->CancelTimer(open.expiry);
  if (result.ok()) {
    core_.seen().Note(open.query.map, result->version);
    FinishPath(open.query.shape, *result);
  }
  --pending_;
  open.query.done(std::move(result));
}

void PathStreams::Retry(uint64_t id, const absl::Status& failure) {
  OpenQuery& open = open_.at(id);
  if (open.backoff.Outlasts(core_.options().retry_for, open.backoff.Fail())) {
    Complete(id, failure);
    return;
  }
  open.lane = nullptr;
  open.begun.reset();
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
  if (!waiting_.empty() && !opening_paused_) OpenLanes();
  // The least busy lane goes first, and none takes more than its share of all open queries.
  lanes_.sort(
      [](const Lane& a, const Lane& b) { return a.unanswered.size() < b.unanswered.size(); });
  const auto active = static_cast<size_t>(
      std::count_if(lanes_.begin(), lanes_.end(), [](const Lane& lane) { return !lane.retired; }));
  const size_t share = open_.size() / std::max<size_t>(active, 1) + 1;
  for (Lane& lane : lanes_) Feed(lane, lane.retired ? 0 : share);
}

void PathStreams::OpenLanes() {
  const ClientOptions& options = core_.options();
  int missing =
      options.path_streams > 0 ? options.path_streams : static_cast<int>(options.addresses.size());
  for (const Lane& lane : lanes_) missing -= lane.retired ? 0 : 1;
  for (; missing > 0; --missing) {
    Lane& lane = lanes_.emplace_back();
    lane.rpc = StartStreamingRpc(
        *core_.loop(), core_.connection().Prepare("StreamPaths", absl::InfiniteFuture()),
        {.on_message = [this, &lane](const std::string& bytes) { OnResponse(lane, bytes); },
         .on_end = [this, &lane](absl::Status status) { OnLaneEnded(lane, std::move(status)); },
         .on_sent = [this] { Flush(); }});
    lane.retirement =
        core_.loop()->At(SteadyNow() + kLaneLifetime, [this, &lane] { Retire(lane); });
  }
}

// Adds up to `share` queries. A lane that is still connecting takes its first ones at once, so that
// they share its fate if it fails.
void PathStreams::Feed(Lane& lane, size_t share) {
  if (lane.rpc->sending() && !lane.unanswered.empty()) return;
  std::string message = std::exchange(lane.cancellations, {});
  while (share > 0 && !waiting_.empty() && lane.unanswered.size() < kMostUnansweredOnLane &&
         message.size() < kMostBytesInWrite) {
    const auto found = open_.find(waiting_.front());
    waiting_.pop_front();
    if (found == open_.end()) continue;
    found->second.lane = &lane;
    lane.unanswered.insert(found->first);
    message += found->second.query.message;
    --share;
  }
  if (!message.empty()) lane.rpc->Send(message);
  if (lane.retired && lane.unanswered.empty()) lane.rpc->CloseSending();
}

void PathStreams::Retire(Lane& lane) {
  lane.retired = true;
  ScheduleFlush();
}

void PathStreams::PauseOpening() {
  if (std::exchange(opening_paused_, true)) return;
  core_.loop()->At(opening_backoff_.Fail(), [this] {
    opening_paused_ = false;
    Flush();
  });
}

void PathStreams::OnResponse(Lane& lane, const std::string& bytes) {
  google::protobuf::Arena arena;
  auto& response = *google::protobuf::Arena::CreateMessage<v1::StreamPathsResponse>(&arena);
  if (!response.ParseFromString(bytes)) {
    OnLaneEnded(lane, MalformedResponse());
    return;
  }
  for (const v1::PathAnswer& answer : response.answers()) OnAnswer(lane, answer);
  if (!waiting_.empty() || lane.retired) ScheduleFlush();
}

void PathStreams::OnAnswer(Lane& lane, const v1::PathAnswer& answer) {
  if (!answer.more()) lane.unanswered.erase(answer.id());
  const auto found = open_.find(answer.id());
  if (found == open_.end() || found->second.lane != &lane) return;
  std::optional<Path>& begun = found->second.begun;

  absl::StatusOr<Path> result = Read(answer);
  if (IsTransient(result.status())) {
    Retire(lane);
    PauseOpening();
    Retry(answer.id(), result.status());
    return;
  }
  opening_backoff_.Succeed();
  if (result.ok() && begun) {
    begun->points.insert(begun->points.end(), result->points.begin(), result->points.end());
    result = *std::move(begun);
  }
  if (result.ok() && answer.more()) {
    begun = *std::move(result);
  } else {
    Complete(answer.id(), std::move(result));
  }
}

void PathStreams::OnLaneEnded(Lane& lane, absl::Status status) {
  const std::unordered_set<uint64_t> unanswered = std::move(lane.unanswered);
  const bool expected = status.ok() && lane.retired && unanswered.empty();
  lane.rpc->Abandon();
  core_.loop()->CancelTimer(lane.retirement);
  lanes_.remove_if([&](const Lane& other) { return &other == &lane; });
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
