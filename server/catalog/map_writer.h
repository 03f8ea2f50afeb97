#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/catalog/edit_batch.h"
#include "server/catalog/transaction.h"

namespace gridwend::server {

// Admits, queues and runs the writes of a catalog. MapCatalog has their contracts.
class MapWriter {
 public:
  MapWriter(CatalogState& state, StoreSync& sync);

  void Upload(UploadRequest request, Done<WriteResult> done);
  void Clone(CloneRequest request, Done<WriteResult> done);
  void Edit(EditRequest request, Done<WriteResult> done);
  void SetRules(const SetRulesRequest& request, Done<WriteResult> done);
  void Delete(const DeleteRequest& request, Done<WriteResult> done);
  // An expiry first asks the store's lease, which is quick. Only for a map that seems unused on all
  // servers does it wait for the locks of a delete, and then it asks again.
  enum class ExpiryStep : uint8_t { kAsk, kDelete };
  // Deletes the map if no server has used it for its ttl.
  void Expire(const std::string& name, ExpiryStep step = ExpiryStep::kAsk);

  int64_t queued() const { return writes_.taken + builds_.taken; }

 private:
  struct Places {
    const char* what;
    int limit;
    std::atomic<int> taken{0};
  };
  // What a write other than an edit has in common with the rest.
  struct Write {
    std::string name;
    std::string source;
    Cause kind;
    WriteTerms options;
    RequestKey key;
    Done<WriteResult> done;
    Lifetime lifetime;
  };
  using Action = std::function<absl::StatusOr<WriteResult>(Transaction&, const RequestKey&)>;
  using Batch = std::vector<QueuedEdit>;

  // Takes a place in a queue, and makes `done` give it back; or completes `done` with an error.
  bool Admit(const std::string& name, const WriteTerms& write, const absl::Status& valid,
             Places& places, Done<WriteResult>& done);
  // Checks it, and rounds its ttl up to the stores' milliseconds.
  absl::Status SettleLifetime(Lifetime& lifetime) const;
  template <typename Request>
  RequestKey KeyFor(const Request& request);
  template <typename Request>
  Write Describe(const Request& request, Cause kind, Done<WriteResult> done);
  // Runs `attempt`, and once more if a shared store's connection failed under it.
  template <typename Try>
  auto Persist(Try attempt);

  // Queues a job that runs `action`, unless the write is a repeat or fails its condition.
  void Submit(JobLane lane, Write write, Action action);
  // The same for a `build` that holds no lock, and goes on to Submit the write.
  void SubmitBuild(JobLane lane, Write write, std::function<void(Write)> build);
  absl::StatusOr<WriteResult> Attempt(const Write& write, const Action& action);
  absl::StatusOr<core::Snapshot> Build(
      const WriteTerms& write, std::function<void(double)> progress,
      const std::function<absl::StatusOr<core::Snapshot>(core::BuildControl)>& work);
  void BuildRules(const SetRulesRequest& request, Write write);
  void RunEdits(std::span<const QueuedEdit> edits);
  absl::Status ExpireIfIdle(const std::string& name, ExpiryStep step);

  CatalogState& state_;
  StoreSync& sync_;
  Places writes_;
  Places builds_;
  // For the request ids that this writer makes up.
  std::atomic<uint64_t> ids_made_{0};
  std::mutex mutex_;
  // For each map, the queued edits that another may still join.
  std::map<std::string, std::shared_ptr<Batch>> open_batches_;
};

}  // namespace gridwend::server
