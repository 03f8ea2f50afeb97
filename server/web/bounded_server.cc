#include "server/web/bounded_server.h"

#include <atomic>
#include <functional>
#include <system_error>
#include <thread>
#include <utility>

#include "server/web/http_connection.h"

namespace gridwend::server {
namespace {

constexpr int64_t kMostHeaderBytes = 32 << 10;
constexpr Seconds kHeaderTime{3};
constexpr Seconds kBodyTime{30};
constexpr Seconds kIdleTime{1};

// cpp-httplib's own pool starts all its threads at once, and queues connections without limit. This
// one gives each connection a thread, and stops accepting at the limit.
class ConnectionPool : public httplib::TaskQueue {
 public:
  // It is void or bool, by the library's version.
  using Queued = decltype(std::declval<httplib::TaskQueue>().enqueue({}));

  Queued enqueue(std::function<void()> serve) override {
    AwaitFewerThan(kHttpThreads);
    ++*connections_;
    const auto serve_and_leave = [connections = connections_, serve = std::move(serve)] {
      serve();
      --*connections;
      connections->notify_all();
    };
    try {
      std::thread(serve_and_leave).detach();
    } catch (const std::system_error&) {
      serve_and_leave();
    }
    return static_cast<Queued>(true);
  }

  void shutdown() override { AwaitFewerThan(1); }

 private:
  void AwaitFewerThan(int limit) const {
    for (int open = 0; (open = *connections_) >= limit;) connections_->wait(open);
  }

  const std::shared_ptr<std::atomic<int>> connections_ = std::make_shared<std::atomic<int>>(0);
};

}  // namespace

BoundedServer::BoundedServer(const TlsIdentity& identity) {
  new_task_queue = [] { return new ConnectionPool; };
  // The default adds SO_REUSEPORT, with which a second server would silently share the port.
  set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  });
  set_tcp_nodelay(true).set_keep_alive_max_count(1000).set_keep_alive_timeout(
      static_cast<time_t>(kIdleTime.count()));
  if (!identity.enabled()) return;
  tls_.reset(SSL_CTX_new(TLS_server_method()));
  // The identity has been validated. Without it, no handshake succeeds.
  identity.ApplyTo(*tls_).IgnoreError();
}

bool BoundedServer::process_and_close_socket(socket_t socket) {
  HttpConnection connection(socket, tls_.get());
  const auto after_headers = [&](httplib::Request&) {
    connection.Allow(2 * kMostBodyBytes, kBodyTime);
  };
  bool served = true;
  for (bool closed = false;
       served && !closed && svr_sock_ != INVALID_SOCKET && connection.AwaitInput(kIdleTime);) {
    connection.Allow(kMostHeaderBytes, kHeaderTime);
    served = process_request(connection, /*close_connection=*/false, closed, after_headers);
  }
  return served;
}

}  // namespace gridwend::server
