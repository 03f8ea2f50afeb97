#include "core/kernels/vector_kernels.h"

namespace gridwend::core {

using Floats16 = float __attribute__((vector_size(64)));
using Ints16 = int32_t __attribute__((vector_size(64)));
using Shorts16 = uint16_t __attribute__((vector_size(32)));

constinit const Kernels kAvx512Kernels = VectorKernels<Floats16, Ints16, Shorts16>::Named("avx512");

}  // namespace gridwend::core
