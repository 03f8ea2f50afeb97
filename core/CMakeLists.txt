find_package(hwy CONFIG REQUIRED)

# The plain types and a few helpers, which the client and the importers share with the engine.
add_library(gridwend_types STATIC types.cc base/interrupt.cc base/text.cc)
gridwend_library(types)
target_compile_features(gridwend_types PUBLIC cxx_std_20)
target_include_directories(gridwend_types PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           PRIVATE ${ICU_INCLUDE_DIRS})
target_link_libraries(gridwend_types PUBLIC absl::status absl::statusor absl::strings absl::time)

file(GLOB sources CONFIGURE_DEPENDS */*.cc)
list(FILTER sources EXCLUDE REGEX "base/(interrupt|text)\\.cc$")
add_library(gridwend_engine STATIC map.cc ${sources})
gridwend_library(engine)
target_link_libraries(gridwend_engine PUBLIC gridwend_types absl::flat_hash_map absl::flat_hash_set
                      absl::inlined_vector Threads::Threads
                                      PRIVATE hwy::hwy)
# An unoptimised engine is too slow for the property tests, and for a game's debug build.
# When it optimises, GCC 12 takes a moved optional for an unset one.
target_compile_options(gridwend_engine PRIVATE $<$<CONFIG:Debug,>:-O2>
                       $<$<AND:$<CONFIG:Debug>,$<CXX_COMPILER_ID:GNU>>:-Wno-maybe-uninitialized>)

# Highway compiles it several times over, which a unity build would do to every file before it.
set_source_files_properties(kernels/kernels.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
