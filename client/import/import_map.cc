#include <optional>
#include <string>
#include <utility>

#include "client/import/base/files.h"
#include "client/import/detect.h"
#include "client/import/editors/ldtk.h"
#include "client/import/editors/tiled.h"
#include "client/import/editors/tmx.h"
#include "client/import/images/image_map.h"
#include "client/import/images/ros.h"
#include "client/import/rules/palette.h"
#include "client/import/rules/unused.h"
#include "client/import/scene/paint.h"
#include "client/import/text/csv.h"
#include "client/import/text/text_grid.h"
#include "client/import/text/title.h"
#include "core/base/status_macros.h"
#include "gridwend/import.h"

namespace gridwend {
namespace importer {
namespace {

// Reads one map, and finds out its format as it goes.
class MapReader {
 public:
  MapReader(const std::filesystem::path& path, const ImportOptions& options, bool on_disk)
      : path_(path), options_(options), session_(options, on_disk), format_(options.format) {}

  absl::StatusOr<ImportedMap> Read(std::string bytes) && {
    GRIDWEND_RETURN_IF_ERROR(session_.budget().TakeBytes(std::ssize(bytes)));
    GRIDWEND_RETURN_IF_ERROR(RefuseForeignFile(bytes));
    const bool image = format_ == MapFormat::kImage ||
                       (format_ == MapFormat::kDetect && (IsPng(bytes) || IsPgm(bytes)));
    GRIDWEND_ASSIGN_OR_RETURN(ImportedMap map,
                              image ? ReadImage(bytes) : ReadText(std::move(bytes)));
    map.format = format_;
    map.blocked_cells = CountBlocked(map.grid, map.rules);
    if (map.blocked_cells == std::ssize(map.grid.cells)) session_.Note("every cell is blocked");
    map.notes = session_.notes();
    return map;
  }

 private:
  // An option that the format cannot honour is refused, not ignored.
  absl::Status SetFormat(MapFormat format) {
    format_ = format;
    if (!options_.layers.empty() && format != MapFormat::kTiled && format != MapFormat::kLdtk) {
      return Invalid("--layer is for Tiled and LDtk files; this one has no layers");
    }
    if (!options_.level.empty() && format != MapFormat::kLdtk) {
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

  absl::StatusOr<ImportedMap> ReadImage(absl::string_view bytes) {
    const bool may_be_ros = format_ == MapFormat::kDetect && !Palette(options_).MapsColors() &&
                            options_.wall_pixels == WallPixels::kDetect;
    GRIDWEND_RETURN_IF_ERROR(SetFormat(MapFormat::kImage));
    GRIDWEND_ASSIGN_OR_RETURN(const Image image, DecodeImage(bytes, session_.budget()));
    if (!may_be_ros) return PaintImage(image, session_);
    GRIDWEND_ASSIGN_OR_RETURN(const std::optional<Scene> ros,
                              ReadIfRosImage(image, path_, session_));
    if (ros) format_ = MapFormat::kRos;
    return ros ? PaintScene(*ros, session_) : PaintImage(image, session_);
  }

  absl::StatusOr<ImportedMap> ReadText(std::string bytes) {
    if (bytes.empty()) return Invalid("the file is empty");
    GRIDWEND_ASSIGN_OR_RETURN(std::string text, DecodeText(std::move(bytes)));
    GRIDWEND_RETURN_IF_ERROR(RefuseForeignFile(Trim(text)));
    if (format_ == MapFormat::kCsv || IsTable(text, path_))
      GRIDWEND_RETURN_IF_ERROR(EraseTitle(text, session_));
    if (format_ == MapFormat::kDetect) format_ = DetectTextFormat(text, path_, options_);
    if (format_ != MapFormat::kText) {
      GRIDWEND_ASSIGN_OR_RETURN(const Scene scene, ReadScene(text));
      return PaintScene(scene, session_);
    }
    GRIDWEND_RETURN_IF_ERROR(SetFormat(format_));
    ImportedMap map{.rules = options_.rules ? options_.rules->rules : DefaultRules()};
    AddWarehouseSymbols(text, map.rules);
    absl::StatusOr<Grid> grid = ReadTextGrid(text, map.rules, session_);
    if (!grid.ok()) GRIDWEND_RETURN_IF_ERROR(RefuseWesnothMap(text));
    GRIDWEND_ASSIGN_OR_RETURN(map.grid, std::move(grid));
    NoteUnusedEntries(Palette(options_).mapping(), {}, MapKind::kSymbols, session_);
    return map;
  }

  absl::StatusOr<Scene> ReadScene(const std::string& text) {
    if (format_ == MapFormat::kCsv || format_ == MapFormat::kRos) {
      GRIDWEND_RETURN_IF_ERROR(SetFormat(format_));
      return format_ == MapFormat::kCsv ? ReadCsv(text, session_) : ReadRos(text, path_, session_);
    }
    GRIDWEND_ASSIGN_OR_RETURN(const Node root, ParseTiledDocument(text, session_.budget()));
    const bool ldtk = root["layers"].null() && IsLdtk(root);
    if (!ldtk) GRIDWEND_RETURN_IF_ERROR(CheckIsTiledMap(root));
    GRIDWEND_RETURN_IF_ERROR(SetFormat(ldtk ? MapFormat::kLdtk : MapFormat::kTiled));
    return ldtk ? ReadLdtk(root, path_, session_) : ReadTiled(root, path_, session_);
  }

  const std::filesystem::path& path_;
  const ImportOptions& options_;
  Session session_;
  MapFormat format_;
};

}  // namespace
}  // namespace importer

absl::StatusOr<ImportedMap> ParseMap(std::string bytes, const std::filesystem::path& path,
                                     const ImportOptions& options) {
  return importer::WithFileName(path, [&] {
    return importer::MapReader(path, options, /*on_disk=*/false).Read(std::move(bytes));
  });
}

absl::StatusOr<ImportedMap> ImportMap(const std::filesystem::path& path,
                                      const ImportOptions& options) {
  return importer::ReadAndParse(path, options.limits, [&](std::string bytes) {
    return importer::MapReader(path, options, /*on_disk=*/true).Read(std::move(bytes));
  });
}

}  // namespace gridwend
