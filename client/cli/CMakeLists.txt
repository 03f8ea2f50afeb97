find_package(CLI11 CONFIG REQUIRED)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS *.cc)
add_executable(gridwend_cli ${cli_sources})
gridwend_target(gridwend_cli)
set_target_properties(gridwend_cli PROPERTIES OUTPUT_NAME gridwend)
target_compile_definitions(gridwend_cli PRIVATE GRIDWEND_VERSION="${PROJECT_VERSION}")
target_link_libraries(gridwend_cli PRIVATE gridwend::client gridwend::engine gridwend::import
                      gridwend_wire
                      CLI11::CLI11 PkgConfig::SERVER_PROMETHEUS
                      nlohmann_json::nlohmann_json PNG::PNG absl::str_format absl::strings)
