#include "server/catalog/budget.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace gridwend::server {
namespace {

constexpr int64_t kFreeBytes = 4 << 10;
constexpr int64_t kSmallShareBytes = 64 << 10;
constexpr int64_t kRoomForSmallShares = 32 << 20;

}  // namespace

bool Budget::Lease::TryGrowTo(int64_t bytes) {
  const int64_t more = bytes - kFreeBytes - charged_;
  if (more <= 0) return true;
  const int64_t limit = budget_.limit_ + (bytes <= kSmallShareBytes ? kRoomForSmallShares : 0);
  for (int64_t used = budget_.used_; used + more <= limit;) {
    if (!budget_.used_.compare_exchange_weak(used, used + more)) continue;
    charged_ += more;
    return true;
  }
  return false;
}

absl::Status Budget::Lease::Refusal(int64_t bytes) const {
  ++budget_.refusals_;
  return absl::ResourceExhaustedError(absl::StrCat(
      "this request needs at least ", bytes, " bytes of ", budget_.what_, ", and others hold ",
      budget_.used_ - charged_, " of the server's ", budget_.limit_, " (", budget_.flag_, ")"));
}

void Budget::Lease::Settle(int64_t bytes) {
  const int64_t charge = std::max<int64_t>(bytes - kFreeBytes, 0);
  if (charge != charged_) budget_.used_ += charge - std::exchange(charged_, charge);
}

}  // namespace gridwend::server
