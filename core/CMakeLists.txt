file(GLOB sources CONFIGURE_DEPENDS base/*.cc grid/*.cc hierarchy/*.cc search/*.cc)
add_library(gridwend_core STATIC ${sources})
gridwend_target(gridwend_core)
target_link_libraries(gridwend_core PUBLIC absl::status absl::statusor absl::strings
                      absl::flat_hash_map absl::flat_hash_set absl::inlined_vector Threads::Threads)
# The property tests are too slow on an unoptimised engine.
target_compile_options(gridwend_core PRIVATE $<$<CONFIG:Debug>:-O2>)
add_subdirectory(live)
