#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "absl/status/statusor.h"
#include "client/transport/backoff.h"
#include "client/transport/rpc.h"
#include "proto/wire/batches.h"

namespace gridwend::internal {

class ClientCore;

struct PipelinedQuery {
  uint64_t id = 0;
  std::string map;
  // A serialized StreamPathsRequest with this one query. Joined end to end, such messages make one
  // that has all of their queries.
  std::string message;
  absl::Time deadline;
  std::function<void(absl::StatusOr<wire::AnyAnswer>)> done;
};

// Carries queries over StreamPaths calls. Whatever queues up during one write goes out in the
// next, and the queries that a broken stream left unanswered are sent again.
class PathStreams {
 public:
  explicit PathStreams(ClientCore& core) : core_(core) {}

  // For any thread.
  void Submit(PipelinedQuery query);

  // For the loop only. Withdraw ends a query, if it is still open, and tells the server.
  void Withdraw(uint64_t id, const absl::Status& status);
  void Close();

 private:
  // One StreamPaths call.
  struct Stream {
    std::shared_ptr<StreamingRpc> rpc;
    // Withdrawn queries too, since they take the server's room until it answers them.
    std::unordered_set<uint64_t> unanswered;
    // Serialized cancellations for the next write.
    std::string cancellations;
    // It takes no new queries, and closes once it has none.
    bool retired = false;
    EventLoop::TimerId retirement;
  };

  struct OpenQuery {
    PipelinedQuery query;
    EventLoop::TimerId expiry;
    Backoff backoff;
    // Null while it waits to be sent.
    Stream* stream = nullptr;
    // The pieces of the answer that have come so far. Not ok before the first.
    absl::StatusOr<wire::AnyAnswer> answer;
  };

  void Accept(PipelinedQuery query);
  void Complete(uint64_t id, absl::StatusOr<wire::AnyAnswer> result);
  void Retry(uint64_t id, const absl::Status& failure);

  void ScheduleFlush();
  void Flush();
  void OpenStreams();
  void Feed(Stream& stream, size_t share);
  void Retire(Stream& stream);
  void PauseOpening();

  void OnResponse(Stream& stream, const std::string& bytes);
  void OnAnswer(Stream& stream, const v1::PathAnswer& answer);
  void OnStreamEnded(Stream& stream, absl::Status status);

  ClientCore& core_;
  // Submitted and not yet complete.
  std::atomic<int> pending_ = 0;
  std::unordered_map<uint64_t, OpenQuery> open_;
  // May name queries that have ended meanwhile.
  std::deque<uint64_t> waiting_;
  std::list<Stream> streams_;
  bool flush_scheduled_ = false;
  Backoff opening_backoff_;
  bool opening_paused_ = false;
};

}  // namespace gridwend::internal
