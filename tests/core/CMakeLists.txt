file(GLOB sources CONFIGURE_DEPENDS *.cc support/*.cc)
gridwend_test(core_test SOURCES ${sources} LIBRARIES gridwend_core)
# The model's searches are too slow unoptimised.
target_compile_options(core_test PRIVATE $<$<CONFIG:Debug>:-O1>)
