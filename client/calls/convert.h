#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "gridwend/maps.h"
#include "gridwend/queries.h"
#include "gridwend/v1/pathfinder.pb.h"

// Between the library's types and the protobuf messages.
namespace gridwend::internal {

using PackedInts = google::protobuf::RepeatedField<int32_t>;

// Protobuf strings must be UTF-8, and one that is not would fail its whole batch or stream. Such
// text is escaped, so that the server refuses just that name, and can quote it.
std::string ToWireText(const std::string& text);

// InvalidArgument for text that is not UTF-8, which escaping would rename.
absl::Status CheckText(const Rules& rules);

void Write(Point point, v1::Point& out);
void Write(const Rect& rect, v1::Rect& out);
void Write(const Rules& rules, v1::Rules& out);
void Write(const Lifetime& lifetime, v1::Lifetime& out);
void Write(const Mover& mover, v1::Mover& out);
void Write(const PathQuery& query, v1::PathQuery& out);

Point Read(const v1::Point& point);
Rect Read(const v1::Rect& rect);
Rules Read(const v1::Rules& rules);
MapInfo Read(const v1::MapInfo& info);

// Appends packed x, y pairs.
void AppendPoints(const PackedInts& coordinates, std::vector<Point>& points);

// The points stay as they travelled, until FinishPath.
Path Read(const v1::Path& path, uint64_t version);
absl::StatusOr<Path> Read(const v1::PathAnswer& answer);

// Gives the path the shape that its query asked for.
void FinishPath(PathShape shape, Path& path);

}  // namespace gridwend::internal
