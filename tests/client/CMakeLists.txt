file(GLOB client_test_sources CONFIGURE_DEPENDS *.cc)
gridwend_test(client_test SOURCES ${client_test_sources} LABEL e2e
              LIBRARIES gridwend::client gridwend_grpc gridwend_harness)
target_compile_definitions(client_test PRIVATE GRIDWEND_EXAMPLES="$<TARGET_FILE_DIR:game_loop>")
add_dependencies(client_test crowd_loop game_loop tactics)
