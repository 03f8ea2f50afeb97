#pragma once

#include <poll.h>

#include <functional>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "server/net/address.h"

namespace gridwend::server {

// Accepts TCP connections on a thread of its own, until it is destroyed. gRPC 1.51's listener stops
// for good once the process runs out of file descriptors. This one turns connections away before
// that, and so leaves some for the store.
class Acceptor {
 public:
  // Takes over `connection`, a socket that does not block.
  using Handler = std::function<void(int listener, int connection)>;

  Acceptor() = default;
  Acceptor(const Acceptor&) = delete;
  Acceptor& operator=(const Acceptor&) = delete;
  ~Acceptor();

  // Listens on each address that the host stands for. FailedPrecondition gives the system's reason.
  absl::Status Listen(const Address& address);
  void Start(Handler handler);

  int port() const { return port_; }

 private:
  // Returns 0, or the errno.
  int ListenOn(SocketAddress address);
  void AcceptAll(const Handler& handler);

  std::vector<pollfd> listeners_;
  int port_ = 0;
  std::thread thread_;
};

// Lets the process open as many files and connections as its hard limit allows.
void RaiseOpenFileLimit();

}  // namespace gridwend::server
