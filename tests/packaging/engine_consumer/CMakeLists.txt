# A project that uses the engine alone, either installed or, with GRIDWEND_GIT_URL, straight from git.
cmake_minimum_required(VERSION 3.22)
project(engine_consumer LANGUAGES CXX)

if(GRIDWEND_GIT_URL)
  set(GRIDWEND_BUILD_CLIENT OFF)
  set(GRIDWEND_BUILD_IMPORT OFF)
  include(FetchContent)
  FetchContent_Declare(gridwend GIT_REPOSITORY ${GRIDWEND_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(gridwend)
else()
  find_package(gridwend 0.2 REQUIRED COMPONENTS engine)
endif()

add_executable(engine_consumer main.cc)
target_link_libraries(engine_consumer PRIVATE gridwend::engine)
