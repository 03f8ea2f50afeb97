#include <algorithm>

#include "absl/strings/str_cat.h"
#include "client/calls/typed_call.h"
#include "gridwend/client.h"

// The client's calls that store, change and describe maps.
namespace gridwend {
namespace internal {
namespace {

constexpr size_t kCellsInUploadMessage = size_t{1} << 20;
constexpr absl::Duration kDefaultUploadTimeout = absl::Minutes(10);

absl::Status CheckUpload(const Grid& grid, const Rules& rules) {
  if (int64_t{grid.width} * grid.height != static_cast<int64_t>(grid.cells.size())) {
    return absl::InvalidArgumentError(absl::StrCat("the ", grid.width, "x", grid.height,
                                                   " grid has ", grid.cells.size(), " cells"));
  }
  return CheckText(rules);
}

std::vector<std::string> UploadMessages(v1::MapHeader header, const std::string& cells) {
  v1::UploadMapRequest request;
  *request.mutable_header() = std::move(header);
  std::vector<std::string> messages;
  for (size_t at = 0; at == 0 || at < cells.size(); at += kCellsInUploadMessage) {
    request.set_cells(cells.substr(at, kCellsInUploadMessage));
    messages.push_back(request.SerializeAsString());
    request.clear_header();
  }
  return messages;
}

template <typename Options, typename Request>
void SetIdAndCondition(ClientCore& core, const Options& options, Request& request) {
  request.set_request_id(ToWireText(core.RequestId(options.request_id)));
  if (options.if_version) request.set_if_version(*options.if_version);
}

template <typename Request>
CallPlan PlanWrite(ClientCore& core, const char* method, const std::string& map,
                   const WriteOptions& options, Request& request) {
  request.set_map(ToWireText(map));
  SetIdAndCondition(core, options, request);
  return {.method = method,
          .requests = {request.SerializeAsString()},
          .deadline = core.DeadlineAfter(options.timeout),
          .map = map};
}

template <typename Response>
Reader<Response, MapInfo> InfoReader() {
  return {[](const Response& response, MapInfo& info) {
    info = Read(response.map());
    return response.has_map();
  }};
}

template <typename Response>
Reader<Response, uint64_t> VersionReader() {
  return {[](const Response& response, uint64_t& version) {
    version = response.version();
    return true;
  }};
}

bool AddDownload(const v1::DownloadMapResponse& response, MapContents& map) {
  if (response.has_map()) {
    map.info = Read(response.map());
    map.rules = Read(response.rules());
    map.grid = {.width = map.info.width, .height = map.info.height, .origin = map.info.origin};
  }
  map.grid.cells += response.cells();
  return true;
}

bool AddInspection(const v1::InspectMapResponse& response, Inspection& layer) {
  if (response.edges_size() != 4 * response.edge_costs_size()) return false;
  layer.version = response.version();
  if (response.has_window()) layer.window = Read(response.window());
  layer.values.insert(layer.values.end(), response.values().begin(), response.values().end());
  AppendPoints(response.transitions(), layer.transitions);
  std::vector<Point> ends;
  AppendPoints(response.edges(), ends);
  for (int i = 0; i < response.edge_costs_size(); ++i) {
    layer.edges.push_back({ends[2 * i], ends[2 * i + 1], response.edge_costs(i)});
  }
  return true;
}

}  // namespace
}  // namespace internal

using internal::CallKind;
using internal::Read;
using internal::Reader;
using internal::ToWireText;
using internal::Write;

Pending<MapInfo> Client::UploadMapAsync(const std::string& map, const Grid& grid,
                                        const Rules& rules, const UploadOptions& options) {
  if (absl::Status fault = internal::CheckUpload(grid, rules); !fault.ok()) {
    return internal::Refuse<MapInfo>(*core_, std::move(fault));
  }
  v1::MapHeader header;
  header.set_name(ToWireText(map));
  header.set_width(grid.width);
  header.set_height(grid.height);
  Write(grid.origin, *header.mutable_origin());
  Write(rules, *header.mutable_rules());
  Write(options.lifetime, *header.mutable_lifetime());
  if (options.cluster_size) header.mutable_options()->set_cluster_size(*options.cluster_size);
  header.mutable_options()->set_quality(options.quality == Quality::kCompact ? v1::QUALITY_COMPACT
                                                                             : v1::QUALITY_HIGH);
  internal::SetIdAndCondition(*core_, options, header);

  const absl::Duration usual = std::max(internal::kDefaultUploadTimeout, core_->options().timeout);
  const auto add = [progress = options.progress](const v1::UploadMapResponse& response,
                                                 MapInfo& info) {
    if (response.has_map()) info = Read(response.map());
    if (progress) progress(response.has_map() ? 1 : response.progress());
    return true;
  };
  return StartCall(
      *core_,
      {.method = "UploadMap",
       .kind = CallKind::kStreaming,
       .requests = internal::UploadMessages(std::move(header), grid.cells),
       .deadline = core_->DeadlineAfter(options.timeout.value_or(usual)),
       .map = map},
      Reader<v1::UploadMapResponse, MapInfo>{add, [](MapInfo& info) { return info.version != 0; }});
}

Pending<MapDescription> Client::GetMapAsync(const std::string& map, const ReadOptions& options) {
  v1::GetMapRequest request;
  const auto add = [](const v1::GetMapResponse& response, MapDescription& description) {
    description = {Read(response.map()), Read(response.rules())};
    return response.has_map();
  };
  return StartCall(*core_, PlanRead(*core_, "GetMap", CallKind::kUnary, map, options, request),
                   Reader<v1::GetMapResponse, MapDescription>{add});
}

Pending<MapPage> Client::ListMapsAsync(const ListOptions& options) {
  v1::ListMapsRequest request;
  request.set_prefix(ToWireText(options.prefix));
  request.set_page_size(options.page_size);
  request.set_page_token(ToWireText(options.page_token));
  request.set_catch_up(!core_->seen().empty());
  const auto add = [](const v1::ListMapsResponse& response, MapPage& page) {
    for (const v1::MapInfo& info : response.maps()) page.maps.push_back(Read(info));
    page.next_page_token = response.next_page_token();
    return true;
  };
  return StartCall(*core_,
                   {.method = "ListMaps",
                    .requests = {request.SerializeAsString()},
                    .deadline = core_->DeadlineAfter(options.timeout)},
                   Reader<v1::ListMapsResponse, MapPage>{add});
}

Pending<MapContents> Client::DownloadMapAsync(const std::string& map, const ReadOptions& options) {
  v1::DownloadMapRequest request;
  const auto is_whole = [](MapContents& contents) {
    return internal::CheckUpload(contents.grid, contents.rules).ok();
  };
  return StartCall(*core_,
                   PlanRead(*core_, "DownloadMap", CallKind::kStreaming, map, options, request),
                   Reader<v1::DownloadMapResponse, MapContents>{internal::AddDownload, is_whole});
}

Pending<uint64_t> Client::DeleteMapAsync(const std::string& map, const WriteOptions& options) {
  v1::DeleteMapRequest request;
  return StartCall(*core_, internal::PlanWrite(*core_, "DeleteMap", map, options, request),
                   internal::VersionReader<v1::DeleteMapResponse>());
}

Pending<MapInfo> Client::CloneMapAsync(const std::string& map, const std::string& new_name,
                                       const CloneOptions& options) {
  v1::CloneMapRequest request;
  request.set_new_name(ToWireText(new_name));
  Write(options.lifetime, *request.mutable_lifetime());
  internal::SetIdAndCondition(*core_, options, request);
  internal::CallPlan plan =
      PlanRead(*core_, "CloneMap", CallKind::kUnary, map,
               {.timeout = options.timeout, .min_version = options.min_version}, request);
  plan.map = new_name;
  return StartCall(*core_, std::move(plan), internal::InfoReader<v1::CloneMapResponse>());
}

Pending<uint64_t> Client::EditMapAsync(const std::string& map, const std::vector<CellEdit>& edits,
                                       const WriteOptions& options) {
  v1::EditMapRequest request;
  for (const CellEdit& edit : edits) {
    v1::CellEdit& added = *request.add_edits();
    Write(edit.area, *added.mutable_area());
    added.set_terrain(ToWireText(edit.terrain));
  }
  return StartCall(*core_, internal::PlanWrite(*core_, "EditMap", map, options, request),
                   internal::VersionReader<v1::EditMapResponse>());
}

Pending<MapInfo> Client::SetRulesAsync(const std::string& map, const Rules& rules,
                                       const WriteOptions& options) {
  if (absl::Status fault = internal::CheckText(rules); !fault.ok()) {
    return internal::Refuse<MapInfo>(*core_, std::move(fault));
  }
  v1::SetRulesRequest request;
  Write(rules, *request.mutable_rules());
  return StartCall(*core_, internal::PlanWrite(*core_, "SetRules", map, options, request),
                   internal::InfoReader<v1::SetRulesResponse>());
}

Pending<Inspection> Client::InspectMapAsync(const std::string& map, const InspectQuery& query,
                                            const ReadOptions& options) {
  constexpr std::array kLayers = {v1::INSPECT_LAYER_CLEARANCE, v1::INSPECT_LAYER_REGIONS,
                                  v1::INSPECT_LAYER_GRAPH};
  v1::InspectMapRequest request;
  request.set_agent(ToWireText(query.agent));
  request.set_layer(kLayers.at(static_cast<size_t>(query.layer)));
  if (query.window) Write(*query.window, *request.mutable_window());
  const auto is_whole = [graph = query.layer == InspectLayer::kGraph](Inspection& layer) {
    return graph || std::ssize(layer.values) == int64_t{layer.window.width} * layer.window.height;
  };
  return StartCall(*core_,
                   PlanRead(*core_, "InspectMap", CallKind::kStreaming, map, options, request),
                   Reader<v1::InspectMapResponse, Inspection>{internal::AddInspection, is_whole});
}

}  // namespace gridwend
