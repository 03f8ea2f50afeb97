#include "core/kernels/vector_kernels.h"

namespace gridwend::core {

using Floats8 = float __attribute__((vector_size(32)));
using Ints8 = int32_t __attribute__((vector_size(32)));
using Shorts8 = uint16_t __attribute__((vector_size(16)));

constinit const Kernels kAvx2Kernels = VectorKernels<Floats8, Ints8, Shorts8>::Named("avx2");

}  // namespace gridwend::core
