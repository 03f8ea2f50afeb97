find_package(nlohmann_json CONFIG REQUIRED)
find_package(PNG REQUIRED)

file(GLOB cli_test_sources CONFIGURE_DEPENDS *.cc)
gridwend_test(cli_test SOURCES ${cli_test_sources} LABEL e2e
              LIBRARIES gridwend_harness nlohmann_json::nlohmann_json PNG::PNG)
target_compile_definitions(cli_test PRIVATE GRIDWEND_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
