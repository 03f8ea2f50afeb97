#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "core/base/interrupt.h"
#include "server/store/sql.h"

struct pg_conn;

namespace gridwend::server {

// An expression for the store's own channel, on which writes are announced as "NAME VERSION".
inline constexpr const char* kNewsChannel = "'gridwend_' || 'gridwend_format'::regclass::oid";

bool IsPostgresUri(const std::string& location);
// The URI with only its user, hosts, ports and database. InvalidArgument, which never repeats the
// URI, if libpq cannot read it or would take part of a password for something else.
absl::StatusOr<std::string> DescribePostgresUri(const std::string& uri);

// The sslmode to use where `uri` and libpq's variables choose none. By its own default libpq would
// drop TLS in silence, so beyond this machine it is "require". Otherwise it is empty.
std::string DefaultSslMode(const std::string& uri);

// For one thread at a time. No call waits for the database without end.
class PostgresConnection : public SqlConnection {
 public:
  static constexpr std::chrono::milliseconds kStatementPatience{30'000};
  // For statements that take no lock and do next to no work, so that silence is an outage.
  static constexpr std::chrono::milliseconds kPromptPatience{4'000};

  // `uri` must have passed DescribePostgresUri. `interrupt` is as in OpenOptions.
  static absl::StatusOr<std::unique_ptr<PostgresConnection>> Open(
      const std::string& uri, const core::Interrupt& interrupt = {});

  explicit PostgresConnection(pg_conn* handle) : handle_(handle) {}
  PostgresConnection(const PostgresConnection&) = delete;
  PostgresConnection& operator=(const PostgresConnection&) = delete;
  ~PostgresConnection() override;

  const SqlDialect& dialect() const override;
  absl::StatusOr<SqlRows> Query(const std::string& sql, const SqlRow& parameters) override;
  absl::Status Announce(const std::string& name, Version version) override;

  // Runs statements without parameters, in one round trip.
  absl::Status RunScript(const std::string& script,
                         std::chrono::milliseconds patience = kStatementPatience);
  // The same, and returns the last one's rows, whose columns must be text.
  absl::StatusOr<SqlRows> QueryScript(const std::string& script,
                                      std::chrono::milliseconds patience = kStatementPatience);
  // Waits up to `patience` for notifications, and returns their payloads.
  absl::StatusOr<std::vector<std::string>> AwaitNotifications(std::chrono::milliseconds patience);

  // Whether it is of no more use. A statement that failed so may yet have taken effect.
  bool lost() const;

 private:
  using Deadline = std::chrono::steady_clock::time_point;

  // Whether any of the poll events came before the deadline or the interrupt.
  bool AwaitSocket(int events, Deadline deadline) const;
  absl::Status AwaitResult(Deadline deadline);
  absl::StatusOr<SqlRows> Collect(std::chrono::milliseconds patience);
  absl::Status GiveUp(const std::string& reason);

  pg_conn* const handle_;
  core::Interrupt interrupt_;
  bool given_up_ = false;
};

}  // namespace gridwend::server
