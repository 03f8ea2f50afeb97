#pragma once

#include <deque>
#include <string>

#include "absl/status/statusor.h"
#include "core/query/query_context.h"
#include "gridwend/v1/pathfinder.pb.h"
#include "server/calls/backend.h"

namespace gridwend::server {

// The lane that a query starts in.
inline Lane LaneOf(const v1::PathQuery& query) {
  return query.exact() || query.mover().has_own_agent() ? Lane::kSlow : Lane::kQuick;
}

absl::StatusOr<Path> FindPathOn(const MapVersion& map, const v1::PathQuery& query,
                                core::QueryContext& context);

// Answers on their way out, as serialised BatchFindPathsResponse or StreamPathsResponse messages,
// which are the same on the wire. Each message takes as many answers as fit in a piece.
class AnswerQueue {
 public:
  void Add(uint64_t id, Version version, absl::StatusOr<Path> result);
  // Moves all of `other` to the end.
  void Append(AnswerQueue& other);

  // An empty queue gives a message with no answers.
  std::string TakeMessage();

  bool empty() const { return messages_.empty(); }
  size_t bytes() const { return bytes_; }

 private:
  void Push();
  std::string& MessageWithRoomFor(size_t bytes);

  v1::PathAnswer answer_;
  std::deque<std::string> messages_;
  size_t bytes_ = 0;
};

}  // namespace gridwend::server
