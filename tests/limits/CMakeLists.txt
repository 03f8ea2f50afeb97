# A sanitizer's memory and speed say nothing of the server's.
if(NOT GRIDWEND_SANITIZE)
  foreach(part IN ITEMS corners memory turns rollout sizes)
    gridwend_python_test(limits.${part} limits ${part}_test.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  endforeach()
endif()
