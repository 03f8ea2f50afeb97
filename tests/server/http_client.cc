#include "tests/server/http_client.h"

#include <httplib.h>

#include <array>
#include <csignal>

#include "server/net/address.h"

namespace gridwend::server {
namespace {

HttpResult Exchange(const HttpClient& from, httplib::Request request, const HttpHeaders& headers) {
  std::signal(SIGPIPE, SIG_IGN);
  const Credentials& credentials = from.credentials;
  httplib::Client client((credentials.authority.empty() ? "http://" : "https://") + from.address,
                         credentials.certificate, credentials.key);
  client.set_ca_cert_path(credentials.authority);
  client.set_read_timeout(absl::ToChronoSeconds(harness::kPatience));
  request.headers.insert(headers.begin(), headers.end());
  if (!credentials.token.empty())
    request.set_header("Authorization", "Bearer " + credentials.token);
  const httplib::Result result = client.send(request);
  if (!result) return {};
  return {result->status, result->body, {result->headers.begin(), result->headers.end()}};
}

httplib::Request RpcRequest(const std::string& method, const std::string& json) {
  httplib::Request request;
  request.method = "POST";
  request.path = "/v1/rpc/" + method;
  request.body = json;
  return request;
}

}  // namespace

HttpResult HttpClient::Get(const std::string& path, const HttpHeaders& headers) const {
  httplib::Request request;
  request.method = "GET";
  request.path = path;
  return Exchange(*this, request, headers);
}

HttpResult HttpClient::Rpc(const std::string& method, const std::string& json,
                           HttpHeaders headers) const {
  headers.try_emplace("Content-Type", "application/json");
  return Exchange(*this, RpcRequest(method, json), headers);
}

void HttpClient::Follow(const std::string& method, const std::string& json,
                        const std::function<bool(const std::string&)>& go_on) const {
  std::string body;
  httplib::Request request = RpcRequest(method, json);
  request.content_receiver = [&](const char* data, size_t size, uint64_t, uint64_t) {
    return go_on(body.append(data, size));
  };
  Exchange(*this, request, {{"Content-Type", "application/json"}});
}

std::string HttpClient::SendRaw(const std::string& first, const std::string& second) const {
  sockaddr_in server{.sin_family = AF_INET};
  server.sin_port = htons(Address::Parse(address)->port);
  server.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  const int connection = socket(AF_INET, SOCK_STREAM, 0);
  std::string received;
  const auto receive = [&] {
    std::array<char, 4096> buffer{};
    const ssize_t size = recv(connection, buffer.data(), buffer.size(), 0);
    received.append(buffer.data(), std::max<ssize_t>(size, 0));
    return size > 0;
  };
  if (connect(connection, reinterpret_cast<sockaddr*>(&server), sizeof(server)) == 0) {
    send(connection, first.data(), first.size(), MSG_NOSIGNAL);
    receive();
    send(connection, second.data(), second.size(), MSG_NOSIGNAL);
    while (receive()) continue;
  }
  close(connection);
  return received;
}

}  // namespace gridwend::server
