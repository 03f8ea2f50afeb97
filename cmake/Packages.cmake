# `cpack` makes two Debian packages: gridwend has the programs, and libgridwend-dev the libraries.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gridwend project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME gridwend)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PROGRAMS_DESCRIPTION "The server, its systemd unit and the command line.")
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_DEPENDS passwd)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/debian/postinst
                                                ${PROJECT_SOURCE_DIR}/packaging/debian/prerm
                                                ${PROJECT_SOURCE_DIR}/packaging/debian/conffiles)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/StageSettings.cmake)

# A program that links the static libraries needs what they were built with.
file(STRINGS ${PROJECT_SOURCE_DIR}/scripts/lib/packages.txt client_packages REGEX "^client ")
string(REGEX REPLACE "(^|;)client" "" client_packages "${client_packages}")
string(STRIP "${client_packages}" client_packages)
string(REPLACE " " ", " CPACK_DEBIAN_LIBRARIES_PACKAGE_DEPENDS "${client_packages}")
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_NAME libgridwend-dev)
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARIES_DESCRIPTION "The C++ engine, client and importers, and the .proto file.")

include(CPack)
