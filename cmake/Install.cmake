# What `cmake --install` installs, as the components "programs" and "libraries".

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

if(GRIDWEND_BUILD_PROGRAMS)
  install(TARGETS gridwend-server gridwend_cli COMPONENT programs)
  install(FILES packaging/gridwend.service DESTINATION lib/systemd/system COMPONENT programs)
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/gridwend)

# Installs one component of the CMake package, with its headers and the libraries that it links.
function(gridwend_install component headers)
  if(TARGET gridwend_${component})
    install(TARGETS gridwend_${component} ${ARGN} EXPORT gridwend-${component} COMPONENT libraries
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT gridwend-${component} NAMESPACE gridwend:: DESTINATION ${package_dir}
            COMPONENT libraries)
    install(DIRECTORY ${headers} TYPE INCLUDE COMPONENT libraries)
  endif()
endfunction()

gridwend_install(engine core/include/ gridwend_types)
gridwend_install(import client/import/include/)
gridwend_install(client "client/include/;proto/include/;proto/gridwend" gridwend_wire gridwend_proto)

set(version_file ${PROJECT_BINARY_DIR}/gridwend-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY AnyNewerVersion)
install(FILES cmake/gridwend-config.cmake ${version_file} DESTINATION ${package_dir}
        COMPONENT libraries)
