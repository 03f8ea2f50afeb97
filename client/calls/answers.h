#pragma once

#include "absl/status/statusor.h"
#include "client/transport/errors.h"
#include "proto/wire/batches.h"
#include "proto/wire/wire.h"

// The queries and answers of batches and streams. A path in cells travels as its corners, which are
// far fewer, and the client expands it.
namespace gridwend::internal {

inline bool NeedsExpanding(const PathQuery& query) { return query.shape == PathShape::kCells; }
bool NeedsExpanding(const auto& /*query*/) { return false; }

inline void WriteQuery(const PathQuery& query, v1::PathQuery& message) {
  wire::Write(query, message);
  if (NeedsExpanding(query)) message.set_shape(v1::PATH_SHAPE_CORNERS);
}
void WriteQuery(const auto& query, auto& message) { wire::Write(query, message); }

// Takes an answer, or, if `goes_on`, a further piece of the path in `answer`.
inline void ReadAnswer(const v1::PathAnswer& message, bool goes_on,
                       absl::StatusOr<wire::AnyAnswer>& answer) {
  if (message.has_error()) {
    answer = ErrorFromCode(message.error().code(), message.error().message());
    return;
  }
  wire::Reader way;
  if (Path* path = goes_on && answer.ok() ? std::get_if<Path>(&*answer) : nullptr) {
    CarryLists(way, *path, message.path());
  } else if (message.has_sight()) {
    Carry(way, answer.emplace().emplace<Sight>(), message);
  } else if (message.has_verdict()) {
    Carry(way, answer.emplace().emplace<PathVerdict>(), message);
  } else {
    Carry(way, answer.emplace().emplace<Path>(), message);
  }
  if (!way.status().ok()) answer = MalformedResponse();
}

// A whole answer, as its query asked for it.
template <typename Answer>
absl::StatusOr<Answer> FinishAnswer(absl::StatusOr<wire::AnyAnswer>&& any, bool needs_expanding) {
  if (!any.ok()) return any.status();
  if (!std::holds_alternative<Answer>(*any)) return MalformedResponse();
  if (needs_expanding) ExpandCorners(std::get<Path>(*any));
  return std::get<Answer>(*std::move(any));
}

}  // namespace gridwend::internal
