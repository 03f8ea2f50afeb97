#include <algorithm>
#include <array>
#include <deque>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "server/calls/errors.h"
#include "server/calls/query_runner.h"
#include "server/calls/request_parser.h"
#include "server/handlers/handlers.h"
#include "server/handlers/lanes.h"
#include "server/handlers/path_answers.h"
#include "server/handlers/stream_turn.h"

namespace gridwend::server {
namespace {

// The stream stops reading at this many unanswered queries.
constexpr size_t kStreamWindow = 8192;
// It stops reading and searching at this many bytes of unsent answers.
constexpr size_t kMostUnsentBytes = 1 << 20;
// A turn on a pool's thread takes at most this many, so that other calls get theirs.
constexpr size_t kQueriesInATurn = 64;
// The queries that proved long take turns, and each keeps its working memory meanwhile. So beyond
// this many, one that was taken for quick waits for the slow lane, and loses its 2 ms of work.
constexpr int kMostLongQueries = 32;
// And the slow lane starts no more beyond this many for each thread.
constexpr int kLongQueriesPerThread = 4;

// One message's tickets, which share one allocation and keep the message alive.
struct TicketBundle {
  explicit TicketBundle(Shared<v1::StreamPathsRequest> request)
      : message(std::move(request)),
        scenes(message->obstacles()),
        tickets(message->queries_size()) {}

  Shared<v1::StreamPathsRequest> message;
  SceneCache scenes;
  std::vector<Ticket> tickets;
};

absl::Status CheckEnvelope(const v1::StreamedQuery& query) {
  GRIDWEND_RETURN_IF_ERROR(CheckFieldsKnown(query));
  if (query.check_case() == v1::StreamedQuery::CHECK_NOT_SET)
    return Require(query.request().has_query(), "request.query");
  if (!query.request().has_query()) return Require(query.has_request(), "request");
  return Invalid("request.query cannot go with ", query.has_sight() ? "sight" : "verify",
                 "; give each its own id");
}

// Queries wait here, not in the pools, and are answered a turn at a time. The answers that pile up
// during a write leave together in the next. When they pile up too high, work and reading stop.
class PathStream : public std::enable_shared_from_this<PathStream> {
 public:
  explicit PathStream(CallPtr call) : call_(std::move(call)), unsent_(call_->backend().buffers()) {}

  void Start() {
    call_->AllowIdling();
    call_->OnEnd([self = shared_from_this()] { self->CancelAllWaits(); });
    call_->OnPhase([self = shared_from_this()] { self->Advance(std::unique_lock(self->mutex_)); });
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Queue {
    std::deque<TicketPtr> tickets;
    int turns = 0;
    Pace pace;
  };

  Queue& QueueOf(Lane lane) { return queues_[static_cast<size_t>(lane)]; }

  void OnMessage(const Shared<v1::StreamPathsRequest>& message) {
    Lock lock(mutex_);
    reading_ = false;
    input_closed_ = !message;
    std::vector<MapCatalog::CancelWait> cancels;
    if (message) {
      TakeQueries(std::make_shared<TicketBundle>(message));
      for (const uint64_t id : message->cancelled_ids()) {
        if (const auto open = open_.find(id); open != open_.end()) open->second->cancelled = true;
        if (const auto wait = waits_.find(id); wait != waits_.end())
          cancels.push_back(wait->second);
      }
    }
    Advance(std::move(lock));
    for (const auto& cancel : cancels) cancel();
  }

  void TakeQueries(const std::shared_ptr<TicketBundle>& bundle) {
    const Clock::time_point now = Clock::now();
    call_->NoteUnanswered(bundle->message->queries_size());
    const absl::Status quick_room = call_->backend().pool(Lane::kQuick).CheckRoom();
    for (int i = 0; i < bundle->message->queries_size(); ++i) {
      const v1::StreamedQuery& query = bundle->message->queries(i);
      Ticket& ticket = bundle->tickets[i];
      ticket.query = &query;
      if (bundle->message->has_obstacles()) ticket.scenes = &bundle->scenes;
      ticket.first_lane = LaneOf(wire::QueryOf(query), bundle->message->obstacles());
      ticket.arrived = now;
      if (query.timeout_micros() != 0) {
        ticket.deadline = After(now, Seconds(static_cast<double>(query.timeout_micros()) / 1e6));
      }
      if (!open_.try_emplace(query.id(), &ticket).second) {
        AddError(ticket, Invalid("id ", query.id(), " belongs to an unanswered query"));
      } else if (const absl::Status sound = CheckEnvelope(query); !sound.ok()) {
        Fail(ticket, sound);
      } else if (ticket.first_lane == Lane::kSlow) {
        Enqueue({bundle, &ticket}, Lane::kSlow, CheckSlowRoom(now));
      } else {
        Enqueue({bundle, &ticket}, Lane::kQuick, quick_room);
      }
    }
  }

  absl::Status CheckSlowRoom(Clock::time_point now) {
    const WorkerPool& pool = call_->backend().pool(Lane::kSlow);
    const Queue& queue = QueueOf(Lane::kSlow);
    if (!queue.tickets.empty() &&
        queue.pace.IsTooLong({queue.tickets.size(), now - queue.tickets.front()->arrived},
                             pool.options())) {
      return OverloadedError(queue.tickets.size(), pool.options());
    }
    return pool.CheckRoom();
  }

  void Enqueue(TicketPtr ticket, Lane lane, const absl::Status& room) {
    if (room.ok()) return QueueOf(lane).tickets.push_back(std::move(ticket));
    call_->backend().counters().Count(Refusal::kQueue);
    // Even a query that is refused shows that its map is in use.
    call_->backend().maps().Get(ticket->query->request().map()).IgnoreError();
    Fail(*ticket, room);
  }

  void Fail(const Ticket& ticket, const absl::Status& error) {
    AddError(ticket, error);
    open_.erase(ticket.query->id());
  }

  void AddError(const Ticket& ticket, const absl::Status& error) {
    QueryTally(*call_).Add(error, Clock::now() - ticket.arrived);
    unsent_.AddError(ticket.query->id(), 0, error);
  }

  void TakeTurn(Task& task, Lane lane) {
    Lock lock(mutex_);
    std::deque<TicketPtr>& queued = QueueOf(lane).tickets;
    const auto end = queued.begin() + std::min(queued.size(), QueriesInATurn(lane));
    std::deque<TicketPtr> taken(std::move_iterator(queued.begin()), std::move_iterator(end));
    queued.erase(queued.begin(), end);
    lock.unlock();

    StreamTurn turn(task, std::move(taken));
    // A query that proves long leaves the rest of the turn to others.
    task.before_first_pause = [&] {
      Lock pausing(mutex_);
      if (lane == Lane::kQuick && turn.is_searching() && long_queries_ >= kMostLongQueries)
        return absl::AbortedError("the query is too slow for the quick lane");
      ++long_queries_;
      pausing.unlock();
      HandIn(turn, lane, QueueOf(lane).turns);
      return absl::OkStatus();
    };
    turn.Run();
    HandIn(turn, lane, task.has_paused() ? long_queries_ : QueueOf(lane).turns);
  }

  // Takes what the turn has done and has left, and takes one off the count that it was in.
  void HandIn(StreamTurn& turn, Lane lane, int& count) {
    turn.Count();
    for (const TicketPtr& ticket : std::exchange(turn.awaiting_a_version, {})) Await(ticket);
    Lock lock(mutex_);
    --count;
    Queue& queue = QueueOf(lane);
    queue.tickets.insert(queue.tickets.begin(), turn.waiting.begin(), turn.waiting.end());
    turn.waiting.clear();
    if (!turn.answered.empty()) queue.pace.Record(turn.last_took());
    for (const TicketPtr& ticket : std::exchange(turn.answered, {}))
      open_.erase(ticket->query->id());
    for (const TicketPtr& ticket : std::exchange(turn.too_slow, {}))
      Enqueue(ticket, Lane::kSlow, CheckSlowRoom(Clock::now()));
    unsent_.Append(turn.answers);
    Advance(std::move(lock));
  }

  static size_t QueriesInATurn(Lane lane) { return lane == Lane::kQuick ? kQueriesInATurn : 1; }

  void Await(const TicketPtr& ticket) {
    const v1::FindPathRequest& request = ticket->query->request();
    const auto over = std::make_shared<bool>(false);
    const MapCatalog::CancelWait cancel = call_->backend().maps().Await(
        request.map(), BoundsOf(request), ticket->deadline,
        [self = shared_from_this(), ticket, over](const absl::StatusOr<PinnedMap>& map) {
          Lock lock(self->mutex_);
          *over = true;
          self->EndWait(ticket, map);
          self->Advance(std::move(lock));
        });
    Lock lock(mutex_);
    if (*over) return;
    waits_[ticket->query->id()] = cancel;
    lock.unlock();
    if (ticket->cancelled || !call_->CheckWanted().ok()) cancel();
  }

  void EndWait(const TicketPtr& ticket, const absl::StatusOr<PinnedMap>& map) {
    waits_.erase(ticket->query->id());
    if (!map.ok()) return Fail(*ticket, map.status());
    ticket->has_waited = true;
    QueueOf(ticket->first_lane).tickets.push_back(ticket);
  }

  void CancelAllWaits() {
    Lock lock(mutex_);
    const auto waits = std::exchange(waits_, {});
    lock.unlock();
    for (const auto& [id, cancel] : waits) cancel();
  }

  // Starts whatever can start now: a write, turns, a read, or the end.
  void Advance(Lock lock) {
    const bool stopping = call_->backend().phase() >= Phase::kStopping;
    if (!writing_ && !unsent_.empty()) StartWrite();
    if (unsent_.bytes() >= kMostUnsentBytes) return;
    StartTurns(Lane::kQuick);
    StartTurns(Lane::kSlow);
    if (!input_closed_ && !stopping) {
      if (!reading_ && open_.size() < kStreamWindow) StartRead();
    } else if (open_.empty() && !writing_) {
      const absl::Status status = input_closed_ ? absl::OkStatus() : StoppingError();
      lock.unlock();
      call_->Finish(status);
    }
  }

  void StartWrite() {
    writing_ = true;
    call_->Write(unsent_.TakeMessage(), [self = shared_from_this()] {
      Lock lock(self->mutex_);
      self->writing_ = false;
      self->Advance(std::move(lock));
    });
  }

  void StartRead() {
    reading_ = true;
    call_->Read<v1::StreamPathsRequest>(
        [self = shared_from_this()](const Shared<v1::StreamPathsRequest>& message) {
          self->OnMessage(message);
        });
  }

  void StartTurns(Lane lane) {
    Queue& queue = QueueOf(lane);
    const size_t wanted = (queue.tickets.size() + QueriesInATurn(lane) - 1) / QueriesInATurn(lane);
    const int threads = call_->backend().pool(lane).options().threads;
    const int most = lane == Lane::kQuick
                         ? threads
                         : std::min(threads, kLongQueriesPerThread * threads - long_queries_);
    for (size_t added = 0; queue.turns < most && added < wanted; ++added) {
      ++queue.turns;
      call_->ResumeTask(
          lane, [self = shared_from_this(), lane](Task& task) { self->TakeTurn(task, lane); });
    }
  }

  const CallPtr call_;

  std::mutex mutex_;
  // By id: the unanswered queries, and those of them that wait for a version.
  absl::flat_hash_map<uint64_t, Ticket*> open_;
  absl::flat_hash_map<uint64_t, MapCatalog::CancelWait> waits_;
  std::array<Queue, 2> queues_;
  int long_queries_ = 0;
  AnswerQueue unsent_;
  bool reading_ = false;
  bool writing_ = false;
  bool input_closed_ = false;
};

}  // namespace

void StreamPaths(const CallPtr& call) { std::make_shared<PathStream>(call)->Start(); }

}  // namespace gridwend::server
