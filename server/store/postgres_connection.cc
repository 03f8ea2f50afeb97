#include "server/store/postgres_connection.h"

#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <future>
#include <map>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/loopback.h"
#include "core/base/status_macros.h"

namespace gridwend::server {
namespace {

// From PostgreSQL's catalog pg_type.
constexpr Oid kByteaOid = 17;
constexpr Oid kInt8Oid = 20;
constexpr Oid kInt4Oid = 23;
constexpr Oid kTextOid = 25;

constexpr std::chrono::milliseconds kInterruptInterval{200};

// A replica that hangs or vanishes must not keep a map locked, and an acknowledged write must be on
// disk whatever the database's default.
constexpr const char* kSessionSettings =
    "SET lock_timeout = '20s'; SET idle_in_transaction_session_timeout = '60s';"
    "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3;"
    "SELECT set_config('synchronous_commit', 'on', false)"
    " WHERE current_setting('synchronous_commit') = 'off'";

std::string OnOneLine(const char* text) {
  std::string line = text != nullptr ? text : "";
  std::replace_if(line.begin(), line.end(), absl::ascii_iscntrl, ' ');
  absl::RemoveExtraAsciiWhitespace(&line);
  return line;
}

absl::Status DatabaseAway(const std::string& reason) {
  return absl::UnavailableError(absl::StrCat("the database is unavailable: ", reason));
}

absl::Status ErrorOfResult(const PGresult* result) {
  const std::string state = OnOneLine(PQresultErrorField(result, PG_DIAG_SQLSTATE));
  if (state.empty()) return DatabaseAway(OnOneLine(PQresultErrorMessage(result)));
  const std::string message = OnOneLine(PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
  if (state == "53100") {
    return absl::ResourceExhaustedError("the database's disk is full; nothing was written");
  }
  if (state == "XX001" || state == "XX002") return absl::DataLossError(message);
  // Connection, transaction state, rollback, resources, lock timeout, shutdown, system error.
  for (const char* passing : {"08", "25", "40", "53", "55P03", "57", "58"}) {
    if (state.starts_with(passing)) return DatabaseAway(message);
  }
  return absl::FailedPreconditionError(absl::StrCat("the database says: ", message));
}

SqlValue PostgresField(const PGresult* result, int row, int column) {
  std::string bytes(PQgetvalue(result, row, column), PQgetlength(result, row, column));
  const Oid type = PQftype(result, column);
  if (type == kByteaOid) return Blob{std::move(bytes)};
  if (type != kInt8Oid && type != kInt4Oid) return bytes;
  uint64_t number = 0;
  for (const unsigned char byte : bytes) number = number << 8 | byte;
  return type == kInt4Oid ? static_cast<int32_t>(number) : static_cast<int64_t>(number);
}

SqlRows RowsOfResult(const PGresult* result) {
  SqlRows rows(PQntuples(result));
  for (int row = 0; row < PQntuples(result); ++row) {
    for (int column = 0; column < PQnfields(result); ++column) {
      rows[row].push_back(PostgresField(result, row, column));
    }
  }
  return rows;
}

using Settings = std::map<std::string, std::string>;

// Frees `options`, which may be null.
Settings TakeSettings(PQconninfoOption* options) {
  Settings settings;
  for (auto* option = options; option != nullptr && option->keyword != nullptr; ++option) {
    if (option->val != nullptr) settings[option->keyword] = OnOneLine(option->val);
  }
  PQconninfoFree(options);
  return settings;
}

std::unique_ptr<PostgresConnection> ConnectBlocking(const std::string& uri) {
  const std::string ssl_mode = DefaultSslMode(uri);
  // The URI comes last, so that its own settings win.
  const std::array keys = {"fallback_application_name",
                           "connect_timeout",
                           "target_session_attrs",
                           "sslmode",
                           "dbname",
                           static_cast<const char*>(nullptr)};
  const std::array values = {"gridwend",       "5",         "read-write",
                             ssl_mode.c_str(), uri.c_str(), static_cast<const char*>(nullptr)};
  return std::make_unique<PostgresConnection>(
      PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1));
}

}  // namespace

bool IsPostgresUri(const std::string& location) {
  return location.starts_with("postgresql://") || location.starts_with("postgres://");
}

absl::StatusOr<std::string> DescribePostgresUri(const std::string& uri) {
  const size_t at = uri.rfind('@');
  const bool stray_at =
      at != std::string::npos && uri.find_first_of("@/?", uri.find("//") + 2) < at;
  PQconninfoOption* const options = stray_at ? nullptr : PQconninfoParse(uri.c_str(), nullptr);
  if (options == nullptr) {
    return absl::InvalidArgumentError(
        "the store's URI is not of the form "
        "postgresql://USER:PASSWORD@HOST:PORT/DATABASE?KEY=VALUE, "
        "with keys that libpq knows; within a part, write @ / ? % as %40 %2F %3F %25");
  }
  Settings parts = TakeSettings(options);
  // With the host left out, "user:password" would read as a host and a port.
  if (parts["port"].find_first_not_of("0123456789,") != std::string::npos) {
    return absl::InvalidArgumentError("the port in the store's URI is not a number");
  }
  return absl::StrCat("postgresql://", parts["user"], parts["user"].empty() ? "" : "@",
                      parts["host"], parts["port"].empty() ? "" : ":", parts["port"], "/",
                      parts["dbname"]);
}

std::string DefaultSslMode(const std::string& uri) {
  if (TakeSettings(PQconninfoParse(uri.c_str(), nullptr)).contains("sslmode") ||
      std::getenv("PGSSLMODE") != nullptr)
    return "";
  // libpq merges the URI with its service and the environment. The bad value then stops it.
  const std::array<const char*, 3> keys = {"dbname", "target_session_attrs"};
  const std::array<const char*, 3> values = {uri.c_str(), "do not connect"};
  PGconn* const stopped = PQconnectStartParams(keys.data(), values.data(), /*expand_dbname=*/1);
  Settings settings = TakeSettings(PQconninfo(stopped));
  PQfinish(stopped);
  if (settings["sslmode"] != "prefer") return "";
  const std::vector<std::string> hosts =
      absl::StrSplit(settings[settings.contains("hostaddr") ? "hostaddr" : "host"], ',');
  const auto is_local = [](const std::string& host) {
    return host.empty() || host[0] == '/' || host[0] == '@' || NamesLoopback(host);
  };
  return std::all_of(hosts.begin(), hosts.end(), is_local) ? "" : "require";
}

absl::StatusOr<std::unique_ptr<PostgresConnection>> PostgresConnection::Open(
    const std::string& uri, const core::Interrupt& interrupt) {
  GRIDWEND_RETURN_IF_ERROR(core::Poll(interrupt));
  // Only libpq's blocking call times out each of several hosts, so it gets a thread to be left on.
  std::packaged_task<std::unique_ptr<PostgresConnection>()> connect(
      [uri] { return ConnectBlocking(uri); });
  auto connecting = connect.get_future();
  std::thread(std::move(connect)).detach();
  while (connecting.wait_for(kInterruptInterval) != std::future_status::ready) {
    GRIDWEND_RETURN_IF_ERROR(core::Poll(interrupt));
  }
  std::unique_ptr<PostgresConnection> connection = connecting.get();
  connection->interrupt_ = interrupt;
  PGconn* const handle = connection->handle_;
  if (PQstatus(handle) != CONNECTION_OK || PQsetnonblocking(handle, 1) != 0) {
    const std::string reason = OnOneLine(PQerrorMessage(handle));
    const bool wants_tls = absl::StrContains(reason, "SSL") && !DefaultSslMode(uri).empty();
    return DatabaseAway(
        reason +
        (wants_tls ? "; if it is meant to have no TLS, add sslmode=disable to the URI" : ""));
  }
  PQsetNoticeProcessor(
      handle, [](void*, const char*) {}, nullptr);
  GRIDWEND_RETURN_IF_ERROR(connection->RunScript(kSessionSettings, kPromptPatience));
  return connection;
}

PostgresConnection::~PostgresConnection() { PQfinish(handle_); }

const SqlDialect& PostgresConnection::dialect() const {
  static constexpr SqlDialect kDialect{
      .integer = "BIGINT",
      .blob = "BYTEA",
      .now = "CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)",
      .for_update = " FOR UPDATE"};
  return kDialect;
}

absl::StatusOr<SqlRows> PostgresConnection::Query(const std::string& sql,
                                                  const SqlRow& parameters) {
  const size_t count = parameters.size();
  std::vector<std::string> digits(count);
  std::vector<Oid> types(count);
  std::vector<const char*> values(count);
  std::vector<int> lengths(count);
  std::vector<int> binary(count);
  for (size_t i = 0; i < count; ++i) {
    if (std::holds_alternative<int64_t>(parameters[i])) {
      digits[i] = absl::StrCat(IntOf(parameters[i]));
      types[i] = kInt8Oid;
      values[i] = digits[i].c_str();
    } else {
      types[i] = std::holds_alternative<Blob>(parameters[i]) ? kByteaOid : kTextOid;
      values[i] = BytesOf(parameters[i]).data();
      lengths[i] = static_cast<int>(BytesOf(parameters[i]).size());
      binary[i] = 1;
    }
  }
  if (PQsendQueryParams(handle_, sql.c_str(), static_cast<int>(count), types.data(), values.data(),
                        lengths.data(), binary.data(), /*resultFormat=*/1) == 0) {
    return GiveUp(OnOneLine(PQerrorMessage(handle_)));
  }
  return Collect(kStatementPatience);
}

absl::Status PostgresConnection::Announce(const std::string& name, Version version) {
  return Run(absl::StrCat("SELECT pg_notify(", kNewsChannel, ", $1)"),
             {absl::StrCat(name, " ", version)});
}

absl::Status PostgresConnection::RunScript(const std::string& script,
                                           std::chrono::milliseconds patience) {
  return QueryScript(script, patience).status();
}

absl::StatusOr<SqlRows> PostgresConnection::QueryScript(const std::string& script,
                                                        std::chrono::milliseconds patience) {
  if (PQsendQuery(handle_, script.c_str()) == 0) return GiveUp(OnOneLine(PQerrorMessage(handle_)));
  return Collect(patience);
}

absl::StatusOr<std::vector<std::string>> PostgresConnection::AwaitNotifications(
    std::chrono::milliseconds patience) {
  std::vector<std::string> payloads;
  const auto take_received = [&] {
    while (PGnotify* notification = PQnotifies(handle_)) {
      payloads.emplace_back(notification->extra);
      PQfreemem(notification);
    }
  };
  take_received();
  if (payloads.empty() && AwaitSocket(POLLIN, std::chrono::steady_clock::now() + patience)) {
    if (PQconsumeInput(handle_) == 0) return GiveUp(OnOneLine(PQerrorMessage(handle_)));
    take_received();
  }
  return payloads;
}

bool PostgresConnection::lost() const { return given_up_ || PQstatus(handle_) != CONNECTION_OK; }

bool PostgresConnection::AwaitSocket(int events, Deadline deadline) const {
  pollfd socket{.fd = PQsocket(handle_), .events = static_cast<int16_t>(events)};
  // With no socket left, the next read reports why.
  while (socket.fd >= 0) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    const int ready =
        poll(&socket, 1,
             static_cast<int>(std::clamp<int64_t>(left.count(), 0, kInterruptInterval.count())));
    if (ready > 0 || (ready < 0 && errno != EINTR)) return ready > 0;
    if (ready == 0 && (left <= kInterruptInterval || !core::Poll(interrupt_).ok())) return false;
  }
  return true;
}

absl::Status PostgresConnection::AwaitResult(Deadline deadline) {
  while (true) {
    const int unsent = PQflush(handle_);
    if (unsent < 0) break;
    if (unsent == 0 && PQisBusy(handle_) == 0) return absl::OkStatus();
    if (!AwaitSocket(POLLIN | (unsent > 0 ? POLLOUT : 0), deadline)) {
      return GiveUp("it does not answer");
    }
    if (PQconsumeInput(handle_) == 0) break;
  }
  return GiveUp(OnOneLine(PQerrorMessage(handle_)));
}

absl::StatusOr<SqlRows> PostgresConnection::Collect(std::chrono::milliseconds patience) {
  const Deadline deadline = std::chrono::steady_clock::now() + patience;
  absl::Status status;
  SqlRows rows;
  while (true) {
    GRIDWEND_RETURN_IF_ERROR(AwaitResult(deadline));
    const std::unique_ptr<PGresult, void (*)(PGresult*)> result(PQgetResult(handle_), PQclear);
    if (!result) break;
    if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) {
      status.Update(ErrorOfResult(result.get()));
    }
    rows = RowsOfResult(result.get());
  }
  if (!status.ok()) return status;
  return rows;
}

absl::Status PostgresConnection::GiveUp(const std::string& reason) {
  given_up_ = true;
  return DatabaseAway(reason);
}

}  // namespace gridwend::server
