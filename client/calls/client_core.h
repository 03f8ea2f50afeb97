#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>

#include "client/calls/path_streams.h"
#include "client/calls/seen_versions.h"
#include "client/transport/connection.h"
#include "client/transport/event_loop.h"
#include "gridwend/options.h"
#include "gridwend/pending.h"

namespace gridwend::internal {

// A call or a watch, across all of its attempts. Its methods run on the loop.
class Operation {
 public:
  virtual ~Operation() = default;

  virtual void Start() = 0;
  // Ends it with `status`, whether or not it has started.
  virtual void End(absl::Status status) = 0;
};

// What a Client's calls share.
class ClientCore {
 public:
  ClientCore(Target target, ClientOptions options);
  ClientCore(const ClientCore&) = delete;
  ClientCore& operator=(const ClientCore&) = delete;
  ~ClientCore();

  // For any thread.
  const ClientOptions& options() const { return options_; }
  SeenVersions& seen() { return seen_; }
  PathStreams& path_streams() { return path_streams_; }
  uint64_t NewId() { return ++ids_made_; }
  absl::Time DeadlineAfter(std::optional<absl::Duration> timeout) const;
  // `chosen`, or else one that no other write of any client has.
  std::string RequestId(const std::string& chosen);
  // What it returns is safe to call on any thread, also after this is gone.
  std::function<void()> CancellerOf(uint64_t id);
  const std::shared_ptr<EventLoop>& loop() const { return loop_; }
  void Submit(uint64_t id, std::shared_ptr<Operation> operation);

  // For the loop only.
  Connection& connection() { return connection_; }
  bool closing() const { return closing_; }
  // Keeps the operation, so that it can be cancelled, until Forget.
  void Adopt(uint64_t id, const std::shared_ptr<Operation>& operation);
  void Forget(uint64_t id) { operations_.erase(id); }

 private:
  void Cancel(uint64_t id);
  void Close();

  const ClientOptions options_;
  const std::string request_id_prefix_;
  std::atomic<uint64_t> ids_made_ = 0;
  SeenVersions seen_;
  const std::shared_ptr<EventLoop> loop_;
  Connection connection_;
  PathStreams path_streams_;
  std::unordered_map<uint64_t, std::shared_ptr<Operation>> operations_;
  bool closing_ = false;
};

inline absl::Status ClientClosed() { return absl::CancelledError("the client was destroyed"); }

// The side of a Pending<T> that the library holds.
template <typename T>
class Promise {
 public:
  explicit Promise(ClientCore& core)
      : id_(core.NewId()), state_(std::make_shared<CallResult<T>>(core.CancellerOf(id_))) {}

  uint64_t id() const { return id_; }
  Pending<T> pending() const { return Pending<T>(state_); }

  void operator()(absl::StatusOr<T> result) const {
    state_->result = std::move(result);
    state_->MarkReady();
  }

 private:
  uint64_t id_;
  std::shared_ptr<CallResult<T>> state_;
};

}  // namespace gridwend::internal
