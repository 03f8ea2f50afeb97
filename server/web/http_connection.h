#pragma once

#include <httplib.h>

#include <cstdint>
#include <string>

#include "server/calls/clock.h"

namespace gridwend::server {

// One HTTP caller's socket, with or without TLS. cpp-httplib's own streams bound each read, but
// neither the size of a request's headers nor the time that they take in all.
class HttpConnection final : public httplib::Stream {
 public:
  // Takes over `socket`. `tls` may be null.
  HttpConnection(int socket, SSL_CTX* tls);
  HttpConnection(const HttpConnection&) = delete;
  HttpConnection& operator=(const HttpConnection&) = delete;
  ~HttpConnection() override;

  // From now on, reads fail beyond this many bytes or this much time.
  void Allow(int64_t bytes, Seconds time);
  // Whether the caller sends something, or hangs up, within that time.
  bool AwaitInput(Seconds time) const;

  bool is_readable() const override;
  // False once the caller has hung up.
  bool is_writable() const override;
  ssize_t read(char* bytes, size_t size) override;
  ssize_t write(const char* bytes, size_t size) override;
  void get_remote_ip_and_port(std::string& ip, int& port) const override;
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return socket_; }

 private:
  // Repeats a read or a write until it does something, or the deadline passes.
  template <typename Attempt>
  int Retry(Clock::time_point deadline, const Attempt& attempt);
  bool Await(int events, Clock::time_point deadline) const;
  void HideRangeHeader(char& next);

  const int socket_;
  BIO* bio_;
  int64_t bytes_allowed_ = 0;
  Clock::time_point read_deadline_;
  // The library reads headers a byte at a time.
  std::string input_;
  size_t input_taken_ = 0;
  size_t matched_ = 0;
};

}  // namespace gridwend::server
