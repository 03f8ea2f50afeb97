#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "core/query/query_context.h"
#include "server/calls/backend_options.h"
#include "server/calls/worker_pool.h"
#include "server/catalog/budget.h"
#include "server/catalog/map_catalog.h"
#include "server/metrics/counters.h"
#include "server/net/tokens.h"

namespace gridwend::server {

class Call;

// The nice value that builds and slow queries add, so that quick queries get the CPU first.
inline constexpr int kSlowWorkNiceness = 5;

// A server's life, in order. Health is SERVING in kServing alone.
enum class Phase : uint8_t {
  kStarting,
  kServing,
  kLeaving,   // Calls are still taken, while load balancers notice.
  kStopping,  // New calls are refused, and those in flight finish.
};

// Work that may take more than a few milliseconds has threads and a queue of its own.
enum class Lane : uint8_t { kQuick, kSlow };

// All that calls share, however they arrived. Safe for any thread. It must outlive its calls.
class Backend {
 public:
  explicit Backend(const BackendOptions& options);
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  ~Backend();

  // Takes the loaded maps, and enters kServing. Call it once.
  void Serve(std::unique_ptr<MapCatalog> maps);
  // Enters a later phase, and tells the calls in flight.
  void Enter(Phase phase);
  Phase phase() const { return phase_; }

  // Cancels the calls that have stalled, as BackendOptions says. Call it now and then.
  void CancelStalledCalls();
  // Ends the calls whose token has been removed, or has lost the right that they need.
  void CheckTokensAgain();
  // As in CatalogOptions.
  bool HeardEveryone();
  // The calls in flight.
  int working_calls() const;

  bool has_maps() const { return has_maps_; }
  MapCatalog& maps() const { return *maps_; }
  const BackendOptions& options() const { return options_; }
  WorkerPool& pool(Lane lane) { return lane == Lane::kQuick ? quick_pool_ : slow_pool_; }
  core::ScratchPool& scratch() { return scratch_; }
  Tokens& tokens() { return tokens_; }
  Budget& buffers() { return buffers_; }
  Budget& query_memory() { return query_memory_; }
  Counters& counters() { return counters_; }

 private:
  friend class Call;

  absl::Status Admit(Call& call);
  void Forget(Call& call);
  std::vector<std::shared_ptr<Call>> LiveCalls() const;

  const BackendOptions options_;
  std::atomic<Phase> phase_{Phase::kStarting};
  Tokens tokens_;
  Budget buffers_;
  Budget query_memory_;
  Counters counters_;

  mutable std::mutex mutex_;

  absl::flat_hash_set<Call*> working_calls_;
  bool turned_calls_away_ = false;

  core::ScratchPool scratch_;
  WorkerPool quick_pool_;
  WorkerPool slow_pool_;
  std::atomic<bool> has_maps_{false};
  std::unique_ptr<MapCatalog> maps_;
};

}  // namespace gridwend::server
