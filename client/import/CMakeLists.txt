find_package(pugixml CONFIG REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)
find_library(GRIDWEND_ZSTD_LIBRARY zstd REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(gridwend_import STATIC ${sources})
gridwend_library(import)
target_include_directories(gridwend_import
                           PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(gridwend_import PUBLIC gridwend_types
                      PRIVATE absl::strings absl::flat_hash_map absl::flat_hash_set
                              $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> pugixml::pugixml yaml-cpp
                              ICU::uc PNG::PNG ZLIB::ZLIB ${GRIDWEND_ZSTD_LIBRARY})
