#include <algorithm>

#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "proto/wire/wire.h"
#include "server/calls/query_runner.h"
#include "server/handlers/handlers.h"

namespace gridwend::server {
namespace {

absl::StatusOr<Piece> DescribeMap(const Work& work) {
  return work.task.Paced([&]() -> absl::StatusOr<Piece> {
    return Piece{wire::Serialise<v1::GetMapResponse>(
        MapDescription{Describe(work.map), work.map.snapshot.rules()})};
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
  MapPage described = {.next_page_token = page.next_after};
  for (const PinnedMap& map : page.maps) described.maps.push_back(Describe(*map));
  return wire::Serialise<v1::ListMapsResponse>(described);
}

// The pieces are whole rows. The query that sends them keeps the map pinned.
absl::StatusOr<LongAnswer> AnswerDownload(const Work& work) {
  const core::Box bounds = work.map.snapshot.cells().bounds();
  const auto serialise = [&map = work.map, bounds](wire::Cutter& cutter) {
    v1::DownloadMapResponse response;
    if (cutter.is_first_piece())
      wire::Write(MapDescription{Describe(map), map.snapshot.rules()}, response);
    const auto [first, count] = cutter.Take(bounds.height, bounds.width);
    response.set_cells(map.snapshot.cells().Read(
        {0, static_cast<int>(first), bounds.width, static_cast<int>(count)}));
    return response.SerializeAsString();
  };
  return LongAnswer{0, serialise};
}

}  // namespace

void GetMap(const CallPtr& call, const Shared<v1::GetMapRequest>& request) {
  PinMap(
      call, request->map(), BoundsOf(*request),
      [call](const PinnedMap& map) { RunQuery(call, map, Lane::kQuick, DescribeMap); },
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
