#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/live/map_version.h"
#include "core/search/find_path.h"
#include "gridwend/v1/pathfinder.pb.h"

// Between the wire's messages and the engine's types. Reading checks what only the wire can get
// wrong, such as a missing field or an unknown enum value, and fails with InvalidArgument. The
// engine checks the values themselves.
namespace gridwend::server {

inline core::Point FromProto(const v1::Point& point) { return {point.x(), point.y()}; }
inline core::Rect FromProto(const v1::Rect& rect) {
  return {rect.x(), rect.y(), rect.has_width() ? rect.width() : 1,
          rect.has_height() ? rect.height() : 1};
}
std::vector<core::Point> FromProto(const google::protobuf::RepeatedPtrField<v1::Point>& points);
absl::StatusOr<core::Rules> FromProto(const v1::Rules& rules);
absl::StatusOr<core::BuildOptions> FromProto(const v1::BuildOptions& options);
absl::StatusOr<core::Lifetime> FromProto(const v1::Lifetime& lifetime);

// These two overwrite all of `out` but its interrupt, and reuse its memory.
absl::Status FromProto(const v1::Mover& mover, core::Mover& out);
absl::Status FromProto(const v1::PathQuery& query, core::PathQuery& out);

absl::Status Require(bool is_set, const char* field);
absl::Status UnknownValueError(const char* field, int value);
// "the batch has 10001 queries; this server takes at most 10000 (--max-batch-queries)"
absl::Status CheckLimit(const char* whole, int64_t count, const char* parts, int64_t limit,
                        const char* flag);

inline void ToProto(core::Point point, v1::Point& out) {
  out.set_x(point.x);
  out.set_y(point.y);
}
void ToProto(const core::Rect& rect, v1::Rect& out);
void ToProto(const core::Rules& rules, v1::Rules& out);
// Visits every part of the map, to count its bytes.
void ToProto(const core::MapVersion& map, v1::MapInfo& out);
// Overwrites `out`, and gives it the coordinates of `points` alone.
void ToProto(const core::PathResult& path, std::span<const core::Point> points, v1::Path& out);

void AppendPoints(std::span<const core::Point> points,
                  google::protobuf::RepeatedField<int32_t>& out);

}  // namespace gridwend::server
