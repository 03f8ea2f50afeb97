#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "server/catalog/map_catalog.h"
#include "server/catalog/map_table.h"

namespace gridwend::server {

// The reads that wait for a version. A wait is confirmed once the table is known to have been
// level with the store since it began: only then can a map be missing, or a seen version ignored.
class VersionWaits {
 public:
  // Later waits have higher tickets.
  using Ticket = uint64_t;

  struct Wait {
    VersionBounds bounds;
    Clock::time_point deadline;
    bool confirmed = false;
    Done<PinnedMap> done;
  };

  VersionWaits(MapTable& table, int limit) : table_(table), limit_(limit) {}

  // Empty if the wait completed at once.
  std::optional<Ticket> Add(const std::string& name, Wait wait);
  // Does not use the table, so it may be called when that is gone.
  void Cancel(const std::string& name, Ticket ticket);

  Ticket NextTicket();
  // Confirms the waits before `ticket`, and completes those that the table now answers.
  void Review(const std::string& name, Ticket ticket = 0);
  // With `store_away`, also fails the waits that are not confirmed.
  void ExpireOverdue(bool store_away);
  // Completes all present and future waits with Unavailable.
  void End();

  std::vector<std::string> UnconfirmedNames();
  int64_t size();

 private:
  using Key = std::pair<std::string, Ticket>;
  // Empty while the wait goes on.
  using Outcome = std::optional<absl::StatusOr<PinnedMap>>;

  Outcome Answer(const std::string& name, const Wait& wait);
  // Completes each wait for `name`, or for any if that is null, that `judge` gives an outcome.
  void Settle(const std::string* name, const std::function<Outcome(const Key&, Wait&)>& judge);

  MapTable& table_;
  const int limit_;
  std::mutex mutex_;
  std::map<Key, Wait> waits_;
  Ticket next_ticket_ = 1;
  bool ended_ = false;
};

}  // namespace gridwend::server
