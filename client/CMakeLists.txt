file(GLOB client_sources CONFIGURE_DEPENDS client.cc calls/*.cc transport/*.cc)
add_library(gridwend_client STATIC ${client_sources})
gridwend_library(client)
target_include_directories(gridwend_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/proto/include>)
target_link_libraries(gridwend_client PUBLIC gridwend_types
                      PRIVATE gridwend_wire gRPC::grpc++ absl::cord Threads::Threads)
