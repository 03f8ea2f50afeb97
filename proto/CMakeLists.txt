find_program(GRIDWEND_GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)

set(api ${CMAKE_CURRENT_SOURCE_DIR}/gridwend/v1/pathfinder.proto)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(stem ${generated}/gridwend/v1/pathfinder)
file(MAKE_DIRECTORY ${generated})

add_custom_command(
  OUTPUT ${stem}.pb.h ${stem}.pb.cc ${stem}.grpc.pb.h ${stem}.grpc.pb.cc
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} -I ${Protobuf_INCLUDE_DIRS}
          --cpp_out=${generated} --grpc_out=${generated}
          --plugin=protoc-gen-grpc=${GRIDWEND_GRPC_CPP_PLUGIN} ${api}
  DEPENDS ${api}
  VERBATIM)

# The messages: "gridwend/v1/pathfinder.pb.h".
add_library(gridwend_proto STATIC ${stem}.pb.cc)
target_include_directories(gridwend_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(gridwend_proto PUBLIC protobuf::libprotobuf)

# The service and its stub: "gridwend/v1/pathfinder.grpc.pb.h".
add_library(gridwend_grpc STATIC ${stem}.grpc.pb.cc)
target_link_libraries(gridwend_grpc PUBLIC gridwend_proto gRPC::grpc++)

set_target_properties(gridwend_proto gridwend_grpc PROPERTIES POSITION_INDEPENDENT_CODE ON
                      EXCLUDE_FROM_ALL ON)
set_target_properties(gridwend_proto PROPERTIES EXPORT_NAME proto)

# The conversion: "proto/wire/wire.h".
add_library(gridwend_wire STATIC wire/lists.cc)
gridwend_library(wire)
target_include_directories(gridwend_wire PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(gridwend_wire PUBLIC gridwend_proto gridwend_types)
