# Writes OUTPUT, a C++ source file that defines ViewerAssets() as the FILES.

set(type.html "text/html; charset=utf-8")
set(type.css "text/css; charset=utf-8")
set(type.js "text/javascript; charset=utf-8")
set(type.svg "image/svg+xml")

set(entries "")
foreach(file IN LISTS FILES)
  get_filename_component(name ${file} NAME)
  get_filename_component(extension ${file} LAST_EXT)
  set(path /viewer/${name})
  if(name STREQUAL index.html)
    set(path /)
  endif()
  file(SIZE ${file} size)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes "${hex}")
  string(APPEND entries "      {\"${path}\", \"${type${extension}}\", {\"${bytes}\", ${size}}},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"server/web/viewer/assets.h\"

std::span<const gridwend::server::ViewerAsset> gridwend::server::ViewerAssets() {
  static constexpr ViewerAsset kAssets[] = {
${entries}  };
  return kAssets;
}
")
