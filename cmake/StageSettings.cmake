# CPack runs this. /etc lies outside any prefix, so `cmake --install` leaves it alone.
# The file may come to hold a database's password, and systemd reads it as root.
file(COPY ${CMAKE_CURRENT_LIST_DIR}/../packaging/environment
     DESTINATION ${CPACK_TEMPORARY_DIRECTORY}/programs/etc/gridwend
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE)
