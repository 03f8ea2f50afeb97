# find_package(gridwend) gives the targets gridwend::client and gridwend::import.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(absl CONFIG)
find_dependency(Protobuf MODULE)
find_dependency(gRPC CONFIG)
find_dependency(pugixml CONFIG)
find_dependency(yaml-cpp CONFIG)
find_dependency(PNG)
find_dependency(ZLIB)

include(${CMAKE_CURRENT_LIST_DIR}/gridwend-targets.cmake)
