#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "proto/wire/wire.h"
#include "server/calls/query_runner.h"
#include "server/handlers/handlers.h"

namespace gridwend::server {
namespace {

absl::StatusOr<Piece> DescribeMap(const Work& work, bool brief) {
  return work.task.Paced([&]() -> absl::StatusOr<Piece> {
    return Piece{wire::Serialise<v1::GetMapResponse>(
        MapDescription{Describe(work.map, brief), work.map.snapshot.rules()})};
  });
}

absl::StatusOr<std::string> ListPage(const Call& call, const v1::ListMapsRequest& request) {
  constexpr int kUsualPageSize = 100;
  constexpr int kMostPageSize = 1000;
  if (request.page_size() < 0) {
    return Invalid("page_size is ", request.page_size(), "; it must not be negative");
  }
  const int size = request.page_size() == 0 ? kUsualPageSize : request.page_size();
  GRIDWEND_ASSIGN_OR_RETURN(const CatalogPage page,
                            call.backend().maps().List(request.prefix(), request.page_token(),
                                                       std::min(size, kMostPageSize)));
  wire::Cutter cutter(wire::kMostResponseBytes / 2);
  MapPage described = {cutter.Take(page.maps, [](const PinnedMap& map) { return Describe(*map); }),
                       page.next_after};
  if (cutter.EndPiece()) described.next_page_token = described.maps.back().name;
  return wire::Serialise<v1::ListMapsResponse>(described);
}

// Sends whole rows, then the links and then the fences. Its query keeps the map pinned.
class Download {
 public:
  explicit Download(const MapVersion& map)
      : map_(map), world_(map.snapshot.world()), fences_(world_.ListFences()) {
    world_.links().ForEach([&](const core::PlacedLink& link) { links_.push_back(&link); });
    std::ranges::sort(links_, core::Spending(std::less()), &core::PlacedLink::name);
  }

  size_t held_bytes() const {
    return links_.size() * sizeof(void*) + fences_.size() * sizeof(Fence);
  }

  std::string SerialiseNext(wire::Cutter& cutter) const {
    v1::DownloadMapResponse response;
    if (cutter.is_first_piece())
      wire::Write(MapDescription{Describe(map_), map_.snapshot.rules()}, response);
    for (int floor = 0; floor < world_.floors(); ++floor) {
      const core::TerrainGrid& cells = world_.cells(floor);
      const auto [first, rows] = cutter.TakeRun(cells.height(), cells.width());
      if (rows == 0) continue;
      *response.mutable_cells() +=
          cells.Read({0, static_cast<int>(first), cells.width(), static_cast<int>(rows)});
    }
    const auto show = [&](const core::PlacedLink* link) { return link->Show(world_.frame()); };
    const Grid piece = {.links = cutter.Take(links_, show), .fences = cutter.Take(fences_)};
    wire::Write(piece, response, cutter.writer());
    return response.SerializeAsString();
  }

 private:
  const MapVersion& map_;
  const core::World& world_;
  std::vector<const core::PlacedLink*> links_;
  const std::vector<Fence> fences_;
};

absl::StatusOr<LongAnswer> AnswerDownload(const Work& work) {
  return work.task.Paced([&]() -> absl::StatusOr<LongAnswer> {
    const auto download = std::make_shared<const Download>(work.map);
    return LongAnswer{download->held_bytes(), std::bind_front(&Download::SerialiseNext, download)};
  });
}

}  // namespace

void GetMap(const CallPtr& call, const Shared<v1::GetMapRequest>& request) {
  PinMap(
      call, request->map(), BoundsOf(*request),
      [call, brief = request->brief()](const PinnedMap& map) {
        RunQuery(call, map, Lane::kQuick,
                 [brief](const Work& work) { return DescribeMap(work, brief); });
      },
      MapUse::kPeek);
}

void ListMaps(const CallPtr& call, const Shared<v1::ListMapsRequest>& request) {
  const auto list = [call, request] {
    call->SubmitTask(Lane::kQuick, [call, request](Task& task) {
      absl::StatusOr<std::string> page = task.Paced([&] { return ListPage(*call, *request); });
      if (!call->Failed(page.status())) call->Reply(*std::move(page));
    });
  };
  request->catch_up() ? call->backend().maps().CatchUp(list) : list();
}

void DownloadMap(const CallPtr& call, const Shared<v1::DownloadMapRequest>& request) {
  PinAndRun(call, *request, Lane::kSlow, InPieces(AnswerDownload));
}

}  // namespace gridwend::server
