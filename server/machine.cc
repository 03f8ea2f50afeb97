#include "server/machine.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "core/base/workers.h"

namespace gridwend::server {
namespace {

// Version 2 writes no limit as "max", and version 1 as -1 or a huge number.
void ApplyLimitsIn(const std::filesystem::path& group, MachineShare& share) {
  for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
    if (int64_t bytes = 0; std::ifstream(group / file) >> bytes && bytes > 0) {
      share.memory_bytes = std::min(share.memory_bytes, bytes);
    }
  }
  int64_t quota = 0;
  int64_t period = 0;
  std::ifstream(group / "cpu.max") >> quota >> period;
  std::ifstream(group / "cpu.cfs_quota_us") >> quota;
  std::ifstream(group / "cpu.cfs_period_us") >> period;
  if (quota > 0 && period > 0) {
    share.cores = static_cast<int>(std::min<int64_t>(share.cores, (quota + period - 1) / period));
  }
}

}  // namespace

MachineShare MeasureMachine() {
  int64_t memory = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    // These also count stacks and other memory that is set aside and never touched.
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      memory = static_cast<int64_t>(std::min<rlim_t>(memory, limit.rlim_cur / 4 * 3));
  }
  return WithinCgroup({core::CountCores(), memory}, "/");
}

void UseSmallThreadStacks() {
  pthread_attr_t defaults;
  pthread_attr_init(&defaults);
  pthread_attr_setstacksize(&defaults, 2 << 20);
  pthread_setattr_default_np(&defaults);
  pthread_attr_destroy(&defaults);
}

MachineShare WithinCgroup(MachineShare share, const std::filesystem::path& root) {
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    // "ID:CONTROLLERS:PATH", with no controllers under version 2.
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    std::filesystem::path group = root / "sys/fs/cgroup" / fields[1];
    ApplyLimitsIn(group, share);
    for (const auto& child : std::filesystem::path(fields[2]).relative_path()) {
      ApplyLimitsIn(group /= child, share);
    }
  }
  return share;
}

}  // namespace gridwend::server
