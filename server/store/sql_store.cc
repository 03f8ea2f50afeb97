#include "server/store/sql_store.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include "core/base/status_macros.h"
#include "server/store/leases.h"
#include "server/store/stored_maps.h"

namespace gridwend::server {
namespace {

// Calls a method that takes SqlWork with work that has a result, and returns that.
template <typename Runner, typename Work>
auto ResultOf(Runner& runner, absl::Status (Runner::*run)(const SqlWork&), Work work) {
  std::invoke_result_t<Work, SqlConnection&> result;
  const absl::Status status = (runner.*run)([&](SqlConnection& sql) {
    result = work(sql);
    return result.status();
  });
  if (!status.ok()) result = status;
  return result;
}

class SqlStore : public MapStore {
 public:
  SqlStore(std::unique_ptr<SqlDatabase> database, SqlStoreOptions options)
      : database_(std::move(database)),
        options_(options),
        prune_at_(std::chrono::steady_clock::now() + options.kept.receipts.edit) {}

  bool shared() const override { return database_->shared(); }

  absl::StatusOr<std::vector<MapHead>> ListHeads() override {
    return ResultOf(*database_, &SqlDatabase::View, ListStoredMaps);
  }

  absl::StatusOr<std::optional<StoredMap>> Read(const std::string& name,
                                                const Known& known) override {
    return ResultOf(*database_, &SqlDatabase::View,
                    [&](SqlConnection& sql) { return ReadStoredMap(sql, name, known); });
  }

  absl::StatusOr<std::unique_ptr<StoreWriter>> Lock(std::vector<std::string> names) override;

  absl::StatusOr<Version> RetiredVersion() override {
    GRIDWEND_ASSIGN_OR_RETURN(const CounterRow counters,
                              ResultOf(*database_, &SqlDatabase::View, ReadCounters));
    lost_version_ = counters.lost_version;
    return std::max(counters.retired_version, counters.reserved_version);
  }

  absl::Status ReserveVersions(Version version) override {
    return database_->Write({}, [&](SqlConnection& sql) -> absl::Status {
      GRIDWEND_ASSIGN_OR_RETURN(CounterRow counters, LockCounters(sql));
      counters.reserved_version = std::max(counters.reserved_version, version);
      return WriteCounters(sql, counters);
    });
  }

  absl::Status Tidy() override {
    GRIDWEND_RETURN_IF_ERROR(database_->Tidy());
    std::unique_lock lock(mutex_);
    const std::set<std::string> due = std::exchange(due_to_fold_, {});
    const auto now = std::chrono::steady_clock::now();
    const bool prune = now >= prune_at_;
    if (prune) prune_at_ = now + options_.kept.receipts.edit / 20;
    lock.unlock();
    // A map that is left out after an error is due again with its next change.
    for (const std::string& name : due) {
      GRIDWEND_RETURN_IF_ERROR(database_->Write(
          {&name, 1}, [&](SqlConnection& sql) { return FoldStoredMap(sql, name, options_.kept); }));
    }
    if (!prune) return absl::OkStatus();
    return database_->Write({}, DropOldReceipts);
  }

  bool gone() const override { return database_->gone(); }

  absl::Status Report(const UseReport& report) override {
    return database_->Write({}, [&](SqlConnection& sql) { return RecordUses(sql, report); });
  }

  absl::Status NoteLostHistory() override { return database_->Write({}, RaiseLostVersion); }

  absl::StatusOr<StoreNews> AwaitNews(std::chrono::milliseconds patience) override {
    return database_->AwaitNews(patience);
  }

 private:
  class Writer;

  void NoteUnfolded(const std::string& name, LogSize size) {
    if (size.changes < options_.fold_after.changes && size.bytes < options_.fold_after.bytes)
      return;
    const std::scoped_lock lock(mutex_);
    due_to_fold_.insert(name);
  }

  const std::unique_ptr<SqlDatabase> database_;
  const SqlStoreOptions options_;
  // As RetiredVersion found it. It changes under a running server only in a shared store.
  Version lost_version_ = 0;
  std::mutex mutex_;
  std::set<std::string> due_to_fold_;
  std::chrono::steady_clock::time_point prune_at_;
};

class SqlStore::Writer : public StoreWriter {
 public:
  Writer(SqlStore& store, std::unique_ptr<SqlSession> session)
      : store_(store), session_(std::move(session)) {}

  absl::StatusOr<std::optional<StoredMap>> Read(const std::string& name,
                                                const Known& known) override {
    const auto read_version = [&](SqlConnection& sql) { return StoredVersion(sql, name); };
    GRIDWEND_ASSIGN_OR_RETURN(const Version version,
                              ResultOf(*session_, &SqlSession::Read, read_version));
    if (version == 0) return std::nullopt;
    if (version == known.version) return StoredMap{.version = version};
    // Writes to other maps can merge this one's layers, so it takes a consistent view.
    return store_.Read(name, known);
  }

  absl::StatusOr<Receipts> FindReceipts(const std::string& name,
                                        std::span<const std::string> request_ids) override {
    return ResultOf(*session_, &SqlSession::Read,
                    [&](SqlConnection& sql) { return LookUpReceipts(sql, name, request_ids); });
  }

  absl::StatusOr<Version> LostVersion() override {
    if (!store_.shared()) return store_.lost_version_;
    GRIDWEND_ASSIGN_OR_RETURN(const CounterRow counters,
                              ResultOf(*session_, &SqlSession::Read, ReadCounters));
    return counters.lost_version;
  }

  absl::StatusOr<std::chrono::milliseconds> TimeToLive(const std::string& name) override {
    if (!store_.shared()) return std::chrono::milliseconds(0);
    return ResultOf(*session_, &SqlSession::Read,
                    [&](SqlConnection& sql) { return StoredTimeToLive(sql, name); });
  }

  absl::Status LockForDelete() override {
    if (!store_.shared()) return absl::OkStatus();
    return ResultOf(*session_, &SqlSession::Read, LockCounters).status();
  }

  absl::StatusOr<MapHead> Put(const NewMap& map, const core::World& world,
                              const Rules& rules) override {
    return ResultOf(*session_, &SqlSession::Commit, [&](SqlConnection& sql) {
      return PutStoredMap(sql, map, world, rules, store_.options_.kept);
    });
  }

  absl::StatusOr<MapHead> Clone(const NewMap& map) override {
    return ResultOf(*session_, &SqlSession::Commit, [&](SqlConnection& sql) {
      return CloneStoredMap(sql, map, store_.options_.kept);
    });
  }

  absl::Status Append(const std::string& name, std::span<const LoggedChange> changes) override {
    const auto append = [&](SqlConnection& sql) {
      return AppendToStoredMap(sql, name, changes, store_.options_.kept);
    };
    GRIDWEND_ASSIGN_OR_RETURN(const LogSize unfolded,
                              ResultOf(*session_, &SqlSession::Commit, append));
    store_.NoteUnfolded(name, unfolded);
    return absl::OkStatus();
  }

  absl::Status Delete(const std::string& name, Version version,
                      const RequestKey& request) override {
    Merge merge = Merge::kYes;
    const auto remove = [&](SqlConnection& sql) {
      return DeleteStoredMap(sql, name, version, request, store_.options_.kept, merge);
    };
    absl::Status status = session_->Commit(remove);
    if (!absl::IsResourceExhausted(status)) return status;
    merge = Merge::kNo;
    return session_->CommitFromReserve(remove);
  }

 private:
  SqlStore& store_;
  const std::unique_ptr<SqlSession> session_;
};

absl::StatusOr<std::unique_ptr<StoreWriter>> SqlStore::Lock(std::vector<std::string> names) {
  GRIDWEND_ASSIGN_OR_RETURN(std::unique_ptr<SqlSession> session, database_->Lock(names));
  return std::make_unique<Writer>(*this, std::move(session));
}

}  // namespace

std::unique_ptr<MapStore> MakeSqlStore(std::unique_ptr<SqlDatabase> database,
                                       SqlStoreOptions options) {
  return std::make_unique<SqlStore>(std::move(database), options);
}

}  // namespace gridwend::server
