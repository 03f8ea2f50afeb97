#include "server/metrics/ledger.h"

#include <spdlog/spdlog.h>

#include <numeric>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/base/text.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "google/protobuf/util/json_util.h"

namespace gridwend::server {
namespace {

// A shell takes the JSON as one word, whatever text the caller put in it.
std::string ReplayCommand(const google::protobuf::Message& request) {
  // Linux takes no argument of over 128 KiB.
  constexpr size_t kMostBytes = 120 << 10;
  std::string json;
  if (request.ByteSizeLong() > kMostBytes ||
      !google::protobuf::util::MessageToJsonString(request, &json).ok() ||
      json.size() > kMostBytes) {
    return absl::StrCat("its request of ", request.ByteSizeLong(),
                        " bytes is too long for the log");
  }
  return absl::StrCat("ask it again with: gridwend replay ",
                      absl::StripSuffix(request.GetDescriptor()->name(), "Request"), " '",
                      absl::StrReplaceAll(json, {{"'", R"(\u0027)"}}), "'");
}

int OutcomeOf(const Path& path) {
  return MethodCounters::kStatusCodes + static_cast<int>(path.status);
}
int OutcomeOf(CheckOutcome outcome) {
  return MethodCounters::kFirstCheckOutcome + static_cast<int>(outcome);
}
int OutcomeOf(const Sight& sight) {
  return OutcomeOf(sight.clear ? CheckOutcome::kClear : CheckOutcome::kBlocked);
}
int OutcomeOf(const PathVerdict& verdict) {
  return OutcomeOf(verdict.valid ? CheckOutcome::kValid : CheckOutcome::kBroken);
}

}  // namespace

void QueryTally::Add(const absl::StatusOr<wire::AnyAnswer>& result, Seconds took) {
  const auto outcome = [](const auto& answer) { return OutcomeOf(answer); };
  ++by_outcome_[result.ok() ? std::visit(outcome, *result)
                            : static_cast<int>(result.status().code())];
  seconds_.push_back(took.count());
}

void QueryTally::Flush() {
  if (seconds_.empty()) return;
  call_.backend().counters().path_queries +=
      std::reduce(by_outcome_.begin() + MethodCounters::kStatusCodes,
                  by_outcome_.begin() + MethodCounters::kFirstCheckOutcome);
  for (size_t i = 0; i < by_outcome_.size(); ++i) {
    if (by_outcome_[i] > 0) call_.counters().by_outcome[i] += std::exchange(by_outcome_[i], 0);
  }
  call_.counters().query_latency.RecordAll(seconds_);
  call_.NoteUnanswered(-std::ssize(seconds_));
  seconds_.clear();
}

void Ledger::Flush() {
  if (queries_ == 0) return;
  const Clock::duration cpu = task_.CpuTime();
  load_->queries += std::exchange(queries_, 0);
  load_->cpu_nanoseconds += (cpu - booked_cpu_) / std::chrono::nanoseconds(1);
  booked_cpu_ = cpu;
}

bool Ledger::IsSlowAndDueInTheLog() const {
  Backend& backend = task_.call().backend();
  if (last_took_ < backend.options().slow_query) return false;
  ++backend.counters().slow_queries;
  const Clock::time_point now = Clock::now();
  Clock::time_point due = backend.counters().log_slow_query_at;
  return now >= due && backend.counters().log_slow_query_at.compare_exchange_strong(
                           due, now + std::chrono::seconds(1));
}

void Ledger::LogSlow(const MapVersion& map, const absl::Status& status,
                     const google::protobuf::Message& request) const {
  const Call& call = task_.call();
  spdlog::warn(absl::StrFormat("slow query: %.0f ms on map %s, version %d, for %s in %s (%s); %s",
                               last_took_.count() * 1000, Quoted(map.name), map.version,
                               call.caller(), call.method().name,
                               absl::StatusCodeToString(status.code()), ReplayCommand(request)));
}

}  // namespace gridwend::server
