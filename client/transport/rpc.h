#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "client/transport/event_loop.h"

namespace grpc {
class Channel;
}

namespace gridwend::internal {

// Called on the loop, and never from inside one of Rpc's methods. Messages are serialized.
struct RpcHandlers {
  std::function<void(const std::string&)> on_message;
  // Last, and once.
  std::function<void(absl::Status)> on_end;
  // Optional: everything given to Send has gone out.
  std::function<void()> on_sent;
};

struct RpcSetup {
  std::shared_ptr<grpc::Channel> channel;
  // Such as "/gridwend.v1.Pathfinder/FindPath".
  std::string method;
  std::string token;
  absl::Time deadline = absl::InfiniteFuture();
};

// One attempt at a call. It keeps itself alive until it ends. Use it on the loop only.
class Rpc {
 public:
  virtual ~Rpc() = default;

  // Cancels the call. No handler is called afterwards.
  virtual void Abandon() = 0;
};

// The same for a call that streams in either direction.
class StreamingRpc : public Rpc {
 public:
  virtual void Send(const std::string& message) = 0;
  virtual void CloseSending() = 0;
  // Whether on_sent is still to come.
  virtual bool sending() const = 0;
  // While it is off, flow control holds the server back.
  virtual void SetReading(bool reading) = 0;
};

std::shared_ptr<Rpc> StartUnaryRpc(EventLoop& loop, const RpcSetup& setup,
                                   const std::string& request, RpcHandlers handlers);
std::shared_ptr<StreamingRpc> StartStreamingRpc(EventLoop& loop, const RpcSetup& setup,
                                                RpcHandlers handlers);

}  // namespace gridwend::internal
