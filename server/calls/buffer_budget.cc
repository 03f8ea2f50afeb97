#include "server/calls/buffer_budget.h"

#include "absl/strings/str_cat.h"

namespace gridwend::server {

absl::Status BufferBudget::Lease::GrowTo(int64_t bytes) {
  constexpr int64_t kFreeBytes = 64 << 10;
  const int64_t more = bytes - kFreeBytes - charged_;
  if (more <= 0) return absl::OkStatus();
  if (const int64_t before = budget_.used_.fetch_add(more); before + more > budget_.limit_) {
    budget_.used_ -= more;
    ++budget_.refusals_;
    return absl::ResourceExhaustedError(absl::StrCat(
        "this request needs at least ", bytes, " bytes of buffers, and others hold ",
        before - charged_, " of the server's ", budget_.limit_, " (--max-buffer-memory)"));
  }
  charged_ += more;
  return absl::OkStatus();
}

}  // namespace gridwend::server
