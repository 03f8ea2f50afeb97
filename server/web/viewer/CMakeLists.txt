file(GLOB files CONFIGURE_DEPENDS static/*.html static/*.css static/*.js static/*.svg)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/assets.cc)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake
  DEPENDS ${files} Embed.cmake
  VERBATIM)

add_library(gridwend_viewer STATIC ${embedded})
gridwend_target(gridwend_viewer)
