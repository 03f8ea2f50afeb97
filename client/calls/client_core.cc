#include "client/calls/client_core.h"

#include <random>

#include "absl/strings/str_cat.h"

namespace gridwend::internal {
namespace {

std::string RandomHex128() {
  std::random_device random;
  std::string hex;
  for (int word = 0; word < 4; ++word) absl::StrAppend(&hex, absl::Hex(random(), absl::kZeroPad8));
  return hex;
}

}  // namespace

ClientCore::ClientCore(Target target, ClientOptions options)
    : options_(std::move(options)),
      request_id_prefix_(RandomHex128()),
      loop_(std::make_shared<EventLoop>()),
      connection_(std::move(target), options_),
      path_streams_(*this) {}

ClientCore::~ClientCore() {
  loop_->Stop([this] { Close(); });
}

absl::Time ClientCore::DeadlineAfter(std::optional<absl::Duration> timeout) const {
  return SteadyNow() + timeout.value_or(options_.timeout);
}

std::string ClientCore::RequestId(const std::string& chosen) {
  return chosen.empty() ? absl::StrCat(request_id_prefix_, "-", NewId()) : chosen;
}

std::function<void()> ClientCore::CancellerOf(uint64_t id) {
  // The loop stops before this object goes, and runs nothing afterwards.
  return [this, id, weak_loop = std::weak_ptr(loop_)] {
    if (const auto loop = weak_loop.lock()) loop->Post([this, id] { Cancel(id); });
  };
}

void ClientCore::Submit(uint64_t id, std::shared_ptr<Operation> operation) {
  loop_->Post([this, id, operation = std::move(operation)] { Adopt(id, operation); });
}

void ClientCore::Adopt(uint64_t id, const std::shared_ptr<Operation>& operation) {
  if (closing_) {
    operation->End(ClientClosed());
    return;
  }
  operations_[id] = operation;
  operation->Start();
}

void ClientCore::Cancel(uint64_t id) {
  const absl::Status cancelled = absl::CancelledError("the caller cancelled the call");
  if (const auto entry = operations_.extract(id)) {
    entry.mapped()->End(cancelled);
  } else {
    path_streams_.Withdraw(id, cancelled);
  }
}

void ClientCore::Close() {
  closing_ = true;
  for (const auto& [id, operation] : std::exchange(operations_, {})) operation->End(ClientClosed());
  path_streams_.Close();
}

}  // namespace gridwend::internal
