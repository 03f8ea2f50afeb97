#pragma once

#include <utility>

#include "absl/status/status.h"

// Leaves the function with `call`'s absl::Status, if that is an error.
#define GRIDWEND_TRY(call)                                            \
  do {                                                                \
    if (absl::Status failure = (call); !failure.ok()) return failure; \
  } while (false)

// The same for an absl::StatusOr, whose value otherwise goes to `target`.
#define GRIDWEND_TAKE(target, call) GRIDWEND_TAKE_ON_LINE(__LINE__, target, call)

#define GRIDWEND_TAKE_ON_LINE(line, target, call) GRIDWEND_TAKE_AS(line, target, call)
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define GRIDWEND_TAKE_AS(line, target, call)            \
  auto taken_##line = (call);                           \
  if (!taken_##line.ok()) return taken_##line.status(); \
  target = *std::move(taken_##line)
// NOLINTEND(bugprone-macro-parentheses)
