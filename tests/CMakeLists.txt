find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Library headers take most of a test's compile time, so each target is one file in every tree.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# gridwend_test(NAME SOURCES file... LIBRARIES target... [LABEL label])
function(gridwend_test name)
  cmake_parse_arguments(ARG "" "LABEL" "SOURCES;LIBRARIES" ${ARGN})
  if(NOT ARG_LABEL)
    set(ARG_LABEL unit)
  endif()
  add_executable(${name} ${ARG_SOURCES})
  gridwend_target(${name})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
  # Optimising test code takes longer than running it.
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:$<IF:$<STREQUAL:${ARG_LABEL},unit>,-O1,-O0>>)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${ARG_LABEL} TIMEOUT 600)
endfunction()

# Debian's Python packages serve only its own interpreter, which may not be the first on PATH.
find_program(GRIDWEND_PYTHON python3 HINTS /usr/bin REQUIRED)

# gridwend_python_test(NAME LABEL SCRIPT [ARGUMENT...]). The script exits with 77 to skip.
function(gridwend_python_test name label script)
  add_test(NAME ${name} COMMAND ${GRIDWEND_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 900 SKIP_RETURN_CODE 77
                       ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support)
endfunction()

# Each folder with a CMakeLists.txt holds one group of tests.
file(GLOB groups CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(group IN LISTS groups)
  get_filename_component(folder ${group} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
