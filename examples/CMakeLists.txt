add_executable(game_loop game_loop.cc)
gridwend_target(game_loop)
target_link_libraries(game_loop PRIVATE gridwend::client)
set_target_properties(game_loop PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
