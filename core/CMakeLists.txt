file(GLOB sources CONFIGURE_DEPENDS base/*.cc grid/*.cc regions/*.cc hierarchy/*.cc route/*.cc
     search/*.cc)
add_library(gridwend_core STATIC ${sources} kernels/dispatch.cc kernels/portable.cc)
gridwend_target(gridwend_core)
target_link_libraries(gridwend_core PUBLIC absl::status absl::statusor absl::strings
                      absl::flat_hash_map absl::flat_hash_set absl::inlined_vector Threads::Threads)
# The property tests are too slow on an unoptimised engine.
target_compile_options(gridwend_core PRIVATE $<$<CONFIG:Debug>:-O2>)

# Only these two files use wider instructions, and they run only on a CPU that has them.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(gridwend_core PRIVATE kernels/avx2.cc kernels/avx512.cc)
  set_source_files_properties(kernels/avx2.cc PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(kernels/avx512.cc PROPERTIES COMPILE_OPTIONS -mavx512f)
endif()
add_subdirectory(live)
