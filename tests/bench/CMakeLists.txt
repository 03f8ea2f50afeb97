find_package(CLI11 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(gridwend-bench ${sources})
gridwend_target(gridwend-bench)
target_link_libraries(gridwend-bench PRIVATE gridwend_engine gridwend_import gridwend_process
                      absl::str_format CLI11::CLI11)

# Every report runs, on a small generated map. No test looks at a time.
add_test(NAME bench.reports
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/reports_test.sh $<TARGET_FILE:gridwend-bench>
                 $<TARGET_FILE:clone_memory_bench>)
set_tests_properties(bench.reports PROPERTIES LABELS unit TIMEOUT 600)
