#pragma once

#include <vector>

#include "core/kernels/kernels.h"

namespace gridwend::core {

// The kernels that this CPU can run, widest last.
std::vector<const Kernels*> SupportedKernels();

// The widest, unless UseKernels has picked others.
const Kernels& ActiveKernels();

// For tests and benchmarks. No other thread may be in the engine.
void UseKernels(const Kernels& kernels);

}  // namespace gridwend::core
