#include "client/import/world/saved_map.h"

#include <algorithm>
#include <climits>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "client/import/base/json.h"
#include "client/import/rules/palette.h"
#include "client/import/rules/rules_file.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

class SavedMapReader {
 public:
  explicit SavedMapReader(Session& session) : session_(session) {}

  absl::StatusOr<ImportedMap> Read(const std::string& text) && {
    const auto take = [&](const Node& list, const Node& item) {
      if (list.key == "rows") rows_.children.push_back(item);
      if (list.key == "floors") floors_.push_back(item);
      if (list.key == "floor_origins") origins_.push_back(ReadOrigin(item));
    };
    GRIDWEND_ASSIGN_OR_RETURN(const Node root, ParseJsonLists(text, session_.budget(), take));
    fields_.CheckKeys(root, "a saved map");
    std::optional<RulesFile> rules = session_.options().rules;
    if (!rules) {
      GRIDWEND_ASSIGN_OR_RETURN(rules, ReadRules(root["rules"]));
    }
    map_.rules = rules->rules;
    ReadKind(root);
    rows_.line = root.line;
    const bool has_both = !floors_.empty() && !rows_.children.empty();
    if (has_both &&
        !std::ranges::equal(rows_.children, floors_[0].children, {}, &Node::text, &Node::text)) {
      fields_.Fail(root["rows"], R"("rows" differs from the first of "floors"; leave it out)");
    }
    if (floors_.empty()) floors_.push_back(std::move(rows_));
    if (origins_.size() > floors_.size())
      fields_.Fail(root["floor_origins"],
                   R"("floor_origins" has more entries than there are "floors")");
    origins_.resize(floors_.size());
    for (size_t i = 0; i < floors_.size() && fields_.ok(); ++i) AddFloor(i);
    GRIDWEND_RETURN_IF_ERROR(fields_.status());
    GRIDWEND_ASSIGN_OR_RETURN(LinksFile links, ParseLinksFile(text));
    map_.grid.links = std::move(links.links);
    map_.grid.fences = std::move(links.fences);
    return std::move(map_);
  }

 private:
  Point ReadOrigin(const Node& node) {
    if (node.children.size() != 2) {
      fields_.Fail(node, "an origin must be [x, y]");
      return {};
    }
    const auto number = [&](const Node& item) {
      return static_cast<int>(fields_.AsInteger(item, "an origin", INT_MIN, INT_MAX));
    };
    return {number(node.children[0]), number(node.children[1])};
  }

  void ReadKind(const Node& root) {
    const std::string& name = fields_.Text(root, "grid");
    const std::optional<GridKind> given = session_.options().grid;
    if (given && ToString(*given) != name) {
      fields_.Fail(root["grid"], "its grid is ", Quoted(name), ", but --grid says ",
                   ToString(*given));
    }
    for (const GridKind kind : {GridKind::kSquare, GridKind::kHexOddR, GridKind::kHexEvenR,
                                GridKind::kHexOddQ, GridKind::kHexEvenQ}) {
      map_.grid.kind = kind;
      if (ToString(kind) == name) return;
    }
    fields_.Fail(root["grid"], "unknown grid ", Quoted(name));
  }

  void AddFloor(size_t index) {
    const std::vector<Node>& rows = floors_[index].children;
    if (rows.empty() || rows[0].text.empty()) {
      return fields_.Fail(floors_[index], "floor ", index, " has no rows");
    }
    const int64_t width = std::ssize(rows[0].text);
    fields_.Update(rows[0], session_.budget().CheckMapSize(width, std::ssize(rows)));
    Grid floor = {static_cast<int>(width), static_cast<int>(rows.size())};
    std::string symbols;
    for (const Terrain& terrain : map_.rules.terrains) symbols += terrain.symbols;
    for (const Node& row : rows) {
      if (row.kind != Node::Kind::kString || std::ssize(row.text) != width) {
        return fields_.Fail(row, "each row of floor ", index, " must be a string of ", width,
                            " symbols, as its first is");
      }
      if (const size_t at = row.text.find_first_not_of(symbols); at != std::string::npos) {
        return fields_.Fail(row, "floor ", index, " has the symbol ",
                            Quoted(row.text.substr(at, 1)), ", which no terrain has");
      }
      floor.cells += row.text;
    }
    session_.budget().TakeCells(std::ssize(floor.cells));
    map_.blocked_cells += CountBlocked(floor, map_.rules);
    if (index > 0) {
      map_.grid.upper_floors.push_back(
          {floor.width, floor.height, std::move(floor.cells), origins_[index]});
    } else {
      map_.grid = {floor.width, floor.height, std::move(floor.cells), origins_[0], map_.grid.kind};
    }
  }

  Session& session_;
  Fields fields_;
  Node rows_;
  std::vector<Node> floors_;
  std::vector<Point> origins_;
  ImportedMap map_ = {.format = MapFormat::kSaved};
};

}  // namespace

bool IsSavedMap(absl::string_view text) {
  return absl::StrContains(text, R"("floor_origins")") && absl::StrContains(text, R"("rules")") &&
         absl::StartsWith(Trim(text), "{");
}

absl::StatusOr<ImportedMap> ReadSavedMap(const std::string& text, Session& session) {
  return SavedMapReader(session).Read(text);
}

}  // namespace gridwend::importer
