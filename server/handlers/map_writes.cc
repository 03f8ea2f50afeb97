#include <spdlog/spdlog.h>

#include <atomic>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "core/grid/rules.h"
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
                    old->edited ? " and its cell edits" : "");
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

// Collects an upload's cells. A bad header fails before any more of them are read.
class Upload : public std::enable_shared_from_this<Upload> {
 public:
  explicit Upload(CallPtr call) : call_(std::move(call)), lease_(call_->backend().buffers()) {}

  void Take(const Shared<v1::UploadMapRequest>& part) {
    if (!part) return call_->Resume(Lane::kSlow, [self = shared_from_this()] { self->Build(); });
    if (call_->Failed(first_ ? CheckNoHeader(*part) : TakeHeader(part))) return;
    if (call_->Failed(TakeCells(part->cells()))) return;
    call_->Read<v1::UploadMapRequest>(
        [self = shared_from_this()](const Shared<v1::UploadMapRequest>& next) {
          self->Take(next);
        });
  }

 private:
  const v1::MapHeader& header() const { return first_->header(); }
  int64_t area() const { return int64_t{header().width()} * header().height(); }

  static absl::Status CheckNoHeader(const v1::UploadMapRequest& part) {
    if (!part.has_header()) return absl::OkStatus();
    return Invalid("only the first message of an upload may have a header");
  }

  absl::Status TakeHeader(const Shared<v1::UploadMapRequest>& first) {
    GRIDWEND_RETURN_IF_ERROR(Require(first->has_header(), "header"));
    first_ = first;
    GRIDWEND_RETURN_IF_ERROR(ValidateMapName(header().name()));
    GRIDWEND_RETURN_IF_ERROR(wire::ReadInto(header(), map_));
    GRIDWEND_RETURN_IF_ERROR(CheckSize());
    return map_.rules ? core::ValidateRules(*map_.rules) : absl::OkStatus();
  }

  absl::Status CheckSize() {
    const auto [shorter, longer] = std::minmax({header().width(), header().height()});
    // With no cells, Create can only fail, and it names a bad side first.
    if (shorter < 1 || longer > core::kMaxMapSide) {
      return core::TerrainGrid::Create(header().width(), header().height(), {}).status();
    }
    const std::string map = absl::StrCat("the ", header().width(), "x", header().height(), " map");
    GRIDWEND_RETURN_IF_ERROR(CheckLimit(map.c_str(), area(), "cells",
                                        call_->backend().options().limits.map_cells,
                                        "--max-map-cells"));
    GRIDWEND_RETURN_IF_ERROR(call_->backend().maps().CheckRoomFor(area()));
    return lease_.GrowTo(area());
  }

  absl::Status TakeCells(const std::string& cells) {
    if (std::ssize(cells_) + std::ssize(cells) > area()) {
      return Invalid("a ", header().width(), "x", header().height(), " map needs ", area(),
                     " cells, but more were given");
    }
    cells_.reserve(area());
    cells_ += cells;
    return absl::OkStatus();
  }

  void Build() {
    absl::StatusOr<core::TerrainGrid> cells =
        core::TerrainGrid::Create(header().width(), header().height(), std::exchange(cells_, {}));
    if (call_->Failed(cells.status())) return;
    UploadRequest request{
        .name = header().name(),
        .cells = *std::move(cells),
        .rules = map_.rules.value_or(DefaultRules()),
        .options = map_.options,
        .origin = map_.origin,
        .lifetime = map_.lifetime,
        .write = WriteTermsOf(call_, header()),
        .progress = [self = shared_from_this()](double done) { self->Report(done); }};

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
  std::string cells_;
  std::atomic<bool> reporting_{false};
};

absl::StatusOr<std::vector<CellEdit>> EditsOf(const v1::EditMapRequest& request,
                                              const Limits& limits) {
  GRIDWEND_ASSIGN_OR_RETURN(auto edits, wire::Read<std::vector<CellEdit>>(request.edits()));
  int64_t cells = 0;
  for (const auto& [area, terrain, symbol] : edits) {
    const auto [shorter, longer] = std::minmax(area.width, area.height);
    // An area that no map has is the catalog's to refuse, by name.
    if (shorter > 0 && longer <= core::kMaxMapSide) cells += int64_t{shorter} * longer;
  }
  GRIDWEND_RETURN_IF_ERROR(
      CheckLimit("the edit", cells, "cells", limits.edit_cells, "--max-edit-cells"));
  return edits;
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
  absl::StatusOr<std::vector<CellEdit>> edits = core::Interruptibly(
      call->interrupt(), [&] { return EditsOf(*request, call->backend().options().limits); });
  if (call->Failed(edits.status())) return;
  // Keeping the request keeps its share of the buffers, which stands for the queued edits.
  call->backend().maps().Edit({request->map(), *std::move(edits), WriteTermsOf(call, *request)},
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
