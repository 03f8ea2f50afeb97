#pragma once

#include <cstdint>
#include <filesystem>

namespace gridwend::server {

struct MachineShare {
  int cores = 1;
  int64_t memory_bytes = 0;
};

// What this process may use: the machine's cores and memory, or less if its cgroup or its limits
// say so.
MachineShare MeasureMachine();

// Lowers `share` to the limits of this process's cgroups (version 1 or 2) and their ancestors.
// /proc and /sys are looked for under `root`.
MachineShare WithinCgroup(MachineShare share, const std::filesystem::path& root);

// For the threads that start later. The usual 8 MiB each would fill a limit on the process's data.
void UseSmallThreadStacks();

}  // namespace gridwend::server
