#include "server/application.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <future>
#include <memory>
#include <mutex>
#include <thread>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "server/calls/backend.h"
#include "server/logging.h"
#include "server/net/acceptor.h"
#include "server/net/grpc_listener.h"
#include "server/security.h"
#include "server/store/open_store.h"
#include "server/web/http_listener.h"

namespace gridwend::server {
namespace {

constexpr std::chrono::milliseconds kDrainStep(10);

// Blocks the server's signals in this thread and those that it starts, so that Next can take them.
class Signals {
 public:
  Signals() {
    std::signal(SIGPIPE, SIG_IGN);
    // A write beyond the limit on a file's size then fails, as on a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    sigemptyset(&wanted_);
    for (const int signal : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&wanted_, signal);
    pthread_sigmask(SIG_BLOCK, &wanted_, nullptr);
  }

  // Negative if none comes in time. `patience` is under a second.
  int Next(std::chrono::nanoseconds patience) const {
    const timespec wait{.tv_sec = 0, .tv_nsec = patience.count()};
    return sigtimedwait(&wanted_, nullptr, &wait);
  }

 private:
  sigset_t wanted_{};
};

class Application {
 public:
  explicit Application(const Config& config) : config_(config), backend_(config.backend) {}

  absl::Status Run() {
    GRIDWEND_RETURN_IF_ERROR(CheckExposure(config_));
    GRIDWEND_RETURN_IF_ERROR(LoadTokens(config_, backend_.tokens()));
    // Listening comes first: a second server then fails before it touches the store.
    GRIDWEND_RETURN_IF_ERROR(Listen());
    loading_ = std::async(std::launch::async, [this] { return Load(); });
    absl::Status outcome = ServeUntilTold();
    Drain();
    return outcome;
  }

 private:
  absl::Status Listen() {
    RaiseOpenFileLimit();
    GRIDWEND_ASSIGN_OR_RETURN(const TlsIdentity tls, LoadTls(config_));
    GRIDWEND_ASSIGN_OR_RETURN(grpc_, GrpcListener::Start(backend_, {config_.listen, tls}));
    spdlog::info(absl::StrCat("gRPC on ", Address{config_.listen.host, grpc_->port()}.ToString(),
                              tls.enabled() ? " with TLS" : ""));
    if (const std::optional<Address>& address = config_.health_listen) {
      GRIDWEND_ASSIGN_OR_RETURN(
          health_, GrpcListener::Start(backend_, {.address = *address, .health_only = true}));
      spdlog::info("health checks on " + Address{address->host, health_->port()}.ToString());
    }
    if (const std::optional<Address>& address = config_.http) {
      GRIDWEND_ASSIGN_OR_RETURN(http_,
                                HttpListener::Start(backend_, {*address, tls, config_.http_hosts}));
      spdlog::info(absl::StrCat("viewer and metrics on ", tls.enabled() ? "https://" : "http://",
                                Address{address->host, http_->port()}.ToString()));
    }
    return absl::OkStatus();
  }

  void PublishHealth() {
    const std::scoped_lock lock(health_mutex_);
    for (GrpcListener* listener : {grpc_.get(), health_.get()}) {
      if (listener != nullptr) listener->SetServing(backend_.phase() == Phase::kServing);
    }
  }

  absl::Status CheckStillStarting() const {
    return backend_.phase() == Phase::kStarting ? absl::OkStatus() : absl::CancelledError();
  }

  absl::StatusOr<std::unique_ptr<MapStore>> AwaitStore() const {
    const Clock::time_point give_up = FromNow(config_.store_wait);
    const OpenOptions options{
        .interrupt = [this] { return leave_store_ ? StoppingError() : absl::OkStatus(); },
        .log = [](const std::string& line) { spdlog::info(line); }};
    for (int attempt = 0;; ++attempt) {
      absl::StatusOr<std::unique_ptr<MapStore>> store = OpenStore(config_.store, options);
      if (!absl::IsUnavailable(store.status()) || Clock::now() >= give_up) return store;
      if (attempt == 0)
        spdlog::warn(absl::StrCat("waiting for the store: ", store.status().message()));
      std::this_thread::sleep_for(std::chrono::milliseconds(250));
      GRIDWEND_RETURN_IF_ERROR(CheckStillStarting());
    }
  }

  absl::Status Load() {
    // The catalog's threads inherit it, so builds give way to queries.
    MakeThisThreadNicer(kSlowWorkNiceness);
    GRIDWEND_ASSIGN_OR_RETURN(std::unique_ptr<MapStore> store, AwaitStore());
    auto maps = std::make_unique<MapCatalog>(
        std::move(store),
        CatalogOptions{.max_bytes = config_.max_map_bytes,
                       .working_memory = &backend_.query_memory(),
                       .build_threads = config_.backend.quick_threads,
                       .heard_everyone = [this] { return backend_.HeardEveryone(); },
                       .log = Log});
    GRIDWEND_RETURN_IF_ERROR(maps->Load([this] { return CheckStillStarting(); }));
    const int64_t count = maps->Figures().maps;
    backend_.Serve(std::move(maps));
    PublishHealth();
    spdlog::info(absl::StrCat("serving ", count, count == 1 ? " map" : " maps", " from ",
                              DescribeStore(config_.store)));
    return absl::OkStatus();
  }

  // Waits a little and does the upkeep. True if a signal asks the server to stop.
  bool Tick(std::chrono::milliseconds patience) {
    const int signal = signals_.Next(patience);
    if (signal == SIGHUP) ReloadTokens();
    if (Clock::now() >= next_sweep_) {
      backend_.CancelStalledCalls();
      next_sweep_ = FromNow(Seconds(0.2));
    }
    return signal == SIGTERM || signal == SIGINT;
  }

  void ReloadTokens() {
    if (config_.token_file.empty()) return;
    const absl::Status loaded = LoadTokens(config_, backend_.tokens());
    backend_.CheckTokensAgain();
    loaded.ok()
        ? spdlog::info("read the token file again")
        : spdlog::error(absl::StrCat("no token was added, and those on no good line are removed: ",
                                     loaded.message()));
  }

  absl::Status ServeUntilTold() {
    while (!Tick(std::chrono::milliseconds(loading_.valid() ? 10 : 250))) {
      if (loading_.valid() && loading_.wait_for(Seconds(0)) == std::future_status::ready) {
        GRIDWEND_RETURN_IF_ERROR(loading_.get());
      }
      if (backend_.phase() == Phase::kServing && backend_.maps().StoreIsGone()) {
        backend_.Enter(Phase::kLeaving);
        PublishHealth();
      }
    }
    spdlog::info("stopping");
    return absl::OkStatus();
  }

  bool TickUntil(Clock::time_point end) {
    while (Clock::now() < end) {
      if (Tick(kDrainStep)) return true;
    }
    return false;
  }

  // A second signal cuts it short.
  void Drain() {
    const Clock::time_point delay_end =
        FromNow(backend_.phase() == Phase::kServing ? config_.drain_delay : Seconds(0));
    backend_.Enter(Phase::kLeaving);
    PublishHealth();
    if (loading_.valid()) {
      leave_store_ = true;
      loading_.wait();
      leave_store_ = false;
    }
    bool hurried = false;
    // A balancer may send a caller straight back, so it is asked to leave again.
    while (!hurried && Clock::now() < delay_end) {
      grpc_->SendCallersAway();
      hurried = TickUntil(std::min(delay_end, FromNow(Seconds(0.5))));
    }
    grpc_->StopAccepting();
    grpc_->SendCallersAway();
    // The calls that crossed the GOAWAY are still taken.
    hurried = hurried || TickUntil(FromNow(Seconds(0.05)));

    backend_.Enter(Phase::kStopping);
    const Clock::time_point grace_end = FromNow(config_.shutdown_grace);
    while (!hurried && backend_.working_calls() > 0 && Clock::now() < grace_end)
      hurried = Tick(kDrainStep);
    if (const int left = backend_.working_calls(); left > 0) {
      spdlog::warn(absl::StrCat("cancelling the calls still in flight: ", left));
    }

    leave_store_ = true;
  }

  const Config& config_;
  const Signals signals_;
  // Ends the waits for a database that does not answer. It must outlive the backend.
  std::atomic<bool> leave_store_{false};
  Backend backend_;
  std::mutex health_mutex_;
  std::unique_ptr<HttpListener> http_;
  std::unique_ptr<GrpcListener> health_;
  std::unique_ptr<GrpcListener> grpc_;
  std::future<absl::Status> loading_;
  Clock::time_point next_sweep_;
};

}  // namespace

absl::Status RunServer(const Config& config) { return Application(config).Run(); }

}  // namespace gridwend::server
