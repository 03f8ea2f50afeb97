file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(gridwend_live STATIC ${sources})
gridwend_target(gridwend_live)
target_link_libraries(gridwend_live PUBLIC gridwend_core)
