gridwend_python_test(viewer viewer viewer_test.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
foreach(part IN ITEMS access demo play staleness undo worlds)
  gridwend_python_test(viewer.${part} viewer ${part}_test.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()
