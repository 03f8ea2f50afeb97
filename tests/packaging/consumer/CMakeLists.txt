# A project that uses gridwend, either installed or, with GRIDWEND_GIT_URL, straight from git.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(GRIDWEND_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(gridwend GIT_REPOSITORY ${GRIDWEND_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(gridwend)
else()
  find_package(gridwend 0.1 REQUIRED)
endif()

add_executable(consumer main.cc)
target_link_libraries(consumer PRIVATE gridwend::client gridwend::import)
