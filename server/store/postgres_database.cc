#include "server/store/postgres_database.h"

#include <zlib.h>

#include <mutex>
#include <set>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/status_macros.h"
#include "server/store/postgres_connection.h"
#include "server/store/tables.h"

namespace gridwend::server {
namespace {

constexpr const char* kBeginWrite = "BEGIN ISOLATION LEVEL READ COMMITTED";

// Advisory locks cover names that have no row yet. All releases must agree on these numbers.
std::string AdvisoryLocks(std::span<const std::string> names) {
  constexpr int32_t kLockClass = 0x47525744;
  std::set<uint32_t> keys;  // Taken in order, against deadlock.
  for (const std::string& name : names) {
    keys.insert(crc32_z(0, reinterpret_cast<const Bytef*>(name.data()), name.size()) >> 1);
  }
  std::string script;
  for (const uint32_t key : keys) {
    absl::StrAppend(&script, "; SELECT pg_advisory_xact_lock(", kLockClass, ", ", key, ")");
  }
  return script;
}

absl::Status SetUpOrCheckSchema(SqlConnection& sql, const std::string& description, bool create) {
  // A plain query, since a look-up by name could come from a cache that the lock did not refresh.
  GRIDWEND_ASSIGN_OR_RETURN(const SqlRows found,
                            sql.Query("SELECT 1 FROM pg_tables WHERE tablename = 'gridwend_format' "
                                      "AND schemaname = ANY (current_schemas(false))",
                                      {}));
  if (found.empty()) {
    if (!create) return absl::NotFoundError(description + " has no gridwend tables");
    GRIDWEND_RETURN_IF_ERROR(sql.Run("CREATE TABLE gridwend_format (version BIGINT NOT NULL)"));
    GRIDWEND_RETURN_IF_ERROR(sql.Run("INSERT INTO gridwend_format VALUES ($1)", {kStoreFormat}));
    return CreateTables(sql);
  }
  GRIDWEND_ASSIGN_OR_RETURN(const SqlRows format,
                            sql.Query("SELECT version FROM gridwend_format", {}));
  return CheckFormat(format.size() == 1 ? IntOf(format[0][0]) : 0, description);
}

class PostgresDatabase : public SqlDatabase {
 public:
  PostgresDatabase(std::string uri, core::Interrupt interrupt)
      : uri_(std::move(uri)), interrupt_(std::move(interrupt)) {}

  absl::Status SetUp(const SqlWork& work) {
    // No map has the empty name. Its lock keeps replicas that start together from all making
    // tables.
    const std::string no_map;
    GRIDWEND_ASSIGN_OR_RETURN(Begun begun, Begin(kBeginWrite + AdvisoryLocks({&no_map, 1})));
    return Session(*this, std::move(begun.connection)).Commit(work);
  }

  bool shared() const override { return true; }

  absl::Status View(const SqlWork& work) override {
    GRIDWEND_ASSIGN_OR_RETURN(Begun begun,
                              Begin("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"));
    return Session(*this, std::move(begun.connection)).Read(work);
  }

  absl::StatusOr<std::unique_ptr<SqlSession>> Lock(std::span<const std::string> names) override {
    // A migration locks gridwend_format exclusively, so it comes wholly before or after this write.
    GRIDWEND_ASSIGN_OR_RETURN(
        Begun begun,
        Begin(absl::StrCat(kBeginWrite, "; LOCK TABLE gridwend_format IN ACCESS SHARE MODE",
                           AdvisoryLocks(names),
                           "; SELECT CAST(version AS TEXT) FROM gridwend_format")));
    auto session = std::make_unique<Session>(*this, std::move(begun.connection));
    const std::string format = begun.rows.size() == 1 ? BytesOf(begun.rows[0][0]) : "none";
    if (format == absl::StrCat(kStoreFormat)) return session;
    // Unavailable sends the client on to another replica, which may be newer.
    return absl::UnavailableError(absl::StrCat("the store now has format version ", format,
                                               ", and this server writes only ", kStoreFormat,
                                               "; use a newer gridwend-server"));
  }

  absl::StatusOr<StoreNews> AwaitNews(std::chrono::milliseconds patience) override {
    absl::StatusOr<StoreNews> news = listener_ ? Hear(patience) : StartListening();
    if (news.ok()) return news;
    listener_.reset();
    DropIdleConnections();
    return news;
  }

 private:
  using Connection = std::unique_ptr<PostgresConnection>;
  struct Begun {
    Connection connection;
    // Of the script's last statement.
    SqlRows rows;
  };

  // An open transaction. Its connection goes back to the pool unless the database failed it.
  class Session : public SqlSession {
   public:
    Session(PostgresDatabase& database, Connection connection)
        : database_(database), connection_(std::move(connection)) {}
    ~Session() override { End("ROLLBACK").IgnoreError(); }

    absl::Status Read(const SqlWork& work) override {
      if (!connection_) return absl::InternalError("the transaction is over");
      absl::Status status = work(*connection_);
      // It may be to a server that has become read-only, so even a live one is not used again.
      if (absl::IsUnavailable(status)) connection_.reset();
      return status;
    }

    absl::Status Commit(const SqlWork& work) override {
      absl::Status status = Read(work);
      if (status.ok()) return End("COMMIT");
      End("ROLLBACK").IgnoreError();
      return status;
    }

   private:
    absl::Status End(const char* command) {
      Connection connection = std::move(connection_);
      if (!connection) return absl::OkStatus();
      absl::Status status = connection->RunScript(command);
      if (status.ok()) database_.Recycle(std::move(connection));
      if (!absl::IsUnavailable(status)) return status;
      return absl::UnknownError(
          absl::StrCat("the write may or may not have been stored, since ", status.message()));
    }

    PostgresDatabase& database_;
    Connection connection_;
  };

  // The pool needs no limit of its own: the catalog's threads are few.
  absl::StatusOr<Begun> Begin(const std::string& script) {
    if (Connection idle = TakeIdleConnection()) {
      absl::StatusOr<SqlRows> rows = idle->QueryScript(script);
      if (rows.ok()) return Begun{std::move(idle), *std::move(rows)};
      if (!idle->lost()) return rows.status();
      DropIdleConnections();
    }
    GRIDWEND_ASSIGN_OR_RETURN(Connection fresh, PostgresConnection::Open(uri_, interrupt_));
    GRIDWEND_ASSIGN_OR_RETURN(SqlRows rows, fresh->QueryScript(script));
    return Begun{std::move(fresh), std::move(rows)};
  }

  Connection TakeIdleConnection() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return nullptr;
    Connection connection = std::move(idle_.back());
    idle_.pop_back();
    return connection;
  }

  void Recycle(Connection connection) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(connection));
  }

  void DropIdleConnections() {
    const std::scoped_lock lock(mutex_);
    idle_.clear();
  }

  absl::StatusOr<StoreNews> StartListening() {
    GRIDWEND_ASSIGN_OR_RETURN(listener_, PostgresConnection::Open(uri_, interrupt_));
    GRIDWEND_RETURN_IF_ERROR(listener_->RunScript(absl::StrCat("LISTEN ", kNewsChannel)));
    return StoreNews{.gap = true};
  }

  absl::StatusOr<StoreNews> Hear(std::chrono::milliseconds patience) {
    // A database that is cut off or frozen is as silent as an idle one.
    if (const auto now = std::chrono::steady_clock::now(); now >= next_heartbeat_) {
      GRIDWEND_RETURN_IF_ERROR(listener_->RunScript("SELECT 1", std::chrono::seconds(5)));
      next_heartbeat_ = now + std::chrono::seconds(1);
    }
    GRIDWEND_ASSIGN_OR_RETURN(const auto payloads, listener_->AwaitNotifications(patience));
    StoreNews news;
    for (const std::string& payload : payloads) {
      const std::pair<std::string, std::string> words = absl::StrSplit(payload, ' ');
      MapHead head{.name = words.first};
      if (ValidateMapName(head.name).ok() && absl::SimpleAtoi(words.second, &head.version)) {
        news.changed.push_back(std::move(head));
      }
    }
    return news;
  }

  const std::string uri_;
  const core::Interrupt interrupt_;
  std::mutex mutex_;
  std::vector<Connection> idle_;
  Connection listener_;
  std::chrono::steady_clock::time_point next_heartbeat_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<SqlDatabase>> OpenPostgres(const std::string& uri,
                                                          const OpenOptions& options) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::string shown, DescribePostgresUri(uri));
  const std::string description = "the store " + shown;
  auto database = std::make_unique<PostgresDatabase>(uri, options.interrupt);
  const absl::Status status = database->SetUp(
      [&](SqlConnection& sql) { return SetUpOrCheckSchema(sql, description, options.create); });
  if (status.ok()) return database;
  if (status.message().find(description) == 0) return status;
  return absl::Status(status.code(),
                      absl::StrCat("cannot open ", description, ": ", status.message()));
}

}  // namespace gridwend::server
