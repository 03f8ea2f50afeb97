find_package(SQLite3 REQUIRED)

add_library(gridwend_scratch_postgres STATIC scratch_postgres.cc)
gridwend_target(gridwend_scratch_postgres)
target_link_libraries(gridwend_scratch_postgres PUBLIC gridwend_store gridwend_process)

gridwend_test(store_test SOURCES both_stores_test.cc format_test.cc postgres_schemas_test.cc
                                 postgres_test.cc sqlite_files_test.cc sqlite_test.cc
              LIBRARIES gridwend_scratch_postgres gridwend_catalog_testing SQLite::SQLite3)
target_compile_definitions(store_test PRIVATE GRIDWEND_STORE_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

gridwend_test(store_e2e_test SOURCES crash_test.cc replicas_test.cc tally_board.cc
              LIBRARIES gridwend_scratch_postgres gridwend_harness gridwend_client LABEL e2e)

add_executable(clone_memory_bench clone_memory_bench.cc)
gridwend_target(clone_memory_bench)
target_link_libraries(clone_memory_bench PRIVATE gridwend_store gridwend_process)
set_target_properties(clone_memory_bench PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
