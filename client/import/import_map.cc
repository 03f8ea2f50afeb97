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
#include "core/base/status_macros.h"
#include "gridwend/import.h"

namespace gridwend {
namespace importer {
namespace {

absl::Status CheckIsTiledMap(const Node& root) {
  const std::string& type = root["type"].text;
  if (type == "map" || (type.empty() && !root["layers"].null())) return absl::OkStatus();
  if (type == "tileset" || type == "template" || type == "world") {
    return Invalid("this is a Tiled ", type, "; upload a map that uses it");
  }
  if (!root["terrains"].null()) return Invalid("this looks like a rules file; give it to --rules");
  return Invalid("this is neither a Tiled map nor an LDtk project or level");
}

// Reads one map, and finds out its format as it goes.
class MapReader {
 public:
  MapReader(const std::filesystem::path& path, const ImportOptions& options)
      : path_(path), options_(options), session_(options), format_(options.format) {}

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
    if (options_.wall_pixels != WallPixels::kDetect && format != MapFormat::kImage) {
      return Invalid("--pixels is for PNG and PGM images; this file is not one");
    }
    return absl::OkStatus();
  }

  absl::StatusOr<ImportedMap> ReadImage(absl::string_view bytes) {
    GRIDWEND_RETURN_IF_ERROR(SetFormat(MapFormat::kImage));
    GRIDWEND_ASSIGN_OR_RETURN(const Image image, DecodeImage(bytes, session_.budget()));
    NoteIfRosImage(image, path_, session_);
    return PaintImage(image, session_);
  }

  absl::StatusOr<ImportedMap> ReadText(std::string bytes) {
    if (bytes.empty()) return Invalid("the file is empty");
    GRIDWEND_ASSIGN_OR_RETURN(const std::string text, DecodeText(std::move(bytes)));
    if (format_ == MapFormat::kDetect) format_ = DetectTextFormat(text, path_, options_);
    if (format_ != MapFormat::kText) {
      GRIDWEND_ASSIGN_OR_RETURN(const Scene scene, ReadScene(text));
      return PaintScene(scene, session_);
    }
    GRIDWEND_RETURN_IF_ERROR(SetFormat(format_));
    ImportedMap map{.rules = options_.rules ? options_.rules->rules : DefaultRules()};
    GRIDWEND_ASSIGN_OR_RETURN(map.grid, ReadTextGrid(text, map.rules, session_));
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
  absl::StatusOr<ImportedMap> map = importer::MapReader(path, options).Read(std::move(bytes));
  if (!map.ok()) return importer::At(importer::InputName(path), map.status());
  return map;
}

absl::StatusOr<ImportedMap> ImportMap(const std::filesystem::path& path,
                                      const ImportOptions& options) {
  return importer::ReadAndParse(path, options.limits, [&](std::string bytes) {
    return importer::MapReader(path, options).Read(std::move(bytes));
  });
}

}  // namespace gridwend
