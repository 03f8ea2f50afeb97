#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "server/catalog/map_store.h"

namespace gridwend::server {

struct Blob {
  std::string bytes;
};

// An integer, ASCII text, or bytes. The tables hold nothing else, and no nulls.
using SqlValue = std::variant<int64_t, std::string, Blob>;
using SqlRow = std::vector<SqlValue>;
using SqlRows = std::vector<SqlRow>;

// Each gives zero or nothing for a value of another type.
int64_t IntOf(const SqlValue& value);
const std::string& BytesOf(const SqlValue& value);

inline SqlValue SqlVersion(Version version) { return static_cast<int64_t>(version); }

// "$3, $4, $5" for 3 and 3.
std::string Placeholders(size_t first, size_t count);

// What SQLite and PostgreSQL spell differently.
struct SqlDialect {
  const char* integer;
  const char* blob;
  // The database's own clock, in milliseconds since 1970.
  const char* now;
  // It follows a SELECT.
  const char* for_update;
};

// A connection within a transaction. Errors have the codes that MapStore gives.
class SqlConnection {
 public:
  virtual ~SqlConnection() = default;

  virtual const SqlDialect& dialect() const = 0;
  // Runs one statement, whose parameters are written $1, $2 and so on.
  virtual absl::StatusOr<SqlRows> Query(const std::string& sql, const SqlRow& parameters) = 0;
  // Tells the other servers of a write, if the transaction commits.
  virtual absl::Status Announce(const std::string& /*name*/, Version /*version*/) {
    return absl::OkStatus();
  }

  absl::Status Run(const std::string& sql, const SqlRow& parameters = {}) {
    return Query(sql, parameters).status();
  }
};

using SqlWork = std::function<absl::Status(SqlConnection&)>;

// Keeps other servers from writing some maps, until it commits or is destroyed.
class SqlSession {
 public:
  virtual ~SqlSession() = default;

  // Only the rows of the locked maps are sure to hold still.
  virtual absl::Status Read(const SqlWork& work) = 0;
  // Durable and all or nothing. `work` may run on another thread, and again after a rollback.
  virtual absl::Status Commit(const SqlWork& work) = 0;
  // For a delete, after Commit has found the disk full: may use room that was set aside for it.
  virtual absl::Status CommitFromReserve(const SqlWork& /*work*/) {
    return absl::ResourceExhaustedError("the database's disk is full; nothing was written");
  }
};

// A database that has the store's tables. Any thread may call it.
class SqlDatabase {
 public:
  virtual ~SqlDatabase() = default;

  virtual bool shared() const = 0;
  // Runs `work` on one consistent state of the whole database.
  virtual absl::Status View(const SqlWork& work) = 0;
  virtual absl::StatusOr<std::unique_ptr<SqlSession>> Lock(std::span<const std::string> names) = 0;
  // Each is as in MapStore.
  virtual absl::Status Tidy() { return absl::OkStatus(); }
  virtual bool gone() const { return false; }
  virtual absl::StatusOr<StoreNews> AwaitNews(std::chrono::milliseconds /*patience*/) {
    return StoreNews{};
  }

  // Locks `names` and commits `work`.
  absl::Status Write(std::span<const std::string> names, const SqlWork& work);
};

}  // namespace gridwend::server
