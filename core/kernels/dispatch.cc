#include "core/kernels/dispatch.h"

namespace gridwend::core {
namespace {

const Kernels*& ChosenKernels() {
  static const Kernels* chosen = SupportedKernels().back();
  return chosen;
}

}  // namespace

std::vector<const Kernels*> SupportedKernels() {
  std::vector<const Kernels*> supported = {&kPortableKernels};
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) supported.push_back(&kAvx2Kernels);
  if (__builtin_cpu_supports("avx512f")) supported.push_back(&kAvx512Kernels);
#endif
  return supported;
}

const Kernels& ActiveKernels() { return *ChosenKernels(); }

void UseKernels(const Kernels& kernels) { ChosenKernels() = &kernels; }

}  // namespace gridwend::core
