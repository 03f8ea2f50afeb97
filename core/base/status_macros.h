#pragma once

#include <utility>

#include "absl/status/status.h"

// Returns from the enclosing function if `expression`, an absl::Status, is an error.
#define GRIDWEND_RETURN_IF_ERROR(expression)                                  \
  do {                                                                        \
    if (absl::Status gridwend_status = (expression); !gridwend_status.ok()) { \
      return gridwend_status;                                                 \
    }                                                                         \
  } while (false)

#define GRIDWEND_JOIN_EXPANDED(a, b) a##b
#define GRIDWEND_JOIN(a, b) GRIDWEND_JOIN_EXPANDED(a, b)

// Assigns the value of `expression`, an absl::StatusOr, to `target`, or returns its error.
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define GRIDWEND_ASSIGN_OR_RETURN(target, expression)           \
  auto GRIDWEND_JOIN(gridwend_result, __LINE__) = (expression); \
  if (!GRIDWEND_JOIN(gridwend_result, __LINE__).ok()) {         \
    return GRIDWEND_JOIN(gridwend_result, __LINE__).status();   \
  }                                                             \
  target = *std::move(GRIDWEND_JOIN(gridwend_result, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)
