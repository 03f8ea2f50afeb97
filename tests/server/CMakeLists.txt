file(GLOB sources CONFIGURE_DEPENDS *.cc)
find_package(gRPC CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
gridwend_test(server_test LABEL e2e SOURCES ${sources}
              LIBRARIES gridwend_server gridwend_harness gRPC::grpc++ PkgConfig::SERVER_HTTPLIB
                        OpenSSL::SSL)

# Every file includes the same heavy headers.
set_target_properties(server_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

foreach(bench search_alone counting_alone)
  add_executable(${bench} bench/${bench}.cc)
  gridwend_target(${bench})
  set_target_properties(${bench} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
endforeach()
target_link_libraries(search_alone PRIVATE gridwend_engine gridwend_import)
target_link_libraries(counting_alone PRIVATE gridwend_server)
