#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/import/base/files.h"
#include "client/import/detect.h"
#include "client/import/editors/ldtk.h"
#include "client/import/editors/tiled.h"
#include "client/import/editors/tmx.h"
#include "client/import/images/image_map.h"
#include "client/import/images/ros.h"
#include "client/import/rules/palette.h"
#include "client/import/scene/paint.h"
#include "client/import/text/csv.h"
#include "client/import/text/text_grid.h"
#include "client/import/text/title.h"
#include "client/import/world/floors.h"
#include "client/import/world/saved_map.h"
#include "core/base/status_macros.h"
#include "gridwend/import.h"

namespace gridwend {
namespace importer {
namespace {

constexpr size_t kMostFloors = 256;

// Reads a file's floors, and finds out its format as it goes.
class MapReader {
 public:
  // If it is `alone`, no other file gives floors.
  MapReader(const std::filesystem::path& path, bool alone, Session& session,
            std::vector<ImportedFloor>& floors)
      : path_(path),
        alone_(alone),
        options_(session.options()),
        session_(session),
        floors_(floors),
        format_(options_.format) {}

  absl::Status Read(std::string bytes) && {
    session_.budget().StartFile();
    session_.SetSubject(alone_ ? "" : name_);
    GRIDWEND_RETURN_IF_ERROR(session_.budget().TakeBytes(std::ssize(bytes)));
    GRIDWEND_RETURN_IF_ERROR(RefuseForeignFile(bytes));
    const bool image = format_ == MapFormat::kImage ||
                       (format_ == MapFormat::kDetect && (IsPng(bytes) || IsPgm(bytes)));
    return image ? ReadImage(bytes) : ReadText(std::move(bytes));
  }

 private:
  absl::Status Add(absl::StatusOr<ImportedMap> map, std::vector<Marker> markers = {}) {
    GRIDWEND_RETURN_IF_ERROR(map.status());
    if (floors_.size() == kMostFloors) return Invalid("a map has at most ", kMostFloors, " floors");
    map->format = format_;
    if (format_ != MapFormat::kTiled && format_ != MapFormat::kLdtk) {
      map->grid.kind = options_.grid.value_or(GridKind::kSquare);
    }
    map->blocked_cells = CountBlocked(map->grid, map->rules);
    if (map->blocked_cells == std::ssize(map->grid.cells)) session_.Note("every cell is blocked");
    session_.budget().TakeCells(std::ssize(map->grid.cells));
    floors_.push_back({*std::move(map), std::move(markers), name_});
    return absl::OkStatus();
  }

  absl::Status AddScene(const absl::StatusOr<Scene>& scene) {
    GRIDWEND_RETURN_IF_ERROR(scene.status());
    GRIDWEND_ASSIGN_OR_RETURN(ImportedFloor floor, PaintScene(*scene, session_));
    return Add(std::move(floor.map), std::move(floor.markers));
  }

  // An option that the format cannot honour is refused, not ignored.
  absl::Status SetFormat(MapFormat format) {
    format_ = format;
    if (!options_.layers.empty() && format != MapFormat::kTiled && format != MapFormat::kLdtk) {
      return Invalid("--layer is for Tiled and LDtk files; this one has no layers");
    }
    if (!(options_.level.empty() && options_.levels.empty()) && format != MapFormat::kLdtk) {
      return Invalid("--level is for LDtk projects; this file has no levels");
    }
    if (!options_.tiled_project.empty() && format != MapFormat::kTiled) {
      return Invalid("--project is for Tiled maps; this file is not one");
    }
    if (options_.wall_pixels != WallPixels::kDetect && format != MapFormat::kImage) {
      return Invalid("--pixels is for PNG and PGM images; this file is not one");
    }
    return absl::OkStatus();
  }

  absl::Status ReadImage(absl::string_view bytes) {
    const bool may_be_ros = format_ == MapFormat::kDetect && !Palette(options_).MapsColors() &&
                            options_.wall_pixels == WallPixels::kDetect;
    GRIDWEND_RETURN_IF_ERROR(SetFormat(MapFormat::kImage));
    GRIDWEND_ASSIGN_OR_RETURN(const Image image, DecodeImage(bytes, session_.budget()));
    if (!may_be_ros) return Add(PaintImage(image, session_));
    GRIDWEND_ASSIGN_OR_RETURN(std::optional<Scene> ros, ReadIfRosImage(image, path_, session_));
    if (ros) format_ = MapFormat::kRos;
    return ros ? AddScene(*std::move(ros)) : Add(PaintImage(image, session_));
  }

  absl::Status ReadText(std::string bytes) {
    if (bytes.empty()) return Invalid("the file is empty");
    GRIDWEND_ASSIGN_OR_RETURN(std::string text, DecodeText(std::move(bytes)));
    GRIDWEND_RETURN_IF_ERROR(RefuseForeignFile(Trim(text)));
    if (format_ == MapFormat::kSaved || (format_ == MapFormat::kDetect && IsSavedMap(text))) {
      return ReadSaved(text);
    }
    if (format_ == MapFormat::kCsv || IsTable(text, path_))
      GRIDWEND_RETURN_IF_ERROR(EraseTitle(text, session_));
    if (format_ == MapFormat::kDetect) format_ = DetectTextFormat(text, path_, options_);
    if (format_ == MapFormat::kTiled || format_ == MapFormat::kLdtk) return ReadDocument(text);
    GRIDWEND_RETURN_IF_ERROR(SetFormat(format_));
    if (format_ == MapFormat::kCsv) return AddScene(ReadCsv(text, session_));
    if (format_ == MapFormat::kRos) return AddScene(ReadRos(text, path_, session_));
    ImportedMap map{.rules = options_.rules ? options_.rules->rules : DefaultRules()};
    AddWarehouseSymbols(text, map.rules);
    absl::StatusOr<Grid> grid = ReadTextGrid(text, map.rules, session_);
    if (!grid.ok()) GRIDWEND_RETURN_IF_ERROR(RefuseWesnothMap(text));
    GRIDWEND_ASSIGN_OR_RETURN(map.grid, std::move(grid));
    return Add(std::move(map));
  }

  absl::Status ReadSaved(const std::string& text) {
    if (!alone_) return Invalid("this is a whole map, and cannot be one floor of another");
    GRIDWEND_RETURN_IF_ERROR(SetFormat(MapFormat::kSaved));
    GRIDWEND_ASSIGN_OR_RETURN(floors_.emplace_back().map, ReadSavedMap(text, session_));
    return absl::OkStatus();
  }

  absl::Status ReadDocument(const std::string& text) {
    GRIDWEND_ASSIGN_OR_RETURN(const Node root, ParseTiledDocument(text, session_.budget()));
    const bool ldtk = root["layers"].null() && IsLdtk(root);
    if (!ldtk) GRIDWEND_RETURN_IF_ERROR(CheckIsTiledMap(root));
    GRIDWEND_RETURN_IF_ERROR(SetFormat(ldtk ? MapFormat::kLdtk : MapFormat::kTiled));
    if (!ldtk) return AddScene(ReadTiled(root, path_, session_));
    GRIDWEND_ASSIGN_OR_RETURN(const std::vector<LdtkLevel> levels, ChooseLevels(root, session_));
    if (levels.size() == 1) return AddScene(ReadLdtk(root, levels[0], path_, session_));
    for (const LdtkLevel& level : levels) {
      const std::string place = "level " + Quoted(level.path);
      name_ = alone_ ? place : absl::StrCat(InputName(path_), ", ", place);
      session_.SetSubject(name_);
      GRIDWEND_RETURN_IF_ERROR(At(place, AddScene(ReadLdtk(root, level, path_, session_))));
    }
    return absl::OkStatus();
  }

  const std::filesystem::path& path_;
  const bool alone_;
  const ImportOptions& options_;
  Session& session_;
  std::vector<ImportedFloor>& floors_;
  MapFormat format_;
  // Of the floor being read.
  std::string name_ = InputName(path_);
};

// `load` gives a file's bytes.
template <typename Load>
absl::StatusOr<ImportedMap> ReadFloors(const std::vector<std::filesystem::path>& paths,
                                       Session session, Load load) {
  if (paths.empty()) return Invalid("a map needs at least one file");
  const bool alone = paths.size() == 1;
  std::vector<ImportedFloor> floors;
  for (const std::filesystem::path& path : paths) {
    const auto read = [&]() -> absl::Status {
      GRIDWEND_ASSIGN_OR_RETURN(std::string bytes, load(path));
      return MapReader(path, alone, session, floors).Read(std::move(bytes));
    };
    GRIDWEND_RETURN_IF_ERROR(At(InputName(path), CatchOutOfMemory(read)));
  }
  if (floors[0].map.format == MapFormat::kSaved) return std::move(floors[0].map);
  session.SetSubject("");
  absl::StatusOr<ImportedMap> map =
      CatchOutOfMemory([&] { return StackFloors(std::move(floors), session); });
  if (!map.ok() && alone) return At(InputName(paths[0]), map.status());
  return map;
}

}  // namespace
}  // namespace importer

absl::StatusOr<ImportedMap> ParseMap(std::string bytes, const std::filesystem::path& path,
                                     const ImportOptions& options) {
  return importer::ReadFloors({path}, {options, /*on_disk=*/false}, [&](const auto& /*path*/) {
    return absl::StatusOr<std::string>(std::move(bytes));
  });
}

absl::StatusOr<ImportedMap> ImportFloors(const std::vector<std::filesystem::path>& paths,
                                         const ImportOptions& options) {
  return importer::ReadFloors(paths, {options, /*on_disk=*/true}, [&](const auto& path) {
    importer::Budget budget(options.limits);
    return importer::ReadInput(path, budget);
  });
}

absl::StatusOr<ImportedMap> ImportMap(const std::filesystem::path& path,
                                      const ImportOptions& options) {
  return ImportFloors({path}, options);
}

}  // namespace gridwend
