find_package(PostgreSQL REQUIRED)
find_package(SQLite3 REQUIRED)
pkg_check_modules(STORE_ZSTD REQUIRED IMPORTED_TARGET libzstd)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(gridwend_store STATIC ${sources})
gridwend_target(gridwend_store)
target_link_libraries(gridwend_store PUBLIC gridwend_catalog
                      PRIVATE PostgreSQL::PostgreSQL SQLite::SQLite3 PkgConfig::STORE_ZSTD ZLIB::ZLIB)
