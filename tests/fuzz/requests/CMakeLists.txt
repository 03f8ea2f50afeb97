gridwend_fuzzer(request_fuzzer SOURCES request_fuzzer.cc random_message.cc LIBRARIES gridwend_server)

option(GRIDWEND_FUZZ_ENGINE "Let the engine's coverage guide request_fuzzer too; slows the tests" OFF)

if(GRIDWEND_SANITIZE MATCHES "address")
  set(coverage -fsanitize-coverage=inline-8bit-counters,pc-table)
  target_compile_options(gridwend_server PRIVATE ${coverage})
  if(GRIDWEND_FUZZ_ENGINE)
    target_compile_options(gridwend_engine PRIVATE ${coverage})
  endif()
  add_test(NAME fuzz_requests COMMAND request_fuzzer -seed=1 -runs=5000 -max_total_time=10
           -max_len=512 -len_control=0 -print_funcs=0 -timeout=60)
  set_tests_properties(fuzz_requests PROPERTIES LABELS fuzz TIMEOUT 180)
endif()
