find_package(PkgConfig REQUIRED)
add_subdirectory(catalog)
add_subdirectory(store)
add_subdirectory(web/viewer)

find_package(OpenSSL REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_path(GRIDWEND_CLI11_INCLUDE_DIR CLI/CLI.hpp REQUIRED)
pkg_check_modules(SERVER_HTTPLIB REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
pkg_check_modules(SERVER_PROMETHEUS REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)

# The messages of gRPC's standard health and reflection services, from the grpc-proto package.
find_path(GRIDWEND_GRPC_PROTO_DIR grpc/health/v1/health.proto PATHS /usr/share/grpc-proto REQUIRED)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_library(gridwend_standard_proto STATIC)
foreach(stem grpc/health/v1/health grpc/reflection/v1/reflection grpc/reflection/v1alpha/reflection)
  add_custom_command(
    OUTPUT ${generated}/${stem}.pb.h ${generated}/${stem}.pb.cc
    COMMAND protobuf::protoc -I ${GRIDWEND_GRPC_PROTO_DIR} --cpp_out=${generated} ${stem}.proto
    DEPENDS ${GRIDWEND_GRPC_PROTO_DIR}/${stem}.proto
    VERBATIM)
  target_sources(gridwend_standard_proto PRIVATE ${generated}/${stem}.pb.cc)
endforeach()
target_include_directories(gridwend_standard_proto SYSTEM PUBLIC ${generated})
target_link_libraries(gridwend_standard_proto PUBLIC protobuf::libprotobuf)
set_target_properties(gridwend_standard_proto PROPERTIES UNITY_BUILD OFF)

file(GLOB sources CONFIGURE_DEPENDS *.cc calls/*.cc handlers/*.cc metrics/*.cc net/*.cc web/*.cc)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cc)
add_library(gridwend_server STATIC ${sources})
gridwend_target(gridwend_server)
target_compile_definitions(gridwend_server PRIVATE GRIDWEND_VERSION="${PROJECT_VERSION}")
target_include_directories(gridwend_server SYSTEM PRIVATE ${GRIDWEND_CLI11_INCLUDE_DIR})
target_link_libraries(gridwend_server
  PUBLIC gridwend_wire gridwend_standard_proto gridwend_store spdlog::spdlog
         PkgConfig::SERVER_PROMETHEUS
  PRIVATE gridwend_viewer absl::str_format absl::time gRPC::grpc++ OpenSSL::SSL
          PkgConfig::SERVER_HTTPLIB nlohmann_json::nlohmann_json)

add_executable(gridwend-server main.cc)
gridwend_target(gridwend-server)
target_link_libraries(gridwend-server PRIVATE gridwend_server)
# With glibc's allocator, what one thread frees serves no other, so edits double a map's memory.
if(NOT GRIDWEND_SANITIZE)
  pkg_check_modules(SERVER_JEMALLOC REQUIRED IMPORTED_TARGET jemalloc)
  target_link_libraries(gridwend-server PRIVATE PkgConfig::SERVER_JEMALLOC)
endif()
