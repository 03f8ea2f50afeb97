#include <algorithm>

#include "client/calls/typed_call.h"
#include "core/base/text.h"
#include "gridwend/client.h"

// The client's calls that store, change and describe maps.
namespace gridwend {
namespace internal {
namespace {

constexpr size_t kCellsInUploadMessage = size_t{1} << 20;
constexpr absl::Duration kDefaultUploadTimeout = absl::Minutes(10);

// InvalidArgument for text that is not UTF-8, which ToWireText would rename.
absl::Status CheckText(const Rules& rules) {
  absl::Status status;
  const auto check = [&](const char* what, const std::string& text) {
    if (!IsUtf8(text)) status.Update(Invalid(what + Quoted(text) + " must be UTF-8 text"));
  };
  for (const Terrain& terrain : rules.terrains) {
    check("terrain name ", terrain.name);
    check("terrain symbols ", terrain.symbols);
  }
  for (const Agent& agent : rules.agents) check("agent name ", agent.name);
  return status;
}

absl::Status CheckUpload(const Grid& grid, const Rules& rules) {
  if (int64_t{grid.width} * grid.height != static_cast<int64_t>(grid.cells.size())) {
    return Invalid("the ", grid.width, "x", grid.height, " grid has ", grid.cells.size(), " cells");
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
    map.grid = {.width = map.info.width, .height = map.info.height, .origin = map.info.origin};
  }
  map.grid.cells += response.cells();
  return true;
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
  wire::Write(wire::MapHeader{grid.width, grid.height, rules, build, options.lifetime, grid.origin},
              header);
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
                    .requests = internal::UploadMessages(std::move(header), grid.cells),
                    .deadline = core_->DeadlineAfter(options.timeout.value_or(usual)),
                    .map = map},
                   Assembler<v1::UploadMapResponse, MapInfo>{
                       add, [](MapInfo& info) { return info.version != 0; }});
}

Pending<MapDescription> Client::GetMapAsync(const std::string& map, const ReadOptions& options) {
  v1::GetMapRequest request;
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
  const auto is_whole = [](MapContents& contents) {
    return internal::CheckUpload(contents.grid, contents.rules).ok();
  };
  return StartCall(
      *core_, PlanRead(*core_, "DownloadMap", CallKind::kStreaming, map, options, request),
      Assembler<v1::DownloadMapResponse, MapContents>{internal::AddDownload, is_whole});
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
  v1::EditMapRequest request;
  wire::Write(edits, *request.mutable_edits());
  return StartCall(*core_, internal::PlanWrite(*core_, "EditMap", map, options, request),
                   internal::VersionAssembler<v1::EditMapResponse>());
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
