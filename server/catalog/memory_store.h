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
  bool shared() const override { return false; }
  absl::StatusOr<std::vector<MapHead>> ListHeads() override { return std::vector<MapHead>(); }
  absl::StatusOr<std::optional<StoredMap>> Read(const std::string& /*name*/,
                                                const Known& /*known*/) override {
    return std::nullopt;
  }
  absl::StatusOr<std::unique_ptr<StoreWriter>> Lock(std::vector<std::string> names) override;
  absl::StatusOr<Version> RetiredVersion() override { return Version{0}; }
  absl::Status ReserveVersions(Version /*version*/) override { return absl::OkStatus(); }
  absl::Status Tidy() override;

 private:
  class Writer;
  // By map name and request id.
  using ReceiptTable = std::map<std::pair<std::string, std::string>, Receipt>;

  void Remember(const std::string& name, Version version, const RequestKey& request);
  void ForgetOldest();

  std::mutex mutex_;
  ReceiptTable receipts_;
  std::deque<std::pair<std::chrono::steady_clock::time_point, ReceiptTable::iterator>> by_age_;
};

}  // namespace gridwend::server
