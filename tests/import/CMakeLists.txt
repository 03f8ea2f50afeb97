find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
gridwend_test(import_test SOURCES ${sources}
              LIBRARIES gridwend_import absl::strings ZLIB::ZLIB ${GRIDWEND_ZSTD_LIBRARY})
target_compile_definitions(import_test PRIVATE ZLIB_CONST GRIDWEND_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
