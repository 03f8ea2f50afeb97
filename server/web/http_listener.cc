#include "server/web/http_listener.h"

#include <httplib.h>

#include <atomic>
#include <memory>
#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "server/metrics/metrics.h"
#include "server/web/bounded_server.h"
#include "server/web/http_rpc.h"
#include "server/web/site_guard.h"
#include "server/web/viewer/assets.h"

namespace gridwend::server {
namespace {

using httplib::Request;
using httplib::Response;
using Handled = httplib::Server::HandlerResponse;

// The viewer runs only its own files, talks only to its own server, cannot be framed, and cannot
// turn a string into markup.
constexpr char kViewerPolicy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

// Calls may take only some of the threads, so that they keep no health check out.
constexpr int kMostHttpCalls = 48;
static_assert(kMostHttpCalls < kHttpThreads);
constexpr Seconds kUsualHttpTimeout{60};
constexpr Seconds kLongestHttpTimeout{3600};
constexpr absl::string_view kRpcPrefix = "/v1/rpc/";

void Refuse(const absl::Status& error, Response& response) {
  response.status = HttpStatusOf(error);
  response.set_content(ErrorJson(error), "application/json");
  if (absl::IsUnauthenticated(error)) response.set_header("WWW-Authenticate", "Bearer");
}

// The library would compress a reply at brotli's slowest.
void IgnoreEncodings(const Request& request) {
  const_cast<Request&>(request).headers.erase("Accept-Encoding");
}

// A refused request's body is unread, and on a kept connection it would pass for the next request,
// with headers of the sender's choosing. Only a failing content provider makes the library close.
Handled CloseAfterError(const Request& request, Response& response) {
  IgnoreEncodings(request);
  std::string body = std::exchange(response.body, {});
  if (body.empty()) body = ErrorJson(Invalid("the HTTP request is malformed"));
  response.headers.erase("Content-Type");
  response.set_header("Connection", "close");
  response.set_content_provider(body.size(), "application/json",
                                [body](size_t, size_t, httplib::DataSink& sink) {
                                  sink.write(body.data(), body.size());
                                  return false;
                                });
  return Handled::Handled;
}

const Method* RpcOf(const Request& request) {
  absl::string_view name = request.path;
  const bool is_rpc = request.method == "POST" && absl::ConsumePrefix(&name, kRpcPrefix);
  return is_rpc ? HttpRpc::Find(std::string{name}) : nullptr;
}

absl::Status CheckBodyHeaders(const Request& request) {
  // No form, and no request that a browser sends to another site unasked, has this type.
  if (!absl::StartsWithIgnoreCase(request.get_header_value("Content-Type"), "application/json")) {
    return Invalid("Content-Type must be application/json");
  }
  if (request.has_header("Content-Encoding")) {
    return Invalid("the body must not be compressed");
  }
  return absl::OkStatus();
}

bool HasBody(const Request& request) {
  return request.has_header("Transfer-Encoding") ||
         (request.has_header("Content-Length") &&
          request.get_header_value("Content-Length") != "0");
}

// The lease also stands for the copies that turning JSON into a request makes.
absl::StatusOr<std::string> ReadBody(const Request& request, const httplib::ContentReader& read,
                                     Budget::Lease& lease) {
  std::string body;
  absl::Status room;
  if (!HasBody(request) || read([&](const char* data, size_t size) {
        room = lease.GrowTo(4 * static_cast<int64_t>(body.size() + size));
        return room.ok() && body.append(data, size).size() <= kMostBodyBytes;
      })) {
    return body;
  }
  GRIDWEND_RETURN_IF_ERROR(room);
  return Invalid("the body is cut short, or has over ", kMostBodyBytes, " bytes");
}

absl::StatusOr<Clock::time_point> DeadlineFor(const Request& request, const Method& method) {
  if (!request.has_param("timeout")) {
    return method.name == "WatchMap" ? kNever : FromNow(kUsualHttpTimeout);
  }
  double seconds = 0;
  if (absl::SimpleAtod(request.get_param_value("timeout"), &seconds) && seconds > 0 &&
      seconds <= kLongestHttpTimeout.count()) {
    return FromNow(Seconds(seconds));
  }
  return Invalid("timeout is ", Quoted(request.get_param_value("timeout")),
                 "; it must be a number of seconds above 0, and at most ",
                 kLongestHttpTimeout.count());
}

// Sends what comes in the next second. False closes the connection, which is also how a binary
// reply shows a late error.
bool SendMore(HttpRpc& rpc, httplib::DataSink& sink) {
  std::optional<std::string> text = rpc.Next(FromNow(Seconds(1)));
  const std::optional<absl::Status>& outcome = rpc.call().outcome();
  if (outcome && !outcome->ok()) {
    if (rpc.is_binary()) return false;
    text = ErrorJson(*outcome);
  }
  if (text ? !sink.write(text->data(), text->size()) : !sink.is_writable()) return false;
  if (outcome) sink.done();
  return true;
}

class HttpServer final : public HttpListener {
 public:
  HttpServer(Backend& backend, const HttpOptions& options)
      : backend_(backend),
        guard_(options.host_names, options.tls.NameMatcher()),
        server_(options.tls) {
    Configure();
    Listen(options.address);
  }

  ~HttpServer() override {
    stopping_ = true;
    server_.stop();
    if (thread_.joinable()) thread_.join();
  }

  int port() const override { return port_; }

 private:
  void Configure() {
    server_.set_default_headers(
        {{"X-Content-Type-Options", "nosniff"}, {"Cross-Origin-Resource-Policy", "same-origin"}});
    server_.set_error_handler(httplib::Server::HandlerWithResponse(CloseAfterError));
    server_.set_pre_routing_handler(
        [this](const Request& request, Response& response) { return Screen(request, response); });
    server_.Post("/v1/rpc/[A-Za-z]+", [this](const Request& request, Response& response,
                                             const httplib::ContentReader& read) {
      if (const absl::Status served = ServeRpc(request, read, response); !served.ok()) {
        Refuse(served, response);
      }
    });
  }

  void Listen(const Address& address) {
    if (address.port == 0) {
      port_ = std::max(server_.bind_to_any_port(address.host), 0);
    } else if (server_.bind_to_port(address.host, address.port)) {
      port_ = address.port;
    }
    if (port_ == 0) return;
    thread_ = std::thread([this] {
      server_.listen_after_bind();
      stopping_ = true;
    });
    // A server that is not yet running ignores stop().
    while (!server_.is_running() && !stopping_) std::this_thread::yield();
  }

  // Sees every request before its body is read, and answers all but the RPCs that it lets through.
  Handled Screen(const Request& request, Response& response) {
    IgnoreEncodings(request);
    const Method* method = RpcOf(request);
    const absl::Status status =
        method != nullptr ? CheckRpc(request, *method) : ServePage(request, response);
    if (!status.ok()) Refuse(status, response);
    return method != nullptr && status.ok() ? Handled::Unhandled : Handled::Handled;
  }

  absl::Status Guard(const Request& request, Access access) {
    const std::string host = request.get_header_value("Host");
    absl::Status site = guard_.CheckHost(host);
    if (access != Access::kOpen) {
      site.Update(SiteGuard::CheckOrigin(
          {host, request.get_header_value("Origin"), request.get_header_value("Sec-Fetch-Site")}));
    }
    if (site.ok())
      return Authorize(backend_, BearerOf(request.get_header_value("Authorization")), access);
    backend_.counters().Count(Refusal::kSite);
    return site;
  }

  absl::Status CheckRpc(const Request& request, const Method& method) {
    GRIDWEND_RETURN_IF_ERROR(Guard(request, method.access));
    return CheckBodyHeaders(request);
  }

  absl::Status ServePage(const Request& request, Response& response) {
    const bool is_get = (request.method == "GET" || request.method == "HEAD") && !HasBody(request);
    if (is_get && request.path == "/healthz") return ServeHealth(response);
    for (const ViewerAsset& asset : ViewerAssets()) {
      if (!is_get || request.path != asset.path) continue;
      GRIDWEND_RETURN_IF_ERROR(Guard(request, Access::kOpen));
      response.headers.erase("Content-Security-Policy");
      response.set_header("Content-Security-Policy", kViewerPolicy);
      response.set_content(std::string(asset.body), std::string(asset.content_type));
      return absl::OkStatus();
    }
    GRIDWEND_RETURN_IF_ERROR(Guard(request, Access::kRead));
    if (!is_get || request.path != "/metrics") {
      return absl::NotFoundError(
          absl::StrCat("there is nothing to ", request.method, " at ", Quoted(request.path)));
    }
    response.set_content(PrometheusText(backend_), "text/plain; version=0.0.4; charset=utf-8");
    return absl::OkStatus();
  }

  absl::Status ServeHealth(Response& response) {
    if (backend_.phase() != Phase::kServing) return absl::UnavailableError("NOT_SERVING");
    response.set_content("SERVING\n", "text/plain");
    return absl::OkStatus();
  }

  absl::Status ServeRpc(const Request& request, const httplib::ContentReader& read,
                        Response& response) {
    const std::shared_ptr<void> slot = TakeCallSlot();
    if (!slot) {
      backend_.counters().Count(Refusal::kCalls);
      return absl::ResourceExhaustedError(
          absl::StrCat("the server is overloaded: it has ", kMostHttpCalls, " calls over HTTP"));
    }
    const Method& method = *RpcOf(request);
    HttpRpcRequest asked{.authorization = request.get_header_value("Authorization"),
                         .wants_binary = absl::StrContains(request.get_header_value("Accept"),
                                                           "application/x-protobuf")};
    GRIDWEND_ASSIGN_OR_RETURN(asked.deadline, DeadlineFor(request, method));
    asked.caller = absl::StrCat("http:", request.remote_addr, ":", request.remote_port);
    Budget::Lease lease(backend_.buffers());
    GRIDWEND_ASSIGN_OR_RETURN(asked.json, ReadBody(request, read, lease));
    GRIDWEND_ASSIGN_OR_RETURN(const std::shared_ptr<HttpRpc> rpc,
                              HttpRpc::Start(backend_, method, asked));

    // The first response decides the HTTP status.
    std::optional<std::string> first;
    while (!first && !rpc->call().outcome()) {
      if (stopping_) return StoppingError();
      first = rpc->Next(FromNow(Seconds(1)));
    }
    GRIDWEND_RETURN_IF_ERROR(rpc->call().outcome().value_or(absl::OkStatus()));
    response.set_header("Cache-Control", "no-store");
    response.set_header("Server-Timing",
                        absl::StrFormat("work;dur=%.4f", rpc->call().work_time().count() * 1000));
    if (rpc->call().outcome()) {
      response.set_content(first.value_or(""), rpc->content_type());
      return absl::OkStatus();
    }
    response.set_chunked_content_provider(
        rpc->content_type(), [rpc, slot, first](size_t offset, httplib::DataSink& sink) {
          return offset == 0 ? sink.write(first->data(), first->size()) : SendMore(*rpc, sink);
        });
    return absl::OkStatus();
  }

  // Null if there is none to be had.
  std::shared_ptr<void> TakeCallSlot() {
    const bool has_room = ++calls_ <= kMostHttpCalls;
    const std::shared_ptr<void> slot(this, [](HttpServer* self) { --self->calls_; });
    return has_room ? slot : nullptr;
  }

  Backend& backend_;
  const SiteGuard guard_;

  std::atomic<int> calls_{0};
  std::atomic<bool> stopping_{false};
  BoundedServer server_;
  int port_ = 0;
  std::thread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<HttpListener>> HttpListener::Start(Backend& backend,
                                                                  HttpOptions options) {
  const Address address = options.address;
  options.host_names.push_back(address.host);
  auto server = std::make_unique<HttpServer>(backend, options);
  if (server->port() == 0) {
    return address.CannotListenError(
        "the port is in use or privileged, or the address is not local");
  }
  return server;
}

}  // namespace gridwend::server
