#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "server/catalog/map_store.h"

namespace gridwend::server {

// Keeps no map: it only remembers request ids, and takes each new map's version as proposed.
class MemoryStore : public MapStore {
 public:
  // New maps start above `retired`.
  explicit MemoryStore(Version retired = 0) : retired_(retired) {}

  bool shared() const override { return false; }
  absl::StatusOr<std::vector<MapHead>> ListHeads() override { return std::vector<MapHead>(); }
  absl::StatusOr<std::optional<StoredMap>> Read(const std::string& /*name*/,
                                                const Known& /*known*/) override {
    return std::nullopt;
  }
  absl::StatusOr<std::unique_ptr<StoreWriter>> Lock(std::vector<std::string> names) override;
  absl::StatusOr<Version> RetiredVersion() override { return retired_; }
  absl::Status ReserveVersions(Version /*version*/) override { return absl::OkStatus(); }
  absl::Status Tidy() override;

 private:
  class Writer;
  // By map name and request id.
  using ReceiptTable = std::map<std::pair<std::string, std::string>, Receipt>;

  // The receipts that last equally long, each with its end.
  using Queue =
      std::deque<std::pair<std::chrono::steady_clock::time_point, ReceiptTable::iterator>>;

  void Remember(const std::string& name, Cause kind, Version version, const RequestKey& request);
  void ForgetOldest(Queue& queue);

  const Version retired_;
  std::mutex mutex_;
  ReceiptTable receipts_;
  Queue of_edits_;
  Queue of_others_;
};

}  // namespace gridwend::server
