#include "server/web/http_connection.h"

#include <netdb.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"

namespace gridwend::server {

HttpConnection::HttpConnection(int socket, SSL_CTX* tls)
    : socket_(socket), bio_(BIO_new_socket(socket, BIO_CLOSE)) {
  BIO_socket_nbio(socket, 1);
  if (tls != nullptr) bio_ = BIO_push(BIO_new_ssl(tls, /*client=*/0), bio_);
}

HttpConnection::~HttpConnection() { BIO_free_all(bio_); }

void HttpConnection::Allow(int64_t bytes, Seconds time) {
  bytes_allowed_ = bytes;
  read_deadline_ = FromNow(time);
}

bool HttpConnection::Await(int events, Clock::time_point deadline) const {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  pollfd polled{.fd = socket_, .events = static_cast<int16_t>(events)};
  return poll(&polled, 1, static_cast<int>(std::max<int64_t>(left.count(), 0))) > 0;
}

bool HttpConnection::AwaitInput(Seconds time) const {
  return input_taken_ < input_.size() || BIO_pending(bio_) > 0 || Await(POLLIN, FromNow(time));
}

bool HttpConnection::is_readable() const { return AwaitInput(read_deadline_ - Clock::now()); }

bool HttpConnection::is_writable() const { return !Await(POLLRDHUP, Clock::now()); }

template <typename Attempt>
int HttpConnection::Retry(Clock::time_point deadline, const Attempt& attempt) {
  while (Clock::now() < deadline) {
    ERR_clear_error();
    if (const int done = attempt(); done > 0 || !BIO_should_retry(bio_)) return done;
    Await(BIO_should_read(bio_) ? POLLIN : POLLOUT, deadline);
  }
  return -1;
}

ssize_t HttpConnection::read(char* bytes, size_t size) {
  if (bytes_allowed_ == 0) return -1;
  if (input_taken_ == input_.size()) {
    std::array<char, 4096> buffer{};
    const int count =
        Retry(read_deadline_, [&] { return BIO_read(bio_, buffer.data(), buffer.size()); });
    if (count <= 0) return count;
    input_.assign(buffer.data(), count);
    input_taken_ = 0;
  }
  const size_t count = input_.copy(bytes, std::min<size_t>(size, bytes_allowed_), input_taken_);
  input_taken_ += count;
  bytes_allowed_ -= static_cast<int64_t>(count);
  if (size == 1) HideRangeHeader(*bytes);
  return static_cast<ssize_t>(count);
}

// The library would cut a reply into any number of ranges, and its pattern for a long list of them
// overflows the stack.
void HttpConnection::HideRangeHeader(char& next) {
  constexpr absl::string_view kHidden = "\nrange";
  const bool goes_on = absl::ascii_tolower(next) == kHidden[matched_];
  matched_ = goes_on ? matched_ + 1 : static_cast<size_t>(next == '\n');
  if (matched_ < kHidden.size()) return;
  next = '_';
  matched_ = 0;
}

ssize_t HttpConnection::write(const char* bytes, size_t size) {
  for (size_t sent = 0; sent < size;) {
    const int piece = static_cast<int>(std::min<size_t>(size - sent, 64 << 10));
    const int count =
        Retry(FromNow(Seconds(5)), [&] { return BIO_write(bio_, bytes + sent, piece); });
    if (count <= 0) return -1;
    sent += count;
  }
  return static_cast<ssize_t>(size);
}

void HttpConnection::get_remote_ip_and_port(std::string& ip, int& port) const {
  sockaddr_storage address{};
  socklen_t size = sizeof(address);
  auto* any = reinterpret_cast<sockaddr*>(&address);
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> service{};
  if (getpeername(socket_, any, &size) == 0)
    getnameinfo(any, size, host.data(), host.size(), service.data(), service.size(),
                NI_NUMERICHOST | NI_NUMERICSERV);
  ip = host.data();
  port = std::atoi(service.data());
}

}  // namespace gridwend::server
