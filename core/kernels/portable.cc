#include "core/kernels/vector_kernels.h"

namespace gridwend::core {

using Floats4 = float __attribute__((vector_size(16)));
using Ints4 = int32_t __attribute__((vector_size(16)));
using Shorts4 = uint16_t __attribute__((vector_size(8)));

constinit const Kernels kPortableKernels =
    VectorKernels<Floats4, Ints4, Shorts4>::Named("portable");

}  // namespace gridwend::core
