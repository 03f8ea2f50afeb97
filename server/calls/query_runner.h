#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "core/query/scene.h"
#include "proto/wire/cutter.h"
#include "server/calls/call.h"
#include "server/catalog/map_catalog.h"
#include "server/metrics/ledger.h"

// Takes a read from its map's name to its last response: pins a version, runs the work in a lane,
// and sends the result a piece at a time, as fast as the caller takes it.
namespace gridwend::server {

// About the size of one response of a long answer.
inline constexpr size_t kPieceBytes = 256 << 10;

// One of core/query/questions.h.
template <typename Query, typename Answer>
using Question = absl::StatusOr<Answer> (*)(const core::Scene&, const Query&, core::QueryContext&);

// What the work on one piece has.
struct Work {
  const MapVersion& map;
  Task& task;
  Ledger& ledger;
};

// One serialised response.
struct Piece {
  std::string bytes;
  bool is_last = true;
  Lane next_lane = Lane::kQuick;
};

// Called for each piece in turn.
using Answerer = std::function<absl::StatusOr<Piece>(const Work&)>;

// A result that is cut into pieces.
struct LongAnswer {
  // The memory that it keeps until the last.
  size_t held_bytes = 0;
  std::function<std::string(wire::Cutter&)> serialise_next;
};

// Calls `compute` once, and charges its result to the server's buffers until the last piece.
Answerer InPieces(std::function<absl::StatusOr<LongAnswer>(const Work&)> compute);

// Whether a wait could turn `found`, the map as it is now, into one that meets `bounds`.
bool MustAwait(const absl::StatusOr<PinnedMap>& found, VersionBounds bounds);

template <typename Request>
VersionBounds BoundsOf(const Request& request) {
  return {.min = request.min_version(), .seen = request.seen_version()};
}

// Passes the map to `then`, at once or after a wait that holds no thread, or fails the call.
void PinMap(const CallPtr& call, const std::string& name, VersionBounds bounds,
            std::function<void(PinnedMap)> then, MapUse use = MapUse::kUse);

void RunQuery(const CallPtr& call, PinnedMap map, Lane lane, Answerer answer);

template <typename Request>
void PinAndRun(const CallPtr& call, const Request& request, Lane lane, Answerer answer) {
  PinMap(call, request.map(), BoundsOf(request),
         [call, lane, answer = std::move(answer)](PinnedMap map) mutable {
           RunQuery(call, std::move(map), lane, std::move(answer));
         });
}

}  // namespace gridwend::server
