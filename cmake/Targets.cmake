# The settings that every gridwend target shares.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(GRIDWEND_SANITIZE)
  add_compile_options(-fsanitize=${GRIDWEND_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${GRIDWEND_SANITIZE})
endif()

# Makes gridwend_NAME a library that users link as gridwend::NAME. Inside another project it is
# built only if they do.
function(gridwend_library name)
  gridwend_target(gridwend_${name})
  add_library(gridwend::${name} ALIAS gridwend_${name})
  set_target_properties(gridwend_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(gridwend_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# Applies the warnings and the include root. Fused multiply-adds stay off because they would make
# paths depend on the CPU.
function(gridwend_target name)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${name} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                         -ffp-contract=off $<$<BOOL:${GRIDWEND_WERROR}>:-Werror>)
  # When it optimises, GCC 12 raises these two inside std::string, for correct code.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
    target_compile_options(${name} PRIVATE -Wno-maybe-uninitialized -Wno-restrict)
  endif()
endfunction()
