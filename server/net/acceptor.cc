#include "server/net/acceptor.h"

#include <netinet/tcp.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/base/status_macros.h"
#include "server/calls/clock.h"

namespace gridwend::server {
namespace {

constexpr rlim_t kDescriptorsKeptFree = 64;

void SetSocketOption(int socket, int level, int name, int value) {
  setsockopt(socket, level, name, &value, sizeof(value));
}

// A new descriptor is the lowest that is free, so a high one means that few are left.
bool IsAmongTheLast(int descriptor) {
  rlimit open_files{};
  getrlimit(RLIMIT_NOFILE, &open_files);
  return static_cast<rlim_t>(descriptor) + kDescriptorsKeptFree >= open_files.rlim_cur;
}

}  // namespace

Acceptor::~Acceptor() {
  for (const pollfd& listener : listeners_) shutdown(listener.fd, SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
  for (const pollfd& listener : listeners_) close(listener.fd);
}

absl::Status Acceptor::Listen(const Address& address) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::vector<SocketAddress> candidates, address.Resolve());
  port_ = address.port;
  int error = 0;
  for (const SocketAddress& candidate : candidates) {
    error = ListenOn(candidate);
    // A name such as localhost may also stand for an IPv6 address that this machine lacks.
    if (error != 0 && error != EADDRNOTAVAIL && error != EAFNOSUPPORT) {
      return address.CannotListenError(std::generic_category().message(error));
    }
  }
  return listeners_.empty() ? address.CannotListenError(std::generic_category().message(error))
                            : absl::OkStatus();
}

int Acceptor::ListenOn(SocketAddress address) {
  const bool is_v6 = address.any.sa_family == AF_INET6;
  in_port_t& port = is_v6 ? address.v6.sin6_port : address.v4.sin_port;
  port = htons(port_);
  const int listener = socket(address.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (listener < 0) return errno;
  SetSocketOption(listener, SOL_SOCKET, SO_REUSEADDR, 1);
  if (is_v6) SetSocketOption(listener, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  socklen_t size = is_v6 ? sizeof(address.v6) : sizeof(address.v4);
  if (bind(listener, &address.any, size) != 0 || listen(listener, SOMAXCONN) != 0 ||
      getsockname(listener, &address.any, &size) != 0) {
    const int error = errno;
    close(listener);
    return error;
  }
  port_ = ntohs(port);
  listeners_.push_back({.fd = listener, .events = POLLIN});
  return 0;
}

void Acceptor::Start(Handler handler) {
  thread_ = std::thread([this, handler = std::move(handler)] { AcceptAll(handler); });
}

void Acceptor::AcceptAll(const Handler& handler) {
  std::vector<pollfd> listeners = listeners_;
  Clock::time_point next_warning;
  while (true) {
    if (poll(listeners.data(), listeners.size(), -1) < 0) continue;
    for (const pollfd& listener : listeners) {
      if ((listener.revents & POLLHUP) != 0) return;
      const int connection = accept4(listener.fd, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
      if (connection < 0) {
        // The connection still waits, so polling again at once would spin.
        if (errno != EAGAIN) std::this_thread::sleep_for(std::chrono::milliseconds(10));
      } else if (!IsAmongTheLast(connection)) {
        SetSocketOption(connection, IPPROTO_TCP, TCP_NODELAY, 1);
        handler(listener.fd, connection);
      } else {
        close(connection);
        if (Clock::now() < next_warning) continue;
        next_warning = FromNow(std::chrono::minutes(1));
        spdlog::warn("turning connections away: the process is near its limit on open files");
      }
    }
  }
}

void RaiseOpenFileLimit() {
  rlimit open_files{};
  if (getrlimit(RLIMIT_NOFILE, &open_files) != 0) return;
  open_files.rlim_cur = open_files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &open_files);
}

}  // namespace gridwend::server
