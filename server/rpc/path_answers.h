#pragma once

#include <deque>
#include <string>

#include "absl/status/statusor.h"
#include "core/search/find_path.h"
#include "gridwend/v1/pathfinder.pb.h"
#include "server/rpc/backend.h"

namespace gridwend::server {

// The lane that a query starts in.
inline Lane LaneOf(const v1::PathQuery& query) {
  return query.exact() || query.mover().has_own_agent() ? Lane::kSlow : Lane::kQuick;
}

// Answers path queries one after another, and reuses its memory between them.
class PathSearcher {
 public:
  explicit PathSearcher(core::Interrupt interrupt);

  absl::StatusOr<core::PathResult> Find(const core::Snapshot& snapshot, const v1::PathQuery& query);

 private:
  core::SearchScratch& scratch_;
  core::PathQuery query_;
};

// Answers on their way out, as serialised BatchFindPathsResponse or StreamPathsResponse messages,
// which are the same on the wire. Each message takes as many answers as fit in a piece.
class AnswerQueue {
 public:
  void Add(uint64_t id, core::Version version, const absl::StatusOr<core::PathResult>& result);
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
