cmake_minimum_required(VERSION 3.22)
project(gridwend VERSION 0.1.0 DESCRIPTION "A pathfinding service for game servers" LANGUAGES C CXX)

option(GRIDWEND_BUILD_PROGRAMS "Build the server and the command line" ${PROJECT_IS_TOP_LEVEL})
option(GRIDWEND_BUILD_TESTS "Build the tests, the benchmark and the examples" ${PROJECT_IS_TOP_LEVEL})
option(GRIDWEND_WERROR "Treat warnings as errors" OFF)
set(GRIDWEND_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined or thread")

include(cmake/Targets.cmake)

find_package(Threads REQUIRED)
find_package(absl CONFIG REQUIRED)

if(GRIDWEND_BUILD_PROGRAMS)
  add_subdirectory(core)
endif()
add_subdirectory(proto)
add_subdirectory(client)
if(GRIDWEND_BUILD_PROGRAMS)
  add_subdirectory(server)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
  include(cmake/Packages.cmake)
endif()

if(GRIDWEND_BUILD_TESTS AND GRIDWEND_BUILD_PROGRAMS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
