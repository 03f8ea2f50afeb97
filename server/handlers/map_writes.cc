#include <spdlog/spdlog.h>

#include <atomic>
#include <span>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "core/grid/rules.h"
#include "proto/wire/cutter.h"
#include "proto/wire/floors.h"
#include "proto/wire/wire.h"
#include "server/calls/errors.h"
#include "server/calls/query_runner.h"
#include "server/handlers/handlers.h"

namespace gridwend::server {
namespace {

template <typename Request>
WriteTerms WriteTermsOf(const CallPtr& call, const Request& request) {
  WriteTerms options{.request_id = request.request_id(), .interrupt = call->interrupt()};
  if (request.has_if_version()) options.if_version = request.if_version();
  if constexpr (requires { request.replace(); }) options.replace = request.replace();
  return options;
}

void LogWrite(const Call& call, const std::string& name, const WriteResult& result) {
  if (result.repeated) return;
  std::string line = absl::StrCat(call.method().name, " ", name, ": version ", result.version);
  if (const std::optional<ReplacedMap>& old = result.replaced) {
    absl::StrAppend(&line, ", in place of version ", old->version,
                    old->edited ? " and its edits" : "");
  }
  spdlog::info(line);
}

template <typename Response>
void ReplyWithVersion(Call& call, Version version) {
  Response response;
  response.set_version(version);
  call.Reply(response.SerializeAsString());
}

// Only the latest version is at hand, and a repeated write may have made an earlier one.
MapInfo DescribeWrite(const WriteResult& result) {
  if (result.map->version != result.version)
    return {.name = result.map->name, .version = result.version, .superseded = true};
  MapInfo info = Describe(*result.map);
  info.replaced = result.replaced;
  return info;
}

// The write has happened by now, so its reply is never refused for want of room.
template <typename Response>
Done<WriteResult> ReplyWithMap(const CallPtr& call) {
  return [call](absl::StatusOr<WriteResult> written) {
    if (call->Failed(written.status())) return;
    LogWrite(*call, written->map->name, *written);
    call->ResumeTask(Lane::kQuick, [call, result = *written](Task& task) {
      const auto info =
          task.Paced([&]() -> absl::StatusOr<MapInfo> { return DescribeWrite(result); });
      if (call->Failed(info.status())) return;
      Response response;
      wire::Write(*info, *response.mutable_map());
      if constexpr (requires { response.progress(); }) response.set_progress(1);
      call->Reply(response.SerializeAsString());
    });
  };
}

size_t CountOf(const v1::Fences& fences) { return fences.coordinates_size() / 4; }

// Refuses lists that no map could hold, before they are copied. A fence may come from both sides.
absl::Status CheckCounts(size_t links, size_t fences) {
  if (links > core::kMaxLinks)
    return Invalid("the request lists ", links, " links; a map has at most ", core::kMaxLinks);
  if (fences > size_t{2} * core::kMaxFences)
    return Invalid("the request lists ", fences, " fences; a map has at most ", core::kMaxFences);
  return absl::OkStatus();
}

// Collects an upload's cells, links and fences. A bad header fails before any more are read.
class Upload : public std::enable_shared_from_this<Upload> {
 public:
  explicit Upload(CallPtr call) : call_(std::move(call)), lease_(call_->backend().buffers()) {}

  void Take(const Shared<v1::UploadMapRequest>& part) {
    if (!part) return call_->Resume(Lane::kSlow, [self = shared_from_this()] { self->Build(); });
    if (call_->Failed(first_ ? CheckNoHeader(*part) : TakeHeader(part))) return;
    if (call_->Failed(TakeCells(part->cells())) || call_->Failed(TakeLinksAndFences(*part))) return;
    call_->Read<v1::UploadMapRequest>(
        [self = shared_from_this()](const Shared<v1::UploadMapRequest>& next) {
          self->Take(next);
        });
  }

 private:
  const v1::MapHeader& header() const { return first_->header(); }
  std::string MapInWords() const {
    if (grid_.floors() > 1) return absl::StrCat("the map of ", grid_.floors(), " floors");
    return absl::StrCat("the ", grid_.width, "x", grid_.height, " map");
  }

  static absl::Status CheckNoHeader(const v1::UploadMapRequest& part) {
    if (!part.has_header()) return absl::OkStatus();
    return Invalid("only the first message of an upload may have a header");
  }

  absl::Status TakeHeader(const Shared<v1::UploadMapRequest>& first) {
    GRIDWEND_RETURN_IF_ERROR(Require(first->has_header(), "header"));
    first_ = first;
    GRIDWEND_RETURN_IF_ERROR(ValidateMapName(header().name()));
    GRIDWEND_RETURN_IF_ERROR(wire::ReadInto(header(), map_));
    grid_ = wire::EmptyGrid(map_, map_.origin.value_or(Point{}));
    GRIDWEND_RETURN_IF_ERROR(TakeShape());
    return map_.rules ? core::ValidateRules(*map_.rules) : absl::OkStatus();
  }

  absl::Status TakeShape() {
    std::vector<Rect> sizes;
    for (int floor = 0; floor < grid_.floors(); ++floor) {
      sizes.push_back(grid_.bounds(floor));
      const Point origin = floor == 0 ? grid_.origin : grid_.upper_floors[floor - 1].origin;
      if (origin.floor != 0) return Invalid("the origin ", ToString(origin), " must have no floor");
    }
    GRIDWEND_RETURN_IF_ERROR(core::Frame::Create(grid_.kind, sizes).status());
    for (const Rect& size : sizes) area_ += wire::CellsOnFloor(grid_, size.floor);
    GRIDWEND_RETURN_IF_ERROR(CheckLimit(MapInWords().c_str(), area_, "cells",
                                        call_->backend().options().limits.map_cells,
                                        "--max-map-cells"));
    GRIDWEND_RETURN_IF_ERROR(call_->backend().maps().CheckRoomFor(area_));
    GRIDWEND_RETURN_IF_ERROR(lease_.GrowTo(area_));
    grid_.cells.reserve(wire::CellsOnFloor(grid_, 0));
    for (Floor& floor : grid_.upper_floors)
      floor.cells.reserve(int64_t{floor.width} * floor.height);
    return absl::OkStatus();
  }

  absl::Status TakeCells(const std::string& cells) {
    if (wire::AppendCells(cells, grid_)) return absl::OkStatus();
    return Invalid(MapInWords(), " needs ", area_, " cells, but more were given");
  }

  absl::Status TakeLinksAndFences(const v1::UploadMapRequest& part) {
    if (part.links().empty() && !part.has_fences()) return absl::OkStatus();
    const size_t earlier = grid_.links.size();
    GRIDWEND_RETURN_IF_ERROR(
        CheckCounts(earlier + part.links_size(), grid_.fences.size() + CountOf(part.fences())));
    GRIDWEND_RETURN_IF_ERROR(
        core::Interruptibly(call_->interrupt(), [&] { return wire::ReadInto(part, grid_); }));
    for (const Link& link : std::span(grid_.links).subspan(earlier))
      link_bytes_ += static_cast<int64_t>(wire::BytesOf(link));
    // On the map, a link takes more than on the wire.
    for (const v1::Link& link : part.links())
      least_link_bytes_ += static_cast<int64_t>(link.ByteSizeLong());
    GRIDWEND_RETURN_IF_ERROR(
        call_->backend().maps().CheckRoomFor(area_ + least_link_bytes_, kLinksCause));
    const auto fence_bytes = static_cast<int64_t>(grid_.fences.capacity() * sizeof(Fence));
    return lease_.GrowTo(area_ + link_bytes_ + fence_bytes);
  }

  // A world takes the maps' memory as soon as it is made.
  absl::StatusOr<core::World> MakeWorld() {
    Grid grid = std::exchange(grid_, {});
    const core::WorldChange rest = {.links = std::exchange(grid.links, {}),
                                    .fences = std::exchange(grid.fences, {})};
    GRIDWEND_ASSIGN_OR_RETURN(const core::World bare, core::World::Create(grid));
    GRIDWEND_ASSIGN_OR_RETURN(core::World world, bare.With(rest));
    GRIDWEND_RETURN_IF_ERROR(
        call_->backend().maps().CheckRoomFor(0, rest.empty() ? "" : kLinksCause));
    return world;
  }

  void Build() {
    absl::StatusOr<core::World> world =
        core::Interruptibly(call_->interrupt(), [this] { return MakeWorld(); });
    if (call_->Failed(world.status())) return;
    UploadRequest request{
        .name = header().name(),
        .world = *std::move(world),
        .rules = map_.rules.value_or(DefaultRules()),
        .options = map_.options,
        .lifetime = map_.lifetime,
        .write = WriteTermsOf(call_, header()),
        .progress = [self = shared_from_this()](double done) { self->Report(done); },
        .gives_origin = map_.origin.has_value()};

    call_->backend().maps().Upload(std::move(request), ReplyWithMap<v1::UploadMapResponse>(call_));
  }

  // A report is dropped while the caller has not taken the one before.
  void Report(double done) {
    if (reporting_.exchange(true)) return;
    v1::UploadMapResponse response;
    response.set_progress(done);
    call_->Write(response.SerializeAsString(),
                 [self = shared_from_this()] { self->reporting_ = false; });
  }

  const CallPtr call_;
  Budget::Lease lease_;
  Shared<v1::UploadMapRequest> first_;
  wire::MapHeader map_;
  Grid grid_;
  // Of all floors.
  int64_t area_ = 0;
  int64_t link_bytes_ = 0;
  int64_t least_link_bytes_ = 0;
  std::atomic<bool> reporting_{false};
};

absl::StatusOr<WorldEdit> EditOf(const v1::EditMapRequest& request, const Limits& limits) {
  GRIDWEND_RETURN_IF_ERROR(CheckCounts(request.links_size(), CountOf(request.fences())));
  GRIDWEND_RETURN_IF_ERROR(CheckCounts(request.unlink_size(), CountOf(request.unfence())));
  GRIDWEND_ASSIGN_OR_RETURN(WorldEdit edit, wire::Read<WorldEdit>(request));
  int64_t cells = 0;
  for (const auto& [area, terrain, symbol] : edit.cells) {
    const auto [shorter, longer] = std::minmax(area.width, area.height);
    // An area that no map has is the catalog's to refuse, by name.
    if (shorter > 0 && longer <= core::kMaxMapSide) cells += int64_t{shorter} * longer;
  }
  GRIDWEND_RETURN_IF_ERROR(
      CheckLimit("the edit", cells, "cells", limits.edit_cells, "--max-edit-cells"));
  return edit;
}

}  // namespace

void UploadMap(const CallPtr& call) {
  call->ReadFirst<v1::UploadMapRequest>([call](const Shared<v1::UploadMapRequest>& first) {
    std::make_shared<Upload>(call)->Take(first);
  });
}

void DeleteMap(const CallPtr& call, const Shared<v1::DeleteMapRequest>& request) {
  call->backend().maps().Delete({request->map(), WriteTermsOf(call, *request)},
                                [call, request](const absl::StatusOr<WriteResult>& result) {
                                  if (call->Failed(result.status())) return;
                                  LogWrite(*call, request->map(), *result);
                                  ReplyWithVersion<v1::DeleteMapResponse>(*call, result->version);
                                });
}

void CloneMap(const CallPtr& call, const Shared<v1::CloneMapRequest>& request) {
  const absl::StatusOr<Lifetime> lifetime = wire::Read<Lifetime>(request->lifetime());
  if (call->Failed(lifetime.status())) return;
  const auto clone = [call, request, lifetime = *lifetime] {
    call->backend().maps().Clone(
        {request->map(), request->new_name(), lifetime, WriteTermsOf(call, *request)},
        ReplyWithMap<v1::CloneMapResponse>(call));
  };
  // A write starts from the store's latest version, so seen_version holds by itself.
  if (request->min_version() == 0) return clone();
  PinMap(call, request->map(), BoundsOf(*request), [clone](const PinnedMap&) { clone(); });
}

void EditMap(const CallPtr& call, const Shared<v1::EditMapRequest>& request) {
  absl::StatusOr<WorldEdit> edit = core::Interruptibly(
      call->interrupt(), [&] { return EditOf(*request, call->backend().options().limits); });
  if (call->Failed(edit.status())) return;
  // Keeping the request keeps its share of the buffers, which stands for the queued edit.
  call->backend().maps().Edit({request->map(), *std::move(edit), WriteTermsOf(call, *request)},
                              [call, request](const absl::StatusOr<WriteResult>& result) {
                                if (call->Failed(result.status())) return;
                                ReplyWithVersion<v1::EditMapResponse>(*call, result->version);
                              });
}

void SetRules(const CallPtr& call, const Shared<v1::SetRulesRequest>& request) {
  if (call->Failed(Require(request->has_rules(), "rules"))) return;
  absl::StatusOr<Rules> rules = wire::Read<Rules>(request->rules());
  if (call->Failed(rules.status())) return;
  call->backend().maps().SetRules({request->map(), *std::move(rules), WriteTermsOf(call, *request)},
                                  ReplyWithMap<v1::SetRulesResponse>(call));
}

}  // namespace gridwend::server
