# Also for the tests of the stores.
add_library(gridwend_catalog_testing STATIC catalog_model.cc readers_and_writers.cc test_catalog.cc)
gridwend_target(gridwend_catalog_testing)
target_link_libraries(gridwend_catalog_testing PUBLIC gridwend_catalog gridwend_process GTest::gmock)

gridwend_test(catalog_test SOURCES catalog_test.cc queueing_test.cc waits_test.cc
              LIBRARIES gridwend_catalog_testing)
