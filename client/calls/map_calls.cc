#include <algorithm>

#include "absl/strings/str_cat.h"
#include "client/calls/typed_call.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "gridwend/client.h"
#include "proto/wire/cutter.h"
#include "proto/wire/floors.h"

// The client's calls that store, change and describe maps.
namespace gridwend {
namespace internal {
namespace {

constexpr size_t kUploadMessageBytes = size_t{1} << 20;
constexpr absl::Duration kDefaultUploadTimeout = absl::Minutes(10);

// InvalidArgument for text that is not UTF-8, which ToWireText would rename.
absl::Status CheckText(const char* what, const std::string& text) {
  if (IsUtf8(text)) return absl::OkStatus();
  return Invalid(what, " ", Quoted(text), " must be UTF-8 text");
}

absl::Status CheckText(const Rules& rules) {
  for (const Terrain& terrain : rules.terrains) {
    GRIDWEND_RETURN_IF_ERROR(CheckText("terrain name", terrain.name));
    GRIDWEND_RETURN_IF_ERROR(CheckText("terrain symbols", terrain.symbols));
  }
  for (const Agent& agent : rules.agents)
    GRIDWEND_RETURN_IF_ERROR(CheckText("agent name", agent.name));
  return absl::OkStatus();
}

absl::Status CheckText(const std::vector<Link>& links) {
  for (const Link& link : links) GRIDWEND_RETURN_IF_ERROR(CheckText("link name", link.name));
  return absl::OkStatus();
}

absl::Status CheckUpload(const Grid& grid, const Rules& rules) {
  for (int floor = 0; floor < grid.floors(); ++floor) {
    if (wire::CellsOnFloor(grid, floor) == std::ssize(grid.cells_of(floor))) continue;
    return Invalid("the ", grid.bounds(floor).width, "x", grid.bounds(floor).height, " grid",
                   grid.floors() > 1 ? absl::StrCat(" of floor ", floor) : "", " has ",
                   grid.cells_of(floor).size(), " cells");
  }
  GRIDWEND_RETURN_IF_ERROR(CheckText(grid.links));
  return CheckText(rules);
}

std::vector<std::string> UploadMessages(v1::MapHeader header, const Grid& grid) {
  v1::UploadMapRequest request;
  *request.mutable_header() = std::move(header);
  std::vector<std::string> messages;
  wire::Cutter cutter(kUploadMessageBytes);
  do {
    for (int floor = 0; floor < grid.floors(); ++floor) {
      const auto [first, count] = cutter.TakeRun(grid.cells_of(floor).size(), 1);
      request.mutable_cells()->append(grid.cells_of(floor), first, count);
    }
    wire::Write(Grid{.links = cutter.Take(grid.links), .fences = cutter.Take(grid.fences)},
                request);
    messages.push_back(request.SerializeAsString());
    request.Clear();
  } while (cutter.EndPiece());
  return messages;
}

template <typename Options, typename Request>
void SetIdAndCondition(ClientCore& core, const Options& options, Request& request) {
  request.set_request_id(wire::ToWireText(core.RequestId(options.request_id)));
  if (options.if_version) request.set_if_version(*options.if_version);
  if constexpr (requires { options.replace; }) request.set_replace(options.replace);
}

template <typename Request>
CallPlan PlanWrite(ClientCore& core, const char* method, const std::string& map,
                   const WriteOptions& options, Request& request) {
  request.set_map(wire::ToWireText(map));
  SetIdAndCondition(core, options, request);
  return {.method = method,
          .requests = {request.SerializeAsString()},
          .deadline = core.DeadlineAfter(options.timeout),
          .map = map};
}

template <typename Response>
Assembler<Response, MapInfo> InfoAssembler() {
  return {[](const Response& response, MapInfo& info) {
    return response.has_map() && wire::ReadInto(response.map(), info).ok();
  }};
}

template <typename Response>
Assembler<Response, uint64_t> VersionAssembler() {
  return {[](const Response& response, uint64_t& version) {
    version = response.version();
    return true;
  }};
}

bool AddDownload(const v1::DownloadMapResponse& response, MapContents& map) {
  if (response.has_map()) {
    if (!wire::ReadInto(response.map(), map.info).ok() ||
        !wire::ReadInto(response.rules(), map.rules).ok())
      return false;
    map.grid = wire::EmptyGrid(map.info, map.info.origin);
  }
  return wire::AppendCells(response.cells(), map.grid) && wire::ReadInto(response, map.grid).ok();
}

bool IsWhole(MapContents& map) {
  return std::ssize(map.grid.links) == map.info.links &&
         std::ssize(map.grid.fences) == map.info.fences && CheckUpload(map.grid, map.rules).ok();
}

}  // namespace
}  // namespace internal

using internal::Assembler;
using internal::CallKind;

Pending<MapInfo> Client::UploadMapAsync(const std::string& map, const Grid& grid,
                                        const Rules& rules, const UploadOptions& options) {
  if (absl::Status fault = internal::CheckUpload(grid, rules); !fault.ok()) {
    return internal::AnswerAtOnce<MapInfo>(*core_, std::move(fault));
  }
  v1::MapHeader header;
  header.set_name(wire::ToWireText(map));
  const BuildOptions build = {options.cluster_size.value_or(0), options.quality};
  wire::MapHeader plain = {grid.width,       grid.height, rules,    build,
                           options.lifetime, grid.origin, grid.kind};
  for (const Floor& floor : grid.upper_floors)
    plain.upper_floors.push_back({floor.width, floor.height, floor.origin});
  wire::Write(plain, header);
  if (!options.cluster_size) header.mutable_options()->clear_cluster_size();
  internal::SetIdAndCondition(*core_, options, header);

  const absl::Duration usual = std::max(internal::kDefaultUploadTimeout, core_->options().timeout);
  const auto add = [progress = options.progress](const v1::UploadMapResponse& response,
                                                 MapInfo& info) {
    if (progress) progress(response.has_map() ? 1 : response.progress());
    return !response.has_map() || wire::ReadInto(response.map(), info).ok();
  };
  return StartCall(*core_,
                   {.method = "UploadMap",
                    .kind = CallKind::kStreaming,
                    .requests = internal::UploadMessages(std::move(header), grid),
                    .deadline = core_->DeadlineAfter(options.timeout.value_or(usual)),
                    .map = map},
                   Assembler<v1::UploadMapResponse, MapInfo>{
                       add, [](MapInfo& info) { return info.version != 0; }});
}

Pending<MapDescription> Client::GetMapAsync(const std::string& map, const ReadOptions& options) {
  v1::GetMapRequest request;
  request.set_brief(options.brief);
  return StartCall(*core_, PlanRead(*core_, "GetMap", CallKind::kUnary, map, options, request),
                   internal::Joining<v1::GetMapResponse, MapDescription>());
}

Pending<MapPage> Client::ListMapsAsync(const ListOptions& options) {
  v1::ListMapsRequest request;
  request.set_prefix(wire::ToWireText(options.prefix));
  request.set_page_size(options.page_size);
  request.set_page_token(wire::ToWireText(options.page_token));
  request.set_catch_up(!core_->seen().empty());
  return StartCall(*core_,
                   {.method = "ListMaps",
                    .requests = {request.SerializeAsString()},
                    .deadline = core_->DeadlineAfter(options.timeout)},
                   internal::Joining<v1::ListMapsResponse, MapPage>());
}

Pending<MapContents> Client::DownloadMapAsync(const std::string& map, const ReadOptions& options) {
  v1::DownloadMapRequest request;
  return StartCall(
      *core_, PlanRead(*core_, "DownloadMap", CallKind::kStreaming, map, options, request),
      Assembler<v1::DownloadMapResponse, MapContents>{internal::AddDownload, internal::IsWhole});
}

Pending<uint64_t> Client::DeleteMapAsync(const std::string& map, const WriteOptions& options) {
  v1::DeleteMapRequest request;
  return StartCall(*core_, internal::PlanWrite(*core_, "DeleteMap", map, options, request),
                   internal::VersionAssembler<v1::DeleteMapResponse>());
}

Pending<MapInfo> Client::CloneMapAsync(const std::string& map, const std::string& new_name,
                                       const CloneOptions& options) {
  v1::CloneMapRequest request;
  request.set_new_name(wire::ToWireText(new_name));
  wire::Write(options.lifetime, *request.mutable_lifetime());
  internal::SetIdAndCondition(*core_, options, request);
  internal::CallPlan plan =
      PlanRead(*core_, "CloneMap", CallKind::kUnary, map,
               {.timeout = options.timeout, .min_version = options.min_version}, request);
  plan.map = new_name;
  return StartCall(*core_, std::move(plan), internal::InfoAssembler<v1::CloneMapResponse>());
}

Pending<uint64_t> Client::EditMapAsync(const std::string& map, const std::vector<CellEdit>& edits,
                                       const WriteOptions& options) {
  return EditWorldAsync(map, {.cells = edits}, options);
}

Pending<uint64_t> Client::EditWorldAsync(const std::string& map, const WorldEdit& edit,
                                         const WriteOptions& options) {
  v1::EditMapRequest request;
  wire::Write(edit, request);
  internal::CallPlan plan = internal::PlanWrite(*core_, "EditMap", map, options, request);
  absl::Status fault = internal::CheckText(edit.links);
  if (const size_t bytes = plan.requests[0].size(); bytes > size_t{wire::kMostRequestBytes})
    fault = Invalid("the edit takes ", bytes, " bytes, and the limit is 64 MiB; split it");
  if (!fault.ok()) return internal::AnswerAtOnce<uint64_t>(*core_, std::move(fault));
  return StartCall(*core_, std::move(plan), internal::VersionAssembler<v1::EditMapResponse>());
}

Pending<MapInfo> Client::SetRulesAsync(const std::string& map, const Rules& rules,
                                       const WriteOptions& options) {
  if (absl::Status fault = internal::CheckText(rules); !fault.ok()) {
    return internal::AnswerAtOnce<MapInfo>(*core_, std::move(fault));
  }
  v1::SetRulesRequest request;
  wire::Write(rules, *request.mutable_rules());
  return StartCall(*core_, internal::PlanWrite(*core_, "SetRules", map, options, request),
                   internal::InfoAssembler<v1::SetRulesResponse>());
}

}  // namespace gridwend
