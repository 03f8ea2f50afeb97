# The plain types, which the importers share. They need no gRPC.
add_library(gridwend_types STATIC types/types.cc)
gridwend_target(gridwend_types)
target_compile_features(gridwend_types PUBLIC cxx_std_20)
target_include_directories(gridwend_types
                           PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(gridwend_types PUBLIC absl::status absl::statusor absl::time
                      PRIVATE absl::strings)
set_target_properties(gridwend_types PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_subdirectory(import)

find_package(gRPC CONFIG REQUIRED)

file(GLOB client_sources CONFIGURE_DEPENDS client.cc calls/*.cc transport/*.cc)
add_library(gridwend_client STATIC ${client_sources})
add_library(gridwend::client ALIAS gridwend_client)
gridwend_target(gridwend_client)
target_link_libraries(gridwend_client PUBLIC gridwend_types
                      PRIVATE gridwend_proto gRPC::grpc++ absl::cord absl::strings Threads::Threads)
set_target_properties(gridwend_client PROPERTIES POSITION_INDEPENDENT_CODE ON)

if(GRIDWEND_BUILD_PROGRAMS)
  add_subdirectory(cli)
endif()
