file(GLOB sources CONFIGURE_DEPENDS *.cc transport/*.cc)
add_library(gridwend_client STATIC ${sources})
add_library(gridwend::client ALIAS gridwend_client)
gridwend_target(gridwend_client)
target_compile_features(gridwend_client PUBLIC cxx_std_20)
target_include_directories(gridwend_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(gridwend_client PUBLIC absl::status absl::statusor absl::time
                      PRIVATE absl::strings Threads::Threads)
set_target_properties(gridwend_client PROPERTIES POSITION_INDEPENDENT_CODE ON)
