#pragma once

#include <memory>
#include <string>
#include <vector>

#include "client/calls/client_core.h"

namespace gridwend::internal {

enum class CallKind { kUnary, kStreaming };

// A call whose requests are all known at the start, so that it can be sent again.
struct CallPlan {
  // See Connection::Prepare.
  std::string method;
  CallKind kind = CallKind::kUnary;
  // Serialized. A unary call has one.
  std::vector<std::string> requests;
  absl::Time deadline;
  // The map whose version the responses name, if any.
  std::string map;
  Servers servers = Servers::kHealthy;
  bool retries = true;
};

// Takes a call's responses, on the loop.
class ResponseSink {
 public:
  virtual ~ResponseSink() = default;

  // Forgets the responses of a failed attempt.
  virtual void Reset() = 0;
  // False for a malformed one, which ends the call.
  virtual bool Add(const std::string& response) = 0;
  // Last, and once.
  virtual void Finish(absl::Status status) = 0;
};

// Tries the call until it gets an answer, its deadline nears or ClientOptions::retry_for runs out.
std::shared_ptr<Operation> MakeRetryingCall(ClientCore& core, uint64_t id, CallPlan plan,
                                            std::unique_ptr<ResponseSink> sink);

}  // namespace gridwend::internal
