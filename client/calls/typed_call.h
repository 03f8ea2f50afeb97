#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "client/calls/retrying_call.h"
#include "client/transport/errors.h"
#include "proto/wire/wire.h"

// Joins protobuf requests and responses to the calls that carry their bytes.
namespace gridwend::internal {

// Builds a T from a call's responses. Either function returns false for malformed input.
template <typename Response, typename T>
struct Assembler {
  std::function<bool(const Response&, T&)> add;
  // Optional: runs once all have come.
  std::function<bool(T&)> finish;
};

// For a T that is what its responses hold, one after another.
template <typename Response, typename T>
Assembler<Response, T> Joining(std::function<bool(T&)> finish = {}) {
  return {[](const Response& response, T& value) { return wire::ReadInto(response, value).ok(); },
          std::move(finish)};
}

template <typename Response, typename T>
class TypedSink final : public ResponseSink {
 public:
  TypedSink(SeenVersions& seen, std::string map, Assembler<Response, T> assembler,
            std::function<void(absl::StatusOr<T>)> done)
      : seen_(seen),
        map_(std::move(map)),
        assembler_(std::move(assembler)),
        done_(std::move(done)) {}

  void Reset() override { result_.reset(); }

  bool Add(const std::string& bytes) override {
    Response response;
    if (!response.ParseFromString(bytes)) return false;
    if (const uint64_t version = VersionIn(response); version != 0) seen_.Note(map_, version);
    return assembler_.add(response, result_ ? *result_ : result_.emplace());
  }

  void Finish(absl::Status status) override {
    if (!status.ok()) {
      done_(std::move(status));
    } else if (!result_ || (assembler_.finish && !assembler_.finish(*result_))) {
      done_(MalformedResponse());
    } else {
      done_(*std::move(result_));
    }
  }

 private:
  static uint64_t VersionIn(const Response& response) {
    if constexpr (requires { response.version(); }) {
      return response.version();
    } else if constexpr (requires { response.map(); }) {
      return response.map().version();
    } else if constexpr (requires { response.answers(); }) {
      return response.answers().empty() ? 0 : response.answers(0).version();
    } else {
      return 0;
    }
  }

  SeenVersions& seen_;
  const std::string map_;
  const Assembler<Response, T> assembler_;
  const std::function<void(absl::StatusOr<T>)> done_;
  std::optional<T> result_;
};

template <typename Response, typename T, typename Done>
std::shared_ptr<Operation> MakeCall(ClientCore& core, uint64_t id, CallPlan plan,
                                    Assembler<Response, T> assembler, Done done) {
  auto sink = std::make_unique<TypedSink<Response, T>>(core.seen(), plan.map, std::move(assembler),
                                                       std::move(done));
  return MakeRetryingCall(core, id, std::move(plan), std::move(sink));
}

template <typename Response, typename T>
Pending<T> StartCall(ClientCore& core, CallPlan plan, Assembler<Response, T> assembler) {
  const Promise<T> promise(core);
  core.Submit(promise.id(),
              MakeCall(core, promise.id(), std::move(plan), std::move(assembler), promise));
  return promise.pending();
}

// A call that need not be sent.
template <typename T>
Pending<T> AnswerAtOnce(ClientCore& core, absl::StatusOr<T> result) {
  const Promise<T> promise(core);
  promise(std::move(result));
  return promise.pending();
}

// Names the map in a request that reads it, with the versions that it must have reached.
template <typename Request>
void AddressRead(ClientCore& core, const std::string& map, uint64_t min_version, Request& request) {
  request.set_map(wire::ToWireText(map));
  request.set_min_version(min_version);
  request.set_seen_version(core.seen().Of(map));
}

template <typename Request>
CallPlan PlanRead(ClientCore& core, const char* method, CallKind kind, const std::string& map,
                  const ReadOptions& options, Request& request) {
  AddressRead(core, map, options.min_version, request);
  return {.method = method,
          .kind = kind,
          .requests = {request.SerializeAsString()},
          .deadline = core.DeadlineAfter(options.timeout),
          .map = map};
}

}  // namespace gridwend::internal
