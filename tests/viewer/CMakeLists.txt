gridwend_python_test(viewer viewer viewer_test.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
