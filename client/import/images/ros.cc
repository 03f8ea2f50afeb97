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

// How ROS saves unknown space.
constexpr Pixel kUnknownGrey{205, 205, 205};

// Follows Nav2's map server from Jazzy on, down to its single precision.
struct Thresholds {
  enum class Mode : uint8_t { kTrinary, kScale, kRaw };

  Mode mode = Mode::kTrinary;
  bool negate = false;
  float free = 0.196F;
  float occupied = 0.65F;

  uint32_t Occupancy(Pixel pixel) const {
    const int grey = (pixel.ThousandfoldLuma() + 500) / 1000;
    if (mode == Mode::kRaw) return std::min<uint32_t>(grey, kUnknownOccupancy);
    if (pixel.alpha != 255) return kUnknownOccupancy;
    const float shade = static_cast<float>(grey) / 255;
    const float chance = negate ? shade : 1 - shade;
    if (chance <= free) return 0;
    if (chance >= occupied) return 100;
    if (mode == Mode::kTrinary) return kUnknownOccupancy;
    return std::lround((chance - free) / (occupied - free) * 100);
  }
};

absl::StatusOr<Thresholds> ReadThresholds(const Node& root) {
  Fields fields;
  fields.CheckKeys(root, "the map");
  Thresholds thresholds{.negate = fields.Flag(root, "negate", false)};
  const std::string mode = absl::AsciiStrToLower(fields.Text(root, "mode"));
  if (mode == "raw" && fields.ok()) return Thresholds{.mode = Thresholds::Mode::kRaw};
  if (mode == "scale") {
    thresholds.mode = Thresholds::Mode::kScale;
  } else if (!mode.empty() && mode != "trinary") {
    fields.Fail(root["mode"], "\"mode\" is ", Quoted(mode), "; it must be trinary, scale or raw");
  }
  const double free = fields.Number(root, "free_thresh");
  const double occupied = fields.Number(root, "occupied_thresh");
  if (free < 0 || free > occupied || occupied > 1) {
    fields.Fail(root["free_thresh"], "free_thresh is ", free, " and occupied_thresh is ", occupied,
                "; they must lie from 0 to 1, in that order");
  }
  GRIDWEND_RETURN_IF_ERROR(fields.status());
  thresholds.free = static_cast<float>(free);
  thresholds.occupied = static_cast<float>(occupied);
  return thresholds;
}

absl::StatusOr<Image> LoadRosImage(const std::filesystem::path& path, Session& session) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::string bytes, session.ReadLinked(path));
  return DecodeImage(bytes, session.budget());
}

// Whether it has unknown space, and is nearly all in the greys that ROS saves. A few others may
// come from touching it up.
bool HasRosGreys(const Image& image) {
  const auto count = [&](Pixel grey) {
    return std::count(image.pixels.begin(), image.pixels.end(), grey);
  };
  const int64_t unknown = count(kUnknownGrey);
  return unknown > 0 &&
         10 * (unknown + count({}) + count({254, 254, 254}) + count({255, 255, 255})) >=
             9 * std::ssize(image.pixels);
}

Scene OccupancyScene(const Image& image, const Thresholds& thresholds, Session& session) {
  session.Note("y runs down from the image's top row, so ROS row r is y = ", image.height - 1,
               " - r");
  // Some releases of ROS write a free_thresh that would open the space that they saved as unknown.
  const bool keep_unknown = !thresholds.negate && thresholds.Occupancy(kUnknownGrey) == 0 &&
                            (thresholds.mode == Thresholds::Mode::kTrinary || HasRosGreys(image)) &&
                            std::count(image.pixels.begin(), image.pixels.end(), kUnknownGrey) > 0;
  if (keep_unknown) {
    session.Note("grey 205 is unknown space, although the thresholds would make it free; ",
                 R"(the rules can map {"value": "unknown"} to a terrain)");
  }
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
  for (const Pixel pixel : image.pixels) {
    const bool unknown = keep_unknown && pixel == kUnknownGrey;
    block.cells.push_back(unknown ? kUnknownOccupancy : thresholds.Occupancy(pixel));
  }
  return scene;
}

}  // namespace

absl::StatusOr<std::optional<Scene>> ReadIfRosImage(const Image& image,
                                                    const std::filesystem::path& path,
                                                    Session& session) {
  for (const char* extension : {".yaml", ".yml"}) {
    const std::filesystem::path yaml = std::filesystem::path(path).replace_extension(extension);
    const absl::StatusOr<Node> root = ParseFlatYaml(session.ReadLinkedText(yaml).value_or(""));
    const std::string link = root.ok() ? (*root)["image"].text : "";
    if (link.empty() || ResolveLink(yaml, link).filename() != path.filename()) continue;
    const absl::StatusOr<Thresholds> thresholds = ReadThresholds(*root);
    if (!thresholds.ok()) return At(Printable(yaml.string()), thresholds.status());
    session.Note("read as the ROS map ", Printable(yaml.string()),
                 "; --pixels dark goes by darkness");
    return OccupancyScene(image, *thresholds, session);
  }
  if (!HasRosGreys(image)) return std::nullopt;
  session.Note("read as a ROS map, since it has the greys of one; --pixels dark goes by darkness");
  return OccupancyScene(image, {}, session);
}

absl::StatusOr<Scene> ReadRos(const std::string& yaml, const std::filesystem::path& path,
                              Session& session) {
  GRIDWEND_ASSIGN_OR_RETURN(const Node root, ParseFlatYaml(yaml));
  if (root["image"].text.empty()) return Invalid("this is not a ROS map: it has no \"image\"");
  GRIDWEND_ASSIGN_OR_RETURN(const Thresholds thresholds, ReadThresholds(root));
  const std::filesystem::path file = ResolveLink(path, root["image"].text);
  const absl::StatusOr<Image> image = LoadRosImage(file, session);
  if (!image.ok()) return At(absl::StrCat("image ", Printable(file.string())), image.status());
  return OccupancyScene(*image, thresholds, session);
}

}  // namespace gridwend::importer
