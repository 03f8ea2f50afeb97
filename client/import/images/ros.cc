#include "client/import/images/ros.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "client/import/base/node.h"
#include "client/import/images/image.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

// A cell's tile is its occupancy in percent, or this.
constexpr uint32_t kUnknownOccupancy = 101;

Node YamlValue(const YAML::Node& value) {
  Node node{.line = value.Mark().line + 1};
  if (value.IsScalar()) node = {Node::Kind::kString, node.line, "", value.Scalar()};
  if (value.IsSequence()) node.kind = Node::Kind::kArray;
  if (value.IsMap()) node.kind = Node::Kind::kObject;
  return node;
}

// Only the keys and their scalars, so that no alias is expanded.
absl::StatusOr<Node> ParseFlatYaml(const std::string& text) {
  constexpr size_t kLargestYaml = 16 << 10;
  if (text.size() > kLargestYaml) {
    return Invalid("the YAML is larger than the limit of ", kLargestYaml, " bytes");
  }
  try {
    const YAML::Node document = YAML::Load(text);
    Node root = YamlValue(document);
    root.line = 1;
    if (!document.IsMap()) return root;
    for (const auto& member : document) {
      root.children.push_back(YamlValue(member.second));
      root.children.back().key = YamlValue(member.first).text;
    }
    return root;
  } catch (const YAML::Exception& error) {
    return Invalid("line ", error.mark.line + 1,
                   ": this is not valid YAML: ", Printable(error.msg));
  }
}

// Follows Nav2's map server.
struct Thresholds {
  enum class Mode : uint8_t { kTrinary, kScale, kRaw };

  Mode mode = Mode::kTrinary;
  bool negate = false;
  double free = 0;
  double occupied = 1;

  uint32_t Occupancy(Pixel pixel) const {
    const double grey = (pixel.red + pixel.green + pixel.blue) / 3.0;
    if (pixel.alpha != 255) return kUnknownOccupancy;
    if (mode == Mode::kRaw) return std::min<uint32_t>(std::lround(grey), kUnknownOccupancy);
    const double chance = (negate ? grey : 255 - grey) / 255;
    if (chance >= occupied) return 100;
    if (chance <= free) return 0;
    if (mode == Mode::kTrinary) return kUnknownOccupancy;
    return std::clamp<uint32_t>(std::lround(100 * (chance - free) / (occupied - free)), 1, 99);
  }
};

Thresholds ReadThresholds(const Node& root, Fields& fields) {
  Thresholds thresholds{.negate = fields.Flag(root, "negate", false)};
  const std::string mode = absl::AsciiStrToLower(fields.Text(root, "mode"));
  if (mode == "raw") return {.mode = Thresholds::Mode::kRaw};
  if (mode == "scale") {
    thresholds.mode = Thresholds::Mode::kScale;
  } else if (!mode.empty() && mode != "trinary") {
    fields.Fail(root["mode"], "\"mode\" is ", Quoted(mode), "; it must be trinary, scale or raw");
  }
  thresholds.free = fields.Number(root, "free_thresh");
  thresholds.occupied = fields.Number(root, "occupied_thresh");
  if (thresholds.free < 0 || thresholds.free > thresholds.occupied || thresholds.occupied > 1) {
    fields.Fail(root["free_thresh"], "free_thresh is ", thresholds.free, " and occupied_thresh is ",
                thresholds.occupied, "; they must lie from 0 to 1, in that order");
  }
  return thresholds;
}

absl::StatusOr<Image> LoadRosImage(const std::filesystem::path& path, Session& session) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::string bytes, session.ReadLinked(path));
  return DecodeImage(bytes, session.budget());
}

Scene OccupancyScene(const Image& image, const Thresholds& thresholds) {
  Scene scene;
  scene.family = Scene::Family::kOccupancy;
  scene.bounds = {0, 0, image.width, image.height};
  scene.sets.emplace_back();
  const auto add = [&](int64_t id, const char* name) {
    scene.AddTile({.id = id, .set = 0, .is_value = true, .traits = {scene.AddTraits({name})}});
  };
  for (int percent = 1; percent < 100; ++percent) add(percent, "graded");
  add(100, "occupied");
  add(-1, "unknown");
  Block& block = scene.layers.emplace_back().blocks.emplace_back(Block{scene.bounds});
  block.cells.reserve(image.pixels.size());
  for (const Pixel pixel : image.pixels) block.cells.push_back(thresholds.Occupancy(pixel));
  return scene;
}

// ROS saves 0 for occupied, 205 for unknown and 254 for free.
bool HasRosGreys(const Image& image) {
  bool light = false;
  for (const Pixel pixel : image.pixels) {
    if (pixel == Pixel{}) continue;
    if (pixel != Pixel{205, 205, 205} && pixel != Pixel{254, 254, 254}) return false;
    light = true;
  }
  return light;
}

}  // namespace

void NoteIfRosImage(const Image& image, const std::filesystem::path& path, Session& session) {
  constexpr absl::string_view kRisk = ", or unknown space may count as open";
  for (const char* extension : {".yaml", ".yml"}) {
    const std::filesystem::path yaml = std::filesystem::path(path).replace_extension(extension);
    if (path == "-" || !session.ReadLinked(yaml).ok()) continue;
    session.Note("if this is a ROS map, upload ", Printable(yaml.string()), " instead", kRisk);
    return;
  }
  if (HasRosGreys(image)) {
    session.Note("these are the greys of a ROS map; upload its .yaml file instead", kRisk);
  }
}

absl::StatusOr<Scene> ReadRos(const std::string& yaml, const std::filesystem::path& path,
                              Session& session) {
  GRIDWEND_ASSIGN_OR_RETURN(const Node root, ParseFlatYaml(yaml));
  if (root["image"].text.empty()) return Invalid("this is not a ROS map: it has no \"image\"");
  Fields fields;
  fields.CheckKeys(root, "the map");
  const Thresholds thresholds = ReadThresholds(root, fields);
  GRIDWEND_RETURN_IF_ERROR(fields.status());
  const std::filesystem::path file = ResolveLink(path, root["image"].text);
  const absl::StatusOr<Image> image = LoadRosImage(file, session);
  if (!image.ok()) return At(absl::StrCat("image ", Printable(file.string())), image.status());
  session.Note("y runs down from the image's top row, so ROS row r is y = ", image->height - 1,
               " - r");
  return OccupancyScene(*image, thresholds);
}

}  // namespace gridwend::importer
