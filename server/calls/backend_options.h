#pragma once

#include <cstdint>

#include "server/calls/clock.h"

namespace gridwend::server {

// What one request may ask for.
struct Limits {
  int64_t map_cells = int64_t{4096} * 4096;
  int64_t batch_queries = 10'000;
  int64_t matrix_pairs = 1'000'000;
  // Units times ticks.
  int64_t crowd_moves = 50'000'000;
  int64_t edit_cells = 1'000'000;
};

struct BackendOptions {
  Limits limits;
  int quick_threads = 1;
  int slow_threads = 1;
  int max_queue = 4096;
  Seconds max_queue_wait{0.5};
  int max_calls = 16384;
  int64_t max_buffer_bytes = int64_t{1} << 30;
  int64_t max_query_bytes = int64_t{1} << 30;
  // A call that has waited this long on its caller is cancelled, if buffers are short or it holds a
  // version that has been replaced.
  Seconds stall_timeout{30};
  // A query that takes this long is logged.
  Seconds slow_query{0.1};
  Seconds max_connection_age{60};
};

}  // namespace gridwend::server
