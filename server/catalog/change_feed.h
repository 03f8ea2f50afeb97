#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "server/catalog/map_catalog.h"

namespace gridwend::server {

// What all the feeds of a catalog have in common. A watch may outlive the catalog.
struct FeedCommons {
  int max_changes = 0;
  int64_t max_bytes = 0;
  std::atomic<int64_t> bytes{0};
  std::atomic<int64_t> waiting{0};
  std::atomic<bool> ended{false};
};

// The recent changes under one name, until the map is deleted, and the watches that wait for more.
class ChangeFeed : public std::enable_shared_from_this<ChangeFeed> {
 public:
  ChangeFeed(std::string name, Version version, std::shared_ptr<FeedCommons> commons);
  ChangeFeed(const ChangeFeed&) = delete;
  ChangeFeed& operator=(const ChangeFeed&) = delete;
  ~ChangeFeed();

  void Append(const Revisions& changes);
  // Completes the watches that have something to hear.
  void Wake();
  // `published` is the map's version, which the feed may be about to get.
  std::unique_ptr<MapWatch> Watch(std::optional<Version> after, Version published);
  bool watched() const { return readers_ > 0; }

 private:
  class Reader;

  void DropOldest();
  // Empty while there is nothing new.
  Revisions ChangesAfter(Version cursor) const;

  const std::string name_;
  const std::shared_ptr<FeedCommons> commons_;
  std::atomic<int64_t> readers_{0};
  std::mutex mutex_;
  Version latest_;
  // How often the versions have gone back.
  int64_t rewinds_ = 0;
  std::deque<std::shared_ptr<const Revision>> history_;
  int64_t bytes_ = 0;
  std::set<Reader*> waiting_;
};

}  // namespace gridwend::server
