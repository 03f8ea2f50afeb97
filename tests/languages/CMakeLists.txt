# The packages run no code of this tree, so a sanitizer has nothing to add.
if(GRIDWEND_SANITIZE)
  return()
endif()

add_executable(conformance_driver drivers/driver.cc)
gridwend_target(conformance_driver)
target_link_libraries(conformance_driver PRIVATE gridwend::client gridwend_wire
                      nlohmann_json::nlohmann_json)
target_compile_options(conformance_driver PRIVATE -O0)
set_target_properties(conformance_driver PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

add_test(NAME languages.generated COMMAND ${PROJECT_SOURCE_DIR}/client/schema/generate --check)
add_test(NAME languages.npm COMMAND bash -c "source scripts/lib/setup.sh && build_typescript"
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(languages.generated languages.npm PROPERTIES LABELS languages)
set_tests_properties(languages.npm PROPERTIES FIXTURES_SETUP typescript)

function(language_test name script)
  gridwend_python_test(languages.${name} languages ${script}_test.py ${PROJECT_BINARY_DIR} ${ARGN})
  set_tests_properties(languages.${name} PROPERTIES FIXTURES_REQUIRED typescript)
endfunction()

foreach(client IN ITEMS cpp typescript python asyncio)
  language_test(conformance.${client} conformance ${client})
endforeach()
foreach(part IN ITEMS native replicas install examples)
  language_test(${part} ${part})
endforeach()
