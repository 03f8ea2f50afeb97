# The tests build these files in projects of their own. These targets show them to the linter.
add_library(packaging_consumer OBJECT EXCLUDE_FROM_ALL consumer/main.cc)
gridwend_target(packaging_consumer)
target_link_libraries(packaging_consumer PRIVATE gridwend::client gridwend::import)

add_library(packaging_engine_consumer OBJECT EXCLUDE_FROM_ALL engine_consumer/main.cc)
gridwend_target(packaging_engine_consumer)
target_link_libraries(packaging_engine_consumer PRIVATE gridwend::engine)

# A plain program cannot link sanitized libraries.
if(NOT GRIDWEND_SANITIZE)
  foreach(way IN ITEMS deb find_package fetch_content)
    gridwend_python_test(packaging.${way} packaging packaging_test.py ${PROJECT_BINARY_DIR}
                         PackagingTest.test_${way})
  endforeach()
endif()
