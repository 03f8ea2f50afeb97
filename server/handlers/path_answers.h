#pragma once

#include <deque>
#include <string>

#include "absl/status/statusor.h"
#include "gridwend/v1/pathfinder.pb.h"
#include "proto/wire/batches.h"
#include "server/calls/backend.h"
#include "server/handlers/shared_scenes.h"
#include "server/metrics/ledger.h"

namespace gridwend::server {

// Answers one query, alone or of a batch or a stream, and books it to the map. `shared` is null
// without shared obstacles.
absl::StatusOr<wire::AnyAnswer> AnswerQuery(const MapVersion& map, const SharedScene* shared,
                                            wire::AnyQuery query, Ledger& ledger);

// Answers on their way out, as serialised BatchFindPathsResponse or StreamPathsResponse messages,
// which are the same on the wire. Each message takes as many answers as fit in a piece. They
// count against the buffers.
class AnswerQueue {
 public:
  explicit AnswerQueue(Budget& buffers) : buffers_(buffers), lease_(buffers) {}

  // Where there is no room for an answer, or `task` is stopped while it is written, `result`
  // becomes that error.
  void Add(uint64_t id, Version version, absl::StatusOr<wire::AnyAnswer>& result, Task& task);
  void AddError(uint64_t id, Version version, const absl::Status& error);
  // Moves all of `other` to the end.
  void Append(AnswerQueue& other);

  // An empty queue gives a message with no answers.
  std::string TakeMessage();

  bool empty() const { return messages_.empty(); }
  size_t bytes() const { return bytes_; }

 private:
  absl::Status AddAnswer(uint64_t id, Version version, const Path& path, Task& task);
  // For an answer of a few bytes.
  absl::Status AddAnswer(uint64_t id, Version version, const auto& answer, Task& task);
  void PushPieces(uint64_t id, Version version, const Path& path);
  v1::PathAnswer& Start(uint64_t id, Version version);
  v1::Path& StartPath(uint64_t id, Version version);
  void Push();
  void NoteBytes(size_t bytes) { lease_.Settle(static_cast<int64_t>(bytes_ = bytes)); }
  bool LastHasRoomFor(size_t bytes) const;

  Budget& buffers_;
  Budget::Lease lease_;
  v1::PathAnswer answer_;
  std::deque<std::string> messages_;
  size_t bytes_ = 0;
};

}  // namespace gridwend::server
