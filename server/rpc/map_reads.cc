#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/search/inspect.h"
#include "server/rpc/convert.h"
#include "server/rpc/handlers.h"
#include "server/rpc/query_runner.h"

namespace gridwend::server {
namespace {

absl::StatusOr<Piece> DescribeMap(const Work& work) {
  v1::GetMapResponse response;
  ToProto(work.map, *response.mutable_map());
  ToProto(work.map.snapshot.rules(), *response.mutable_rules());
  return Piece{response.SerializeAsString()};
}

absl::StatusOr<std::string> ListPage(const Call& call, const v1::ListMapsRequest& request) {
  constexpr int kUsualPageSize = 100;
  constexpr int kMostPageSize = 1000;
  if (request.page_size() < 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("page_size is ", request.page_size(), "; it must not be negative"));
  }
  const int size = request.page_size() == 0 ? kUsualPageSize : request.page_size();
  GRIDWEND_ASSIGN_OR_RETURN(const core::MapPage page,
                            call.backend().maps().List(request.prefix(), request.page_token(),
                                                       std::min(size, kMostPageSize)));
  v1::ListMapsResponse response;
  for (const core::PinnedMap& map : page.maps) {
    GRIDWEND_RETURN_IF_ERROR(call.CheckWanted());
    ToProto(*map, *response.add_maps());
  }
  response.set_next_page_token(page.next_after);
  return response.SerializeAsString();
}

// The pieces are whole rows. The query that sends them keeps the map pinned.
absl::StatusOr<LongAnswer> AnswerDownload(const v1::DownloadMapRequest& /*request*/,
                                          const Work& work) {
  const core::Rect bounds = work.map.snapshot.cells().bounds();
  const auto serialise = [&map = work.map, bounds](size_t first, size_t count) {
    v1::DownloadMapResponse response;
    if (first == 0) {
      ToProto(map, *response.mutable_map());
      ToProto(map.snapshot.rules(), *response.mutable_rules());
    }
    response.set_cells(map.snapshot.cells().Read(
        {0, static_cast<int>(first), bounds.width, static_cast<int>(count)}));
    return response.SerializeAsString();
  };
  return LongAnswer{.items = static_cast<size_t>(bounds.height),
                    .item_bytes = static_cast<size_t>(bounds.width),
                    .holds_items = false,
                    .serialise = serialise};
}

template <typename Value>
absl::StatusOr<LongAnswer> ValuesAnswer(absl::StatusOr<std::vector<Value>> values,
                                        const v1::InspectMapResponse& heading) {
  GRIDWEND_RETURN_IF_ERROR(values.status());
  const auto kept = std::make_shared<const std::vector<Value>>(*std::move(values));
  const auto serialise = [kept, heading](size_t first, size_t count) {
    v1::InspectMapResponse response = heading;
    response.mutable_values()->Add(kept->begin() + first, kept->begin() + first + count);
    return response.SerializeAsString();
  };
  return LongAnswer{.items = kept->size(), .item_bytes = sizeof(Value) + 1, .serialise = serialise};
}

// The items are the transitions, and then the edges.
absl::StatusOr<LongAnswer> GraphAnswer(absl::StatusOr<core::InspectedGraph> graph,
                                       const v1::InspectMapResponse& heading) {
  GRIDWEND_RETURN_IF_ERROR(graph.status());
  const auto kept = std::make_shared<const core::InspectedGraph>(*std::move(graph));
  const auto serialise = [kept, heading](size_t first, size_t count) {
    v1::InspectMapResponse response = heading;
    for (size_t item = first; item < first + count; ++item) {
      if (item < kept->transitions.size()) {
        AppendPoints({&kept->transitions[item], 1}, *response.mutable_transitions());
        continue;
      }
      const core::InspectedEdge& edge = kept->edges[item - kept->transitions.size()];
      AppendPoints(std::array{edge.from, edge.to}, *response.mutable_edges());
      response.add_edge_costs(edge.cost);
    }
    return response.SerializeAsString();
  };
  return LongAnswer{.items = kept->transitions.size() + kept->edges.size(),
                    .item_bytes = sizeof(core::InspectedEdge),
                    .serialise = serialise};
}

absl::StatusOr<LongAnswer> AnswerInspect(const v1::InspectMapRequest& request, const Work& work) {
  const core::Snapshot& snapshot = work.map.snapshot;
  const core::Rect window =
      request.has_window() ? FromProto(request.window()) : snapshot.cells().bounds();
  v1::InspectMapResponse heading;
  heading.set_version(work.map.version);
  ToProto(window, *heading.mutable_window());
  switch (request.layer()) {
    case v1::INSPECT_LAYER_CLEARANCE:
      return ValuesAnswer(core::InspectClearance(snapshot, request.agent(), window), heading);
    case v1::INSPECT_LAYER_REGIONS:
      return ValuesAnswer(core::InspectRegions(snapshot, request.agent(), window), heading);
    case v1::INSPECT_LAYER_GRAPH:
      return GraphAnswer(core::InspectGraph(snapshot, request.agent(), window), heading);
    case v1::INSPECT_LAYER_UNSPECIFIED:
      return Require(false, "layer");
    default:
      return UnknownValueError("layer", request.layer());
  }
}

}  // namespace

void GetMap(const CallPtr& call, const Shared<v1::GetMapRequest>& request) {
  PinMap(
      call, request->map(), BoundsOf(*request),
      [call](const core::PinnedMap& map) {
        RunQuery(call, map, LaneToDescribe(*map), DescribeMap);
      },
      MapUse::kPeek);
}

void ListMaps(const CallPtr& call, const Shared<v1::ListMapsRequest>& request) {
  const auto list = [call, request] {
    call->Submit(Lane::kSlow, [call, request] {
      absl::StatusOr<std::string> page = ListPage(*call, *request);
      if (!call->Failed(page.status())) call->Reply(*std::move(page));
    });
  };
  request->catch_up() ? call->backend().maps().CatchUp(list) : list();
}

void DownloadMap(const CallPtr& call, const Shared<v1::DownloadMapRequest>& request) {
  ServeQuery(call, request, Lane::kSlow, AnswerDownload);
}

void InspectMap(const CallPtr& call, const Shared<v1::InspectMapRequest>& request) {
  ServeQuery(call, request, Lane::kSlow, AnswerInspect);
}

}  // namespace gridwend::server
