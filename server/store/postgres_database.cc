#include "server/store/postgres_database.h"

#include <zlib.h>

#include <atomic>
#include <mutex>
#include <set>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/status_macros.h"
#include "server/store/postgres_connection.h"
#include "server/store/postgres_setup.h"
#include "server/store/tables.h"

namespace gridwend::server {
namespace {

constexpr const char* kBeginWrite = "BEGIN ISOLATION LEVEL READ COMMITTED";

// Advisory locks cover names that have no row yet. Their first number is the store's own. All
// releases that write one format must agree on them.
std::string AdvisoryLocks(std::span<const std::string> names) {
  std::set<uint32_t> keys;  // Taken in order, against deadlock.
  for (const std::string& name : names) {
    keys.insert(crc32_z(0, reinterpret_cast<const Bytef*>(name.data()), name.size()) >> 1);
  }
  // This one only marks the transaction as a server's write.
  std::string script =
      "; SELECT pg_advisory_xact_lock_shared('gridwend_format'::regclass::int, -1)";
  for (const uint32_t key : keys) {
    absl::StrAppend(&script, "; SELECT pg_advisory_xact_lock('gridwend_format'::regclass::int, ",
                    key, ")");
  }
  return script;
}

class PostgresDatabase : public SqlDatabase {
 public:
  PostgresDatabase(std::string uri, const OpenOptions& options)
      : uri_(std::move(uri)), interrupt_(options.interrupt), hang_limit_(options.hang_limit) {}

  absl::Status SetUp(const std::string& description, const OpenOptions& options) {
    GRIDWEND_ASSIGN_OR_RETURN(Begun begun, Begin(kBeginWrite));
    PreparedSchema schema;
    GRIDWEND_RETURN_IF_ERROR(
        Session(*this, std::move(begun.connection)).Commit([&](SqlConnection& sql) -> absl::Status {
          GRIDWEND_ASSIGN_OR_RETURN(schema, PrepareSchema(sql, description, options.create));
          return absl::OkStatus();
        }));
    within_schema_ = "; SET LOCAL search_path = " + schema.name;
    for (const std::string& line : schema.news) options.log(line);
    return absl::OkStatus();
  }

  bool shared() const override { return true; }

  absl::Status View(const SqlWork& work) override {
    GRIDWEND_ASSIGN_OR_RETURN(
        Begun begun, Begin("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY" + within_schema_));
    return Session(*this, std::move(begun.connection)).Read(work);
  }

  absl::StatusOr<std::unique_ptr<SqlSession>> Lock(std::span<const std::string> names) override {
    // A migration locks gridwend_format exclusively, so it comes wholly before or after this write.
    GRIDWEND_ASSIGN_OR_RETURN(
        Begun begun,
        Begin(absl::StrCat(
            kBeginWrite, within_schema_, "; LOCK TABLE gridwend_format IN ACCESS SHARE MODE",
            AdvisoryLocks(names), "; SELECT CAST(version AS TEXT) FROM gridwend_format")));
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
    away_ = !news.ok();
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
    const auto unless_away = [this] {
      return away_ ? absl::UnavailableError("the database is unavailable: it does not answer")
                   : core::Poll(interrupt_);
    };
    GRIDWEND_ASSIGN_OR_RETURN(Connection fresh, PostgresConnection::Open(uri_, unless_away));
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
    GRIDWEND_ASSIGN_OR_RETURN(
        const SqlRows channel,
        listener_->QueryScript(absl::StrCat("BEGIN", within_schema_, "; SELECT ", kNewsChannel,
                                            ", 'gridwend_format'::regclass::oid::text"),
                               PostgresConnection::kPromptPatience));
    store_oid_ = BytesOf(channel.at(0)[1]);
    GRIDWEND_RETURN_IF_ERROR(listener_->RunScript("COMMIT; LISTEN " + BytesOf(channel[0][0]),
                                                  PostgresConnection::kPromptPatience));
    return StoreNews{.gap = true};
  }

  // It ends the writes of servers that hang. The database's own timeouts stop running once a
  // statement has begun to arrive, and while its result is being sent.
  std::string Heartbeat() const {
    return absl::StrCat(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = session_user AND "
        "datname = current_database() "
        "AND wait_event IN ('ClientRead', 'ClientWrite') AND xact_start < now() - interval '",
        hang_limit_.count() - 2,
        " s' "
        "AND pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND classid = ",
        store_oid_, ")");
  }

  absl::StatusOr<StoreNews> Hear(std::chrono::milliseconds patience) {
    // A database that is cut off or frozen is as silent as an idle one.
    if (const auto now = std::chrono::steady_clock::now(); now >= next_heartbeat_) {
      GRIDWEND_RETURN_IF_ERROR(
          listener_->RunScript(Heartbeat(), PostgresConnection::kPromptPatience));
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
  const std::chrono::seconds hang_limit_;
  // The listener has lost the database, so no other connection goes on waiting for it.
  std::atomic<bool> away_{false};
  // Follows each BEGIN, so that no name can stand for another schema's table.
  std::string within_schema_;
  std::mutex mutex_;
  std::vector<Connection> idle_;
  Connection listener_;
  std::string store_oid_;
  std::chrono::steady_clock::time_point next_heartbeat_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<SqlDatabase>> OpenPostgres(const std::string& uri,
                                                          const OpenOptions& options) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::string shown, DescribePostgresUri(uri));
  const std::string description = "the store " + shown;
  auto database = std::make_unique<PostgresDatabase>(uri, options);
  const absl::Status status = database->SetUp(description, options);
  if (status.ok()) return database;
  if (status.message().find(description) == 0) return status;
  return absl::Status(status.code(),
                      absl::StrCat("cannot open ", description, ": ", status.message()));
}

}  // namespace gridwend::server
