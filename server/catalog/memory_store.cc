#include "server/catalog/memory_store.h"

namespace gridwend::server {

class MemoryStore::Writer : public StoreWriter {
 public:
  explicit Writer(MemoryStore& store) : store_(store) {}

  absl::StatusOr<std::optional<StoredMap>> Read(const std::string& name,
                                                const Known& known) override {
    return store_.Read(name, known);
  }

  absl::StatusOr<Receipts> FindReceipts(const std::string& name,
                                        std::span<const std::string> request_ids) override {
    Receipts found;
    const std::scoped_lock lock(store_.mutex_);
    for (const std::string& id : request_ids) {
      const auto receipt = store_.receipts_.find({name, id});
      if (receipt != store_.receipts_.end()) found[id] = receipt->second;
    }
    return found;
  }

  absl::StatusOr<MapHead> Put(const NewMap& map, const core::World& /*world*/,
                              const Rules& /*rules*/) override {
    return Clone(map);
  }

  absl::StatusOr<MapHead> Clone(const NewMap& map) override {
    store_.Remember(map.name, map.kind, map.min_version, map.request);
    return MapHead{.name = map.name, .version = map.min_version};
  }

  absl::Status Append(const std::string& name, std::span<const LoggedChange> changes) override {
    for (const auto& [change, request] : changes)
      store_.Remember(name, change->kind, change->version, request);
    return absl::OkStatus();
  }

  absl::Status Delete(const std::string& name, Version version,
                      const RequestKey& request) override {
    store_.Remember(name, Cause::kDeleted, version, request);
    return absl::OkStatus();
  }

 private:
  MemoryStore& store_;
};

absl::StatusOr<std::unique_ptr<StoreWriter>> MemoryStore::Lock(std::vector<std::string> /*names*/) {
  return std::make_unique<Writer>(*this);
}

absl::Status MemoryStore::Tidy() {
  const auto now = std::chrono::steady_clock::now();
  const std::scoped_lock lock(mutex_);
  for (Queue* queue : {&of_edits_, &of_others_}) {
    while (!queue->empty() && queue->front().first < now) ForgetOldest(*queue);
  }
  return absl::OkStatus();
}

void MemoryStore::Remember(const std::string& name, Cause kind, Version version,
                           const RequestKey& request) {
  constexpr size_t kMostInAQueue = 200'000;
  constexpr ReceiptLifetimes kLifetimes;
  if (request.id.empty()) return;
  const bool is_edit = kind == Cause::kEdited;
  const auto end =
      std::chrono::steady_clock::now() + (is_edit ? kLifetimes.edit : kLifetimes.other);
  Queue& queue = is_edit ? of_edits_ : of_others_;
  const std::scoped_lock lock(mutex_);
  const auto [receipt, added] =
      receipts_.try_emplace({name, request.id}, Receipt{version, request.digest});
  if (added) queue.emplace_back(end, receipt);
  if (queue.size() > kMostInAQueue) ForgetOldest(queue);
}

void MemoryStore::ForgetOldest(Queue& queue) {
  receipts_.erase(queue.front().second);
  queue.pop_front();
}

}  // namespace gridwend::server
