file(GLOB sources CONFIGURE_DEPENDS *.cc support/*.cc)
gridwend_test(core_test SOURCES ${sources} LIBRARIES gridwend_engine)
# The model's searches are too slow unoptimised.
target_compile_options(core_test PRIVATE $<$<CONFIG:Debug>:-O1>)

gridwend_python_test(core.rooms unit rooms_test.py)
