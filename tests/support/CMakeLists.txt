# Scratch folders and child processes.
add_library(gridwend_process STATIC process.cc)
gridwend_target(gridwend_process)
target_link_libraries(gridwend_process PUBLIC absl::strings absl::time)

# Starts real servers and runs the command line, for the end-to-end tests.
add_library(gridwend_harness STATIC server_process.cc)
gridwend_target(gridwend_harness)
target_link_libraries(gridwend_harness PUBLIC gridwend_process absl::status)
target_compile_definitions(gridwend_harness PRIVATE
                           GRIDWEND_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
foreach(program gridwend-server gridwend_cli)
  if(TARGET ${program})
    add_dependencies(gridwend_harness ${program})
  endif()
endforeach()
