#pragma once

#include <httplib.h>

#include <cstddef>
#include <memory>

#include "server/net/tls.h"

namespace gridwend::server {

// Each open connection holds a thread.
inline constexpr int kHttpThreads = 64;
inline constexpr size_t kMostBodyBytes = 4 << 20;

// cpp-httplib's server, with limits on its connections, and on the size and time of a request.
class BoundedServer final : public httplib::Server {
 public:
  explicit BoundedServer(const TlsIdentity& identity);

 private:
  bool process_and_close_socket(socket_t socket) override;

  std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> tls_{nullptr, SSL_CTX_free};
};

}  // namespace gridwend::server
