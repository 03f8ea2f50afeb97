#include "core/kernels/kernels.h"

#include <bit>
#include <cstdlib>
#include <limits>

// Highway compiles the rest of this file once for each instruction set. Lanes needs vectors of a
// known size, and the sets between those that remain would add little.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/kernels.cc"
// clang-format off
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "core/kernels/lanes-inl.h"
#include "core/kernels/rows-inl.h"
#include "core/kernels/products-inl.h"
#include "core/kernels/back_products-inl.h"
#include "core/kernels/closing-inl.h"
#include "core/kernels/arcs-inl.h"
#include "core/kernels/leaf_sweep-inl.h"
#include "core/kernels/gate_sweep-inl.h"
// clang-format on

namespace gridwend::core::HWY_NAMESPACE {

template <typename Cost>
constexpr Kernels<Cost> kKernels = {
    RunningSums, ShiftCosts, Subtract,   Mask,        Lesser,
    AreParallel, LeastSum,   FindSum,    FindLowered, FindKinks,
    UnpackKinks, Scatter,    Gather,     Product,     ProductNear,
    ProductBack, Close,      BoundPosts, MergeHalves, FindArcs,
    PriceLeaf,   SweepLeaf,  RankSteps,  SweepGates,  SweepGatesBriefly};

const Kernels<int32_t>* NarrowKernels() { return &kKernels<int32_t>; }
const Kernels<int64_t>* WideKernels() { return &kKernels<int64_t>; }

}  // namespace gridwend::core::HWY_NAMESPACE

#if HWY_ONCE
namespace gridwend::core {

HWY_EXPORT(NarrowKernels);
HWY_EXPORT(WideKernels);

template <>
const Kernels<int32_t>& ActiveKernels() {
  return *HWY_DYNAMIC_DISPATCH(NarrowKernels)();
}

template <>
const Kernels<int64_t>& ActiveKernels() {
  return *HWY_DYNAMIC_DISPATCH(WideKernels)();
}

namespace {

const std::vector<int64_t>& SupportedTargets() {
  static const std::vector<int64_t> kTargets = hwy::SupportedAndGeneratedTargets();
  return kTargets;
}

}  // namespace

std::vector<std::string> SupportedInstructionSets() {
  std::vector<std::string> names;
  for (const int64_t target : SupportedTargets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

void UseInstructionSet(const std::string& name) {
  for (const int64_t target : SupportedTargets()) {
    if (name == hwy::TargetName(target)) hwy::SetSupportedTargetsForTest(target);
  }
}

}  // namespace gridwend::core
#endif
