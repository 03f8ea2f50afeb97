#pragma once

#include "absl/status/statusor.h"
#include "client/transport/errors.h"
#include "proto/wire/wire.h"

// A path in cells travels as its corners, which are far fewer, and the client expands it.
namespace gridwend::internal {

inline void WritePathQuery(const PathQuery& query, v1::PathQuery& message) {
  wire::Write(query, message);
  if (query.shape == PathShape::kCells) message.set_shape(v1::PATH_SHAPE_CORNERS);
}

// Takes an answer, or, if `goes_on`, a further piece of the one in `path`.
inline void ReadAnswer(const v1::PathAnswer& answer, bool goes_on, absl::StatusOr<Path>& path) {
  if (answer.has_error()) {
    path = ErrorFromCode(answer.error().code(), answer.error().message());
    return;
  }
  wire::Reader way;
  if (goes_on && path.ok()) {
    CarryLists(way, *path, answer.path());
  } else {
    Carry(way, path.emplace(), answer);
  }
  if (!way.status().ok()) path = MalformedResponse();
}

// Gives a whole path the shape that its query asked for.
inline void FinishPath(PathShape shape, Path& path) {
  if (shape == PathShape::kCells) ExpandCorners(path);
}

}  // namespace gridwend::internal
