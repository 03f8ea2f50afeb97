#include "server/store/records.h"

#include <charconv>
#include <functional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"

namespace gridwend::server {
namespace {

template <typename Enum>
using Spellings = std::initializer_list<std::pair<Enum, const char*>>;

constexpr Spellings<Diagonals> kStoredDiagonals = {{Diagonals::kNone, "none"},
                                                   {Diagonals::kStrict, "strict"},
                                                   {Diagonals::kOneSide, "one-side"},
                                                   {Diagonals::kAlways, "always"}};
constexpr Spellings<Charge> kStoredCharges = {
    {Charge::kEnter, "enter"}, {Charge::kLeave, "leave"}, {Charge::kMean, "mean"}};
constexpr Spellings<Quality> kStoredQualities = {{Quality::kHigh, "high"},
                                                 {Quality::kCompact, "compact"}};
constexpr Spellings<GridKind> kStoredGrids = {{GridKind::kSquare, "square"},
                                              {GridKind::kHexOddR, "hex-odd-r"},
                                              {GridKind::kHexEvenR, "hex-even-r"},
                                              {GridKind::kHexOddQ, "hex-odd-q"},
                                              {GridKind::kHexEvenQ, "hex-even-q"}};
constexpr Spellings<bool> kStoredWays = {{false, "one-way"}, {true, "two-way"}};
constexpr Spellings<Cause> kStoredKinds = {{Cause::kUploaded, "upload"},
                                           {Cause::kCloned, "clone"},
                                           {Cause::kEdited, "edit"},
                                           {Cause::kRulesSet, "rules"}};

template <typename Enum>
const char* StoredWord(Spellings<Enum> spellings, Enum value) {
  for (const auto& [known, word] : spellings) {
    if (known == value) return word;
  }
  return "";
}

template <typename Enum>
bool ReadStoredWord(Spellings<Enum> spellings, const std::string& text, Enum& value) {
  for (const auto& [known, word] : spellings) {
    if (text != word) continue;
    value = known;
    return true;
  }
  return false;
}

template <typename... Fields>
void AddRecord(std::string& text, const char* keyword, const Fields&... fields) {
  text += keyword;
  (absl::StrAppend(&text, "\t", fields), ...);
  text += '\n';
}

class Record {
 public:
  explicit Record(absl::string_view line) : fields_(absl::StrSplit(line, '\t')) {}

  // Whether it is `keyword` and just these values, which it then sets.
  template <typename... Values>
  bool Is(const char* keyword, Values&... values) const {
    if (fields_.size() != 1 + sizeof...(values) || fields_[0] != keyword) return false;
    size_t next = 1;
    return (Parse(fields_[next++], values) && ...);
  }

 private:
  static bool Parse(absl::string_view field, std::string& value) {
    value = std::string{field};
    return true;
  }
  static bool Parse(absl::string_view field, char& value) {
    if (field.size() == 1) value = field[0];
    return field.size() == 1;
  }
  template <typename Number>
  static bool Parse(absl::string_view field, Number& value) {
    const auto [end, error] = std::from_chars(field.begin(), field.end(), value);
    return error == std::errc() && end == field.end();
  }

  std::vector<absl::string_view> fields_;
};

absl::Status ReadRecords(const std::string& text, const std::function<bool(const Record&)>& take) {
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    if (take(Record(line))) continue;
    return absl::DataLossError(
        absl::StrCat("the record ", Quoted(std::string{line}), " makes no sense"));
  }
  return absl::OkStatus();
}

bool TakeRulesRecord(const Record& record, Rules& rules) {
  std::string name;
  std::string word;
  int size = 0;
  double cost = 0;
  if (record.Is("terrain", name, word)) {
    rules.terrains.push_back({name, word});
  } else if (record.Is("agent", name, size)) {
    rules.agents.push_back({.name = name, .size = size});
  } else if (record.Is("cost", name, cost) && !rules.agents.empty()) {
    rules.agents.back().costs[name] = cost;
  } else if (record.Is("diagonals", word, rules.diagonal_cost)) {
    return ReadStoredWord(kStoredDiagonals, word, rules.diagonals);
  } else {
    return record.Is("charge", word) && ReadStoredWord(kStoredCharges, word, rules.charge);
  }
  return true;
}

bool TakeLinkOrFenceRecord(const Record& record, core::WorldChange& change) {
  Point a;
  Point b;
  std::string name;
  std::string ways;
  double cost = 0;
  if (record.Is("fence", a.x, a.y, b.x, b.y, a.floor)) {
    change.fences.push_back({a, {b.x, b.y, a.floor}});
  } else if (record.Is("unfence", a.x, a.y, b.x, b.y, a.floor)) {
    change.unfence.push_back({a, {b.x, b.y, a.floor}});
  } else if (record.Is("link", name, a.x, a.y, a.floor, b.x, b.y, b.floor, cost, ways)) {
    change.links.push_back({name, a, b, cost});
    return ReadStoredWord(kStoredWays, ways, change.links.back().two_way);
  } else if (record.Is("for", name) && !change.links.empty()) {
    change.links.back().agents.push_back(name);
  } else if (record.Is("unlink", name)) {
    change.unlink.push_back(name);
  } else {
    return false;
  }
  return true;
}

bool TakeEditRecord(const Record& record, Revision& change) {
  core::SymbolEdit edit;
  core::Box& area = edit.area;
  std::string terrain;
  if (record.Is("set", area.x, area.y, area.width, area.height, edit.symbol) ||
      record.Is("set", area.x, area.y, area.width, area.height, edit.symbol, edit.floor)) {
    change.edit.cells.push_back(edit);
    return change.terrains.contains(edit.symbol);
  }
  if (record.Is("symbol", edit.symbol, terrain))
    return change.terrains.try_emplace(edit.symbol, terrain).second;
  return TakeLinkOrFenceRecord(record, change.edit);
}

}  // namespace

std::string EncodeRules(const Rules& rules) {
  std::string text;
  for (const Terrain& terrain : rules.terrains) {
    AddRecord(text, "terrain", terrain.name, terrain.symbols);
  }
  for (const Agent& agent : rules.agents) {
    AddRecord(text, "agent", agent.name, agent.size);
    for (const auto& [name, cost] : agent.costs) AddRecord(text, "cost", name, ExactDigits(cost));
  }
  AddRecord(text, "diagonals", StoredWord(kStoredDiagonals, rules.diagonals),
            ExactDigits(rules.diagonal_cost));
  AddRecord(text, "charge", StoredWord(kStoredCharges, rules.charge));
  return text;
}

absl::StatusOr<Rules> DecodeRules(const std::string& text) {
  Rules rules;
  GRIDWEND_RETURN_IF_ERROR(
      ReadRecords(text, [&](const Record& record) { return TakeRulesRecord(record, rules); }));
  return rules;
}

std::string EncodeTraits(const MapTraits& traits) {
  std::string text;
  AddRecord(text, "grid", StoredWord(kStoredGrids, traits.grid));
  AddRecord(text, "cluster-size", traits.options.cluster_size);
  AddRecord(text, "quality", StoredWord(kStoredQualities, traits.options.quality));
  if (traits.origin != Point{}) AddRecord(text, "origin", traits.origin.x, traits.origin.y);
  for (const auto& [width, height, origin] : traits.upper_floors)
    AddRecord(text, "floor", width, height, origin.x, origin.y);
  if (traits.ttl.count() > 0) AddRecord(text, "ttl-ms", traits.ttl.count());
  if (!traits.source.empty()) AddRecord(text, "source", traits.source);
  return text;
}

absl::StatusOr<MapTraits> DecodeTraits(const std::string& text) {
  MapTraits traits;
  int64_t ttl = 0;
  GRIDWEND_RETURN_IF_ERROR(ReadRecords(text, [&](const Record& record) {
    std::string word;
    if (FloorInfo floor;
        record.Is("floor", floor.width, floor.height, floor.origin.x, floor.origin.y)) {
      traits.upper_floors.push_back(floor);
      return true;
    }
    if (record.Is("grid", word)) return ReadStoredWord(kStoredGrids, word, traits.grid);
    if (record.Is("quality", word)) {
      return ReadStoredWord(kStoredQualities, word, traits.options.quality);
    }
    return record.Is("origin", traits.origin.x, traits.origin.y) ||
           record.Is("cluster-size", traits.options.cluster_size) ||
           (record.Is("ttl-ms", ttl) && ttl > 0 && ttl <= absl::ToInt64Milliseconds(kMaxTtl)) ||
           record.Is("source", traits.source);
  }));
  traits.ttl = std::chrono::milliseconds(ttl);
  return traits;
}

std::string EncodeLinksAndFences(const core::WorldChange& change) {
  std::string text;
  for (const std::string& name : change.unlink) AddRecord(text, "unlink", name);
  for (const auto& [a, b] : change.unfence) AddRecord(text, "unfence", a.x, a.y, b.x, b.y, a.floor);
  for (const auto& [name, from, to, cost, two_way, agents] : change.links) {
    AddRecord(text, "link", name, from.x, from.y, from.floor, to.x, to.y, to.floor,
              ExactDigits(cost), StoredWord(kStoredWays, two_way));
    for (const std::string& agent : agents) AddRecord(text, "for", agent);
  }
  for (const auto& [a, b] : change.fences) AddRecord(text, "fence", a.x, a.y, b.x, b.y, a.floor);
  return text;
}

absl::StatusOr<core::WorldChange> DecodeLinksAndFences(const std::string& text) {
  core::WorldChange change;
  GRIDWEND_RETURN_IF_ERROR(ReadRecords(
      text, [&](const Record& record) { return TakeLinkOrFenceRecord(record, change); }));
  return change;
}

std::string EncodeChange(const Revision& change) {
  std::string text;
  AddRecord(text, "change", StoredWord(kStoredKinds, change.kind));
  for (const auto& [symbol, terrain] : change.terrains) {
    AddRecord(text, "symbol", std::string(1, symbol), terrain);
  }
  for (const auto& [area, symbol, floor] : change.edit.cells) {
    const std::string floor_field = floor == 0 ? "" : absl::StrCat("\t", floor);
    AddRecord(text, "set", area.x, area.y, area.width, area.height, symbol + floor_field);
  }
  text += EncodeLinksAndFences(change.edit);
  if (change.rules) text += EncodeRules(*change.rules);
  return text;
}

absl::StatusOr<Revision> DecodeChange(const std::string& text) {
  Revision change;
  bool has_kind = false;
  GRIDWEND_RETURN_IF_ERROR(ReadRecords(text, [&](const Record& record) {
    if (has_kind) {
      if (change.rules) return TakeRulesRecord(record, *change.rules);
      return change.kind == Cause::kEdited && TakeEditRecord(record, change);
    }
    std::string word;
    has_kind = record.Is("change", word) && ReadStoredWord(kStoredKinds, word, change.kind);
    if (change.kind == Cause::kRulesSet) change.rules.emplace();
    return has_kind;
  }));
  if (!has_kind) return absl::DataLossError("a change is empty");
  return change;
}

}  // namespace gridwend::server
