#include <array>
#include <deque>
#include <mutex>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "server/calls/errors.h"
#include "server/calls/query_runner.h"
#include "server/calls/request_parser.h"
#include "server/handlers/handlers.h"
#include "server/handlers/path_answers.h"

namespace gridwend::server {
namespace {

// The stream stops reading at this many unanswered queries.
constexpr size_t kStreamWindow = 8192;
// It stops reading and searching at this many bytes of unsent answers.
constexpr size_t kMostUnsentBytes = 1 << 20;
constexpr int kMostQueriesInAMessage = 65536;
// A turn on a pool's thread ends at either of these, so that other calls get theirs.
constexpr size_t kQueriesInATurn = 64;
constexpr std::chrono::milliseconds kTurnTime(1);

// A query from its arrival to its answer.
struct Ticket {
  const v1::StreamedQuery* query = nullptr;
  Clock::time_point arrived;
  Clock::time_point deadline = kNever;
  std::atomic<bool> cancelled{false};
  // Set once it has waited for a version.
  PinnedMap map;

  absl::Status CheckWanted(Clock::time_point now) const {
    if (cancelled) return absl::CancelledError("the caller cancelled the query");
    return now < deadline ? absl::OkStatus() : absl::DeadlineExceededError("the deadline passed");
  }
};
using TicketPtr = std::shared_ptr<Ticket>;

// One message's tickets, which share one allocation and keep the message alive.
struct TicketBundle {
  explicit TicketBundle(Shared<v1::StreamPathsRequest> request)
      : message(std::move(request)), tickets(message->queries_size()) {}

  Shared<v1::StreamPathsRequest> message;
  std::vector<Ticket> tickets;
};

// What one turn on a pool's thread does. It needs no lock.
class Turn {
 public:
  Turn(Call& call, Lane lane)
      : call_(call),
        lane_(lane),
        context_(call.backend().scratch(lane), kNever, [this] { return Poll(); }) {}

  // Takes tickets from the front, until the turn is over.
  void Run(std::deque<TicketPtr>& tickets) {
    const Clock::time_point start = Clock::now();
    for (Clock::time_point now = start; !tickets.empty() && now < start + kTurnTime;) {
      Answer(std::move(tickets.front()), now);
      tickets.pop_front();
      now = Clock::now();
      took = now - start;
    }
    call_.backend().counters().path_queries += searches;
  }

  AnswerQueue answers;
  std::vector<TicketPtr> answered;
  std::vector<TicketPtr> too_slow;
  std::vector<TicketPtr> awaiting_a_version;
  int searches = 0;
  Seconds took{0};

 private:
  void Answer(TicketPtr ticket, Clock::time_point now) {
    const v1::FindPathRequest& request = ticket->query->request();
    if (const absl::Status wanted = ticket->CheckWanted(now); !wanted.ok()) {
      call_.backend().counters().Count(Refusal::kExpired);
      return Record(std::move(ticket), 0, wanted);
    }
    if (!ticket->map) {
      // Every ticket arrived before this turn began, so the turn's first look-up is new enough.
      if (!latest_.ok() || (*latest_)->name != request.map()) {
        latest_ = call_.backend().maps().Get(request.map());
      }
      if (MustAwait(latest_, BoundsOf(request))) return awaiting_a_version.push_back(ticket);
      if (!latest_.ok()) return Record(std::move(ticket), 0, latest_.status());
    }
    const MapVersion& map = ticket->map ? *ticket->map : **latest_;
    current_ = ticket.get();
    allowance_ = {};
    context_.Restart(std::min(ticket->deadline, call_.deadline()));
    absl::StatusOr<Path> path = FindPathOn(map, request.query(), context_);
    if (!path.ok() && allowance_.spent()) return too_slow.push_back(std::move(ticket));
    ++searches;
    Record(std::move(ticket), map.version, std::move(path));
  }

  void Record(TicketPtr ticket, Version version, absl::StatusOr<Path> result) {
    answers.Add(ticket->query->id(), version, std::move(result));
    ticket->map = nullptr;
    answered.push_back(std::move(ticket));
  }

  absl::Status Poll() {
    GRIDWEND_RETURN_IF_ERROR(call_.CheckWanted());
    GRIDWEND_RETURN_IF_ERROR(current_->CheckWanted(Clock::now()));
    return lane_ == Lane::kQuick ? allowance_.Poll() : absl::OkStatus();
  }

  Call& call_;
  const Lane lane_;
  core::QueryContext context_;
  absl::StatusOr<PinnedMap> latest_;
  const Ticket* current_ = nullptr;
  QuickAllowance allowance_;
};

// Queries wait here, not in the pools, and are answered a turn at a time. The answers that pile up
// during a write leave together in the next. When they pile up too high, work and reading stop.
class PathStream : public std::enable_shared_from_this<PathStream> {
 public:
  explicit PathStream(CallPtr call) : call_(std::move(call)) {}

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
    if (message && message->queries_size() > kMostQueriesInAMessage) {
      return call_->Finish(Invalid("the message has ", message->queries_size(),
                                   " queries; it may have at most ", kMostQueriesInAMessage));
    }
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
    const absl::Status quick_room = call_->backend().pool(Lane::kQuick).CheckRoom();
    for (int i = 0; i < bundle->message->queries_size(); ++i) {
      const v1::StreamedQuery& query = bundle->message->queries(i);
      Ticket& ticket = bundle->tickets[i];
      ticket.query = &query;
      ticket.arrived = now;
      if (query.timeout_micros() != 0) {
        ticket.deadline = After(now, Seconds(static_cast<double>(query.timeout_micros()) / 1e6));
      }
      if (!open_.try_emplace(query.id(), &ticket).second) {
        unsent_.Add(query.id(), 0, Invalid("id ", query.id(), " belongs to an unanswered query"));
      } else if (const absl::Status known = CheckFieldsKnown(query); !known.ok()) {
        Fail(ticket, known);
      } else if (!query.request().has_query()) {
        Fail(ticket, Require(false, "request.query"));
      } else if (LaneOf(query.request().query()) == Lane::kSlow) {
        Enqueue({bundle, &ticket}, Lane::kSlow, CheckSlowRoom(now));
      } else {
        Enqueue({bundle, &ticket}, Lane::kQuick, quick_room);
      }
    }
  }

  // A burst is taken whole. A queue that stands, and would take too long to clear, takes no more.
  absl::Status CheckSlowRoom(Clock::time_point now) {
    const WorkerPool& pool = call_->backend().pool(Lane::kSlow);
    const Queue& queue = QueueOf(Lane::kSlow);
    if (queue.pace.IsTooLong(queue.tickets.size(), pool.options()) &&
        now - queue.tickets.front()->arrived > pool.options().max_wait / 5) {
      return OverloadedError(queue.tickets.size(), pool.options());
    }
    return pool.CheckRoom();
  }

  void Enqueue(TicketPtr ticket, Lane lane, const absl::Status& room) {
    if (room.ok()) return QueueOf(lane).tickets.push_back(std::move(ticket));
    call_->backend().counters().Count(Refusal::kQueue);
    Fail(*ticket, room);
  }

  void Fail(const Ticket& ticket, const absl::Status& error) {
    unsent_.Add(ticket.query->id(), 0, error);
    open_.erase(ticket.query->id());
  }

  void TakeTurn(Lane lane) {
    Lock lock(mutex_);
    std::deque<TicketPtr>& queued = QueueOf(lane).tickets;
    const auto end = queued.begin() + std::min(queued.size(), QueriesInATurn(lane));
    std::deque<TicketPtr> taken(std::move_iterator(queued.begin()), std::move_iterator(end));
    queued.erase(queued.begin(), end);
    lock.unlock();

    Turn turn(*call_, lane);
    turn.Run(taken);
    for (const TicketPtr& ticket : turn.awaiting_a_version) Await(ticket);

    lock.lock();
    queued.insert(queued.begin(), taken.begin(), taken.end());
    --QueueOf(lane).turns;
    if (turn.searches > 0) QueueOf(lane).pace.Record(turn.took / turn.searches);
    for (const TicketPtr& ticket : turn.answered) open_.erase(ticket->query->id());
    for (const TicketPtr& ticket : turn.too_slow) {
      Enqueue(ticket, Lane::kSlow, CheckSlowRoom(Clock::now()));
    }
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
    ticket->map = *map;
    QueueOf(LaneOf(ticket->query->request().query())).tickets.push_back(ticket);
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
    for (size_t added = 0; queue.turns < threads && added < wanted; ++added) {
      ++queue.turns;
      call_->Resume(lane, [self = shared_from_this(), lane] { self->TakeTurn(lane); });
    }
  }

  const CallPtr call_;

  std::mutex mutex_;
  // By id: the unanswered queries, and those of them that wait for a version.
  absl::flat_hash_map<uint64_t, Ticket*> open_;
  absl::flat_hash_map<uint64_t, MapCatalog::CancelWait> waits_;
  std::array<Queue, 2> queues_;
  AnswerQueue unsent_;
  bool reading_ = false;
  bool writing_ = false;
  bool input_closed_ = false;
};

}  // namespace

void StreamPaths(const CallPtr& call) { std::make_shared<PathStream>(call)->Start(); }

}  // namespace gridwend::server
