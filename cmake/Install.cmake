# What `cmake --install` installs, as the components "programs" and "libraries".

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

if(GRIDWEND_BUILD_PROGRAMS)
  install(TARGETS gridwend-server gridwend_cli COMPONENT programs)
  install(FILES packaging/gridwend.service DESTINATION lib/systemd/system COMPONENT programs)
endif()

# gridwend::types and gridwend::proto are exported only because the other two link them.
foreach(library IN ITEMS client import types proto)
  set_target_properties(gridwend_${library} PROPERTIES EXPORT_NAME ${library})
  install(TARGETS gridwend_${library} EXPORT gridwend-targets COMPONENT libraries
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()
install(DIRECTORY client/include/ client/import/include/ TYPE INCLUDE COMPONENT libraries)
install(DIRECTORY proto/gridwend TYPE INCLUDE COMPONENT libraries)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/gridwend)
set(version_file ${PROJECT_BINARY_DIR}/gridwend-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY AnyNewerVersion)
install(EXPORT gridwend-targets NAMESPACE gridwend:: DESTINATION ${package_dir} COMPONENT libraries)
install(FILES cmake/gridwend-config.cmake ${version_file} DESTINATION ${package_dir}
        COMPONENT libraries)
