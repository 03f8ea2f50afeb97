#include "server/catalog/map_writer.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "server/catalog/request_digest.h"
#include "server/catalog/restore.h"

namespace gridwend::server {
namespace {

constexpr size_t kMaxEditsInBatch = 256;
// However small, each area, link or fence can cost the rebuild of a cluster.
constexpr int64_t kLeastCellsPerPlace = 256;

JobLane BuildLane(const core::World& world, const Rules& rules) {
  constexpr int64_t kSmallBuildCells = 256 * 1024;
  const int64_t cells = world.bounds().area() + kLeastCellsPerPlace * world.links().count();
  const bool small = cells * std::ssize(rules.agents) <= kSmallBuildCells;
  return small ? JobLane::kSmallBuild : JobLane::kLargeBuild;
}

bool IsLargeEdit(const EditRequest& request) {
  constexpr int64_t kLargeEditCells = 64 * 1024;
  const auto& [areas, links, fences, unlink, unfence] = request.edit;
  int64_t cells = kLeastCellsPerPlace * (std::ssize(links) + std::ssize(fences) +
                                         std::ssize(unlink) + std::ssize(unfence));
  for (const CellEdit& edit : areas) {
    if (cells > kLargeEditCells) break;
    cells += std::max(int64_t{edit.area.width} * edit.area.height, kLeastCellsPerPlace);
  }
  return cells > kLargeEditCells;
}

absl::Status ValidateWrite(const std::string& name, const WriteTerms& write) {
  GRIDWEND_RETURN_IF_ERROR(ValidateMapName(name));
  if (write.request_id.size() <= kMaxRequestIdLength) return absl::OkStatus();
  return Invalid("the request id has ", write.request_id.size(), " bytes; the limit is ",
                 kMaxRequestIdLength);
}

}  // namespace

MapWriter::MapWriter(CatalogState& state, StoreSync& sync)
    : state_(state),
      sync_(sync),
      writes_{"writes", state.options.max_queued_writes},
      builds_{"builds", state.options.max_queued_uploads} {}

bool MapWriter::Admit(const std::string& name, const WriteTerms& write, const absl::Status& valid,
                      Places& places, Done<WriteResult>& done) {
  absl::Status status = state_.CheckOpen();
  status.Update(ValidateWrite(name, write));
  status.Update(valid);
  // Even a write that fails shows that the map's owner is alive.
  if (status.ok()) state_.table.Find(name, MapUse::kUse);
  status.Update(state_.CheckWritable());
  if (status.ok() && ++places.taken > places.limit) {
    --places.taken;
    status = absl::ResourceExhaustedError(
        absl::StrCat(places.limit, " ", places.what, " are queued already; try again later"));
  }
  if (!status.ok()) {
    done(status);
    return false;
  }
  done = [&places, can_retry = !write.request_id.empty(),
          caller = std::move(done)](absl::StatusOr<WriteResult> result) {
    --places.taken;
    if (can_retry && absl::IsUnknown(result.status())) {
      result = absl::UnavailableError(
          absl::StrCat(result.status().message(), "; send it again with the same request id"));
    }
    caller(std::move(result));
  };
  return true;
}

absl::Status MapWriter::SettleLifetime(Lifetime& lifetime) const {
  if (lifetime.ttl && (*lifetime.ttl <= absl::ZeroDuration() || *lifetime.ttl > kMaxTtl)) {
    return Invalid("ttl is ", absl::ToDoubleSeconds(*lifetime.ttl),
                   " s; it must be above 0, and at most ", kMaxTtl / absl::Hours(24), " days");
  }
  if (lifetime.ttl) lifetime.ttl = absl::Ceil(*lifetime.ttl, absl::Milliseconds(1));
  if (lifetime.ephemeral && state_.store->shared()) {
    return absl::FailedPreconditionError(
        "a shared store takes no --ephemeral map, since the other replicas would not have it; "
        "use --ttl");
  }
  return absl::OkStatus();
}

template <typename Request>
RequestKey MapWriter::KeyFor(const Request& request) {
  if (!request.write.request_id.empty()) return {request.write.request_id, DigestOf(request)};
  // An id lets Persist learn what became of a commit whose reply was lost.
  return {state_.store->shared() ? absl::StrCat("auto-", state_.run_id, "-", ++ids_made_) : ""};
}

template <typename Request>
MapWriter::Write MapWriter::Describe(const Request& request, Cause kind, Done<WriteResult> done) {
  Write write{request.name, "", kind, request.write, KeyFor(request), std::move(done)};
  if constexpr (requires { request.lifetime; }) write.lifetime = request.lifetime;
  return write;
}

template <typename Try>
auto MapWriter::Persist(Try attempt) {
  auto first = attempt();
  const bool in_doubt = absl::IsUnknown(first.status());
  if (!state_.store->shared() || !(in_doubt || absl::IsUnavailable(first.status()))) return first;
  auto second = attempt();
  return in_doubt && absl::IsUnavailable(second.status()) ? first : second;
}

void MapWriter::Submit(JobLane lane, Write write, Action action) {
  std::vector<std::string> keys = {write.name};
  if (!write.source.empty()) keys.push_back(write.source);
  const std::scoped_lock lock(mutex_);
  for (const std::string& name : keys) open_batches_.erase(name);
  state_.jobs.Submit(
      lane, keys, [this, write = std::move(write), action = std::move(action)]() mutable {
        absl::StatusOr<WriteResult> result = Persist([&] { return Attempt(write, action); });
        action = nullptr;  // Frees what a failed write built, before its caller can try again.
        write.done(std::move(result));
      });
}

void MapWriter::SubmitBuild(JobLane lane, Write write, std::function<void(Write)> build) {
  Write rehearsal = write;
  rehearsal.done = [this, lane, write = std::move(write),
                    build = std::move(build)](absl::StatusOr<WriteResult> result) mutable {
    if (!result.ok() || result->repeated) return write.done(std::move(result));
    state_.jobs.Submit(lane, {}, [write = std::move(write), build = std::move(build)]() mutable {
      build(std::move(write));
    });
  };
  Submit(JobLane::kQuick, std::move(rehearsal),
         [](Transaction&, const RequestKey&) { return WriteResult{}; });
}

absl::StatusOr<WriteResult> MapWriter::Attempt(const Write& write, const Action& action) {
  GRIDWEND_ASSIGN_OR_RETURN(Transaction transaction,
                            Transaction::Begin(state_, sync_, write.name, write.source));
  const PinnedMap& map = transaction.map();
  if (!write.key.id.empty()) {
    GRIDWEND_ASSIGN_OR_RETURN(const Receipts receipts,
                              transaction.FindReceipts({&write.key.id, 1}, write.kind));
    if (!receipts.empty())
      return AnswerRepeat(write.key, receipts.begin()->second, write.kind, map);
  }
  GRIDWEND_RETURN_IF_ERROR(core::Poll(write.options.interrupt));
  if (!map && !StartsAMap(write.kind)) return NoSuchMap(write.name);
  if (!write.source.empty() && !state_.table.Find(write.source, MapUse::kUse))
    return NoSuchMap(write.source);
  if (map && StartsAMap(write.kind))
    GRIDWEND_RETURN_IF_ERROR(CheckReplacement(*map, write.lifetime, write.options));
  GRIDWEND_RETURN_IF_ERROR(CheckCondition(write.name, map ? map->version : 0, write.options));
  return action(transaction, write.key);
}

absl::StatusOr<core::Snapshot> MapWriter::Build(
    const WriteTerms& write, std::function<void(double)> progress,
    const std::function<absl::StatusOr<core::Snapshot>(core::BuildControl)>& work) {
  core::BuildControl control = state_.LimitedControl(write.interrupt);
  control.progress = std::move(progress);
  GRIDWEND_RETURN_IF_ERROR(core::Poll(control.interrupt));
  GRIDWEND_ASSIGN_OR_RETURN(core::Snapshot snapshot,
                            WithMemoryAdvice(state_.builds.Time([&] { return work(control); })));
  // The build went by an estimate, and others may have taken memory since.
  GRIDWEND_RETURN_IF_ERROR(state_.CheckRoom(0));
  return snapshot;
}

void MapWriter::Upload(UploadRequest request, Done<WriteResult> done) {
  absl::Status valid = SettleLifetime(request.lifetime);
  valid.Update(core::ValidateRules(request.rules));
  if (!Admit(request.name, request.write, valid, builds_, done)) return;
  const JobLane lane = BuildLane(request.world, request.rules);
  Write described = Describe(request, Cause::kUploaded, std::move(done));
  SubmitBuild(lane, std::move(described), [this, upload = std::move(request)](Write write) {
    const auto built = Build(upload.write, upload.progress, [&](const core::BuildControl& control) {
      return core::Snapshot::Build(upload.world, upload.rules, upload.options, control);
    });
    if (!built.ok()) return write.done(built.status());
    Submit(JobLane::kLayers, std::move(write),
           [built, name = upload.name, lifetime = upload.lifetime](Transaction& transaction,
                                                                   const RequestKey& key) {
             return transaction.Create({name, 0, *built, lifetime}, nullptr, key);
           });
  });
}

void MapWriter::Clone(CloneRequest request, Done<WriteResult> done) {
  absl::Status valid = ValidateMapName(request.source);
  valid.Update(SettleLifetime(request.lifetime));
  if (request.source == request.name) {
    valid.Update(Invalid("map ", Quoted(request.name),
                         " cannot be cloned onto itself; give the clone another name"));
  }
  if (!Admit(request.name, request.write, valid, writes_, done)) return;
  Write write = Describe(request, Cause::kCloned, std::move(done));
  write.source = request.source;
  Submit(JobLane::kLayers, std::move(write),
         [this, clone = std::move(request)](Transaction& transaction,
                                            const RequestKey& key) -> absl::StatusOr<WriteResult> {
           const PinnedMap source = state_.table.Find(clone.source, MapUse::kPeek);
           GRIDWEND_RETURN_IF_ERROR(state_.CheckRoom(0));
           return transaction.Create({clone.name, 0, source->snapshot, clone.lifetime},
                                     source.get(), key);
         });
}

void MapWriter::SetRules(const SetRulesRequest& request, Done<WriteResult> done) {
  if (!Admit(request.name, request.write, core::ValidateRules(request.rules), builds_, done))
    return;
  const PinnedMap map = state_.table.Find(request.name, MapUse::kPeek);
  const JobLane lane = map ? BuildLane(map->snapshot.world(), request.rules) : JobLane::kSmallBuild;
  SubmitBuild(lane, Describe(request, Cause::kRulesSet, std::move(done)),
              [this, request](Write write) { BuildRules(request, std::move(write)); });
}

// Builds without holding the map, so that edits go on, and then takes in those edits.
void MapWriter::BuildRules(const SetRulesRequest& request, Write write) {
  const auto apply_to = [this, request](const core::Snapshot& base) {
    return Build(request.write, nullptr, [&](const core::BuildControl& control) {
      return base.WithRules(request.rules, control);
    });
  };
  const PinnedMap base = state_.table.Find(request.name, MapUse::kPeek);
  absl::StatusOr<core::Snapshot> early = base ? apply_to(base->snapshot) : NoSuchMap(request.name);
  const auto finish = [=, this](const PinnedMap& map) -> absl::StatusOr<core::Snapshot> {
    if (map == base) return early;
    const core::Snapshot& latest = map->snapshot;
    if (!early.ok() || !CanDerive(*early, latest.world(), latest.options()))
      return apply_to(latest);
    GRIDWEND_RETURN_IF_ERROR(latest.world().CheckRules(request.rules));
    return WithMemoryAdvice(Derive(*early, {latest.world(), request.rules},
                                   state_.LimitedControl(request.write.interrupt)));
  };
  Submit(early.ok() ? JobLane::kQuick : JobLane::kRebuild, std::move(write),
         [finish](Transaction& transaction, const RequestKey& key) -> absl::StatusOr<WriteResult> {
           GRIDWEND_ASSIGN_OR_RETURN(core::Snapshot snapshot, finish(transaction.map()));
           const LoggedChange logged{std::make_shared<const Revision>(Revision{
                                         .version = transaction.After(transaction.map()->version),
                                         .kind = Cause::kRulesSet,
                                         .rules = snapshot.rules()}),
                                     key};
           return transaction.Append(std::move(snapshot), {&logged, 1});
         });
}

void MapWriter::Delete(const DeleteRequest& request, Done<WriteResult> done) {
  if (!Admit(request.name, request.write, absl::OkStatus(), writes_, done)) return;
  Submit(JobLane::kLayers, Describe(request, Cause::kDeleted, std::move(done)),
         [](Transaction& transaction, const RequestKey& key) { return transaction.Delete(key); });
}

void MapWriter::Edit(EditRequest request, Done<WriteResult> done) {
  if (!Admit(request.name, request.write, absl::OkStatus(), writes_, done)) return;
  const std::string name = request.name;
  const bool large = IsLargeEdit(request);
  RequestKey key = KeyFor(request);

  const std::scoped_lock lock(mutex_);
  std::shared_ptr<Batch>& open = open_batches_[name];
  if (!open || large) {
    open = std::make_shared<Batch>();
    state_.jobs.Submit(large ? JobLane::kRebuild : JobLane::kQuick, {name},
                       [this, name, batch = open] {
                         std::unique_lock closing(mutex_);
                         const auto found = open_batches_.find(name);
                         if (found != open_batches_.end() && found->second == batch)
                           open_batches_.erase(found);
                         closing.unlock();
                         RunEdits(*batch);
                       });
  }
  open->push_back({std::move(request), std::move(key), std::move(done)});
  if (open->size() == kMaxEditsInBatch) open_batches_.erase(name);
}

void MapWriter::RunEdits(std::span<const QueuedEdit> edits) {
  absl::StatusOr<EditResults> results = Persist([&]() -> absl::StatusOr<EditResults> {
    GRIDWEND_ASSIGN_OR_RETURN(Transaction transaction,
                              Transaction::Begin(state_, sync_, edits.front().request.name));
    return ApplyEdits(state_, transaction, edits);
  });
  const bool one_may_fit = edits.size() > 1 && absl::IsResourceExhausted(results.status());
  for (size_t i = 0; i < edits.size(); ++i) {
    if (one_may_fit) {
      RunEdits(edits.subspan(i, 1));
    } else {
      edits[i].done(results.ok() ? std::move((*results)[i]) : results.status());
    }
  }
}

void MapWriter::Expire(const std::string& name, ExpiryStep step) {
  // Until this job has run, no other need be queued.
  state_.table.PostponeExpiry(name, absl::ToChronoSeconds(kMaxTtl));
  const JobLane lane = step == ExpiryStep::kAsk ? JobLane::kQuick : JobLane::kUpkeep;
  state_.jobs.Submit(lane, {name}, [this, name, step] {
    state_.table.PostponeExpiry(name, std::chrono::seconds(1));
    const absl::Status status = ExpireIfIdle(name, step);
    if (status.ok() || absl::IsUnavailable(status)) return;
    state_.table.PostponeExpiry(name, std::chrono::seconds(10));
    state_.Log(LogLevel::kWarning,
               absl::StrCat("cannot expire map ", Quoted(name), ": ", status.message()));
  });
}

absl::Status MapWriter::ExpireIfIdle(const std::string& name, ExpiryStep step) {
  GRIDWEND_ASSIGN_OR_RETURN(Transaction transaction, Transaction::Begin(state_, sync_, name));
  if (step == ExpiryStep::kDelete) GRIDWEND_RETURN_IF_ERROR(transaction.LockForDelete());
  if (!state_.table.IsIdle(name)) return absl::OkStatus();
  GRIDWEND_ASSIGN_OR_RETURN(const std::chrono::milliseconds left, transaction.TimeToLive());
  if (left.count() > 0) {
    state_.table.PostponeExpiry(name, left);
    return absl::OkStatus();
  }
  if (step == ExpiryStep::kAsk) {
    Expire(name, ExpiryStep::kDelete);
    return absl::OkStatus();
  }
  GRIDWEND_RETURN_IF_ERROR(transaction.Delete({}).status());
  ++state_.expired_maps;
  state_.Log(LogLevel::kInfo, absl::StrCat("deleted map ", Quoted(name), ": unused for its ttl"));
  return absl::OkStatus();
}

}  // namespace gridwend::server
