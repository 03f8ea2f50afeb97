#include "client/import/world/links.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

constexpr size_t kMostLinks = 65536;

bool MarkerBefore(const Marker* a, const Marker* b) {
  return std::tie(a->cell.floor, a->cell.y, a->cell.x, a) <
         std::tie(b->cell.floor, b->cell.y, b->cell.x, b);
}

class MarkerJoiner {
 public:
  MarkerJoiner(const std::vector<Marker>& markers, const Grid& grid, Session& session)
      : markers_(markers), grid_(grid), session_(session) {
    for (const Marker& marker : markers) {
      // Tiled numbers each file's objects, and LDtk's ids hold across levels.
      by_id_[{marker.cell.floor, marker.id}] = &marker;
      if (!ParseInteger(marker.id)) by_id_[{kAnyFloor, marker.id}] = &marker;
      by_name_[absl::AsciiStrToLower(marker.name)].push_back(&marker);
    }
  }

  absl::StatusOr<std::vector<Link>> Join() && {
    std::map<std::pair<const LinkMatch*, std::string>, std::vector<End>> sharing;
    for (const Marker& marker : markers_) {
      for (const Lead& lead : marker.leads) {
        if (lead.entry->pairs) {
          sharing[{lead.entry, absl::AsciiStrToLower(lead.text)}].push_back({&marker, &lead});
        } else {
          GRIDWEND_RETURN_IF_ERROR(Follow({&marker, &lead}));
        }
      }
    }
    for (const auto& [key, ends] : sharing) GRIDWEND_RETURN_IF_ERROR(Pair(ends));
    std::vector<Link> links;
    for (const auto& [ends, lead] : ways_) {
      const auto [from, to] = ends;
      Link link = LinkFor(from, to);
      if (ways_.contains({to, from})) {
        const Link back = LinkFor(to, from);
        link.two_way = link.cost == back.cost && link.agents == back.agents;
        if (link.two_way && MarkerBefore(to, from)) continue;
      }
      links.push_back(std::move(link));
    }
    MakeNamesUnique(links);
    return links;
  }

 private:
  static constexpr int kAnyFloor = -1;
  struct End {
    const Marker* marker;
    const Lead* lead;
  };

  absl::Status AddWay(const End& from, const Marker* to) {
    for (const Marker* end : {from.marker, to}) {
      const Rect floor = grid_.bounds(end->cell.floor);
      if (!Holds(floor, end->cell)) {
        return Invalid(end->Describe(), " is the end of a link, but lies outside the ", floor.width,
                       "x", floor.height, " map");
      }
    }
    if (from.marker->cell == to->cell) {
      return Invalid(from.marker->Describe(), " leads to its own cell");
    }
    ways_.try_emplace({from.marker, to}, from.lead);
    // Two ways may make one link.
    if (ways_.size() <= 2 * kMostLinks) return absl::OkStatus();
    return Invalid("the objects make more than the limit of ", kMostLinks, " links");
  }

  absl::Status Follow(const End& from) {
    const auto note_lost = [&](const auto&... why) {
      session_.Note(from.marker->Describe(), " makes no link: it refers to ", why...);
    };
    for (const auto& [id, level] : from.lead->references) {
      auto found = by_id_.find({from.marker->cell.floor, id});
      if (found == by_id_.end()) found = by_id_.find({kAnyFloor, id});
      if (found != by_id_.end()) {
        GRIDWEND_RETURN_IF_ERROR(AddWay(from, found->second));
      } else if (id == "0") {
        continue;
      } else if (level.empty()) {
        note_lost("object ", Shortened(id, 40), ", which is gone");
      } else {
        note_lost("level ", Quoted(level), "; name that with --level too, to make it a floor");
      }
    }
    if (!from.lead->references.empty()) return absl::OkStatus();
    const Marker* to = nullptr;
    for (const Marker* named : by_name_[absl::AsciiStrToLower(from.lead->text)]) {
      if (named == from.marker) continue;
      if (to != nullptr) {
        return Invalid(from.marker->Describe(), " could lead to ", to->Describe(), " or to ",
                       named->Describe(), "; give them different names");
      }
      to = named;
    }
    if (to != nullptr) return AddWay(from, to);
    note_lost(Quoted(from.lead->text), ", and no other object on any floor has that name");
    return absl::OkStatus();
  }

  // Two are joined wherever they are. More are a staircase, with one on each of its floors.
  absl::Status Pair(const std::vector<End>& ends) {
    const auto shared = [&] {
      return Quoted(ends[0].lead->entry->source) + " " + Quoted(ends[0].lead->text);
    };
    if (ends.size() == 1) {
      session_.Note(ends[0].marker->Describe(), " makes no link: nothing else has the ", shared());
    }
    for (size_t i = 1; i < ends.size(); ++i) {
      const Marker* below = ends[i - 1].marker;
      const Marker* above = ends[i].marker;
      if (ends.size() > 2 && below->cell.floor == above->cell.floor) {
        return Invalid(ends.size(), " objects have the ", shared(), ", among them ",
                       below->Describe(), " and ", above->Describe(),
                       "; more than two must each be on another floor");
      }
      GRIDWEND_RETURN_IF_ERROR(AddWay(ends[i - 1], above));
      GRIDWEND_RETURN_IF_ERROR(AddWay(ends[i], below));
    }
    return absl::OkStatus();
  }

  Link LinkFor(const Marker* from, const Marker* to) const {
    const Lead& lead = *ways_.at({from, to});
    const LinkMatch& entry = *lead.entry;
    // Of two that lead to each other, one may speak for both.
    const auto back = ways_.find({to, from});
    const Lead& other = back != ways_.end() && back->second->entry == &entry ? *back->second : lead;
    const std::string& word = !from->name.empty() ? from->name
                              : entry.pairs       ? lead.text
                                                  : from->class_name;
    constexpr size_t kLongestWord = 64;
    Link link{
        .name = word.empty() ? "link" : Shortened(Shortened(word, kLongestWord), kLongestWord),
        .from = from->cell,
        .to = to->cell,
        .cost = lead.cost.value_or(other.cost.value_or(entry.cost)),
        .two_way = lead.two_way.value_or(entry.two_way),
        .agents = lead.agents.value_or(other.agents.value_or(entry.agents))};
    if (from->name.empty() && !entry.pairs) link.name += ":" + ToString(link.from);
    return link;
  }

  // Places tell links apart, so that a name does not depend on the order of the objects.
  static void MakeNamesUnique(std::vector<Link>& links) {
    for (const bool by_start : {true, false}) {
      std::map<std::string, int> counts;
      for (const Link& link : links) ++counts[link.name];
      for (Link& link : links) {
        const std::string place = ":" + ToString(by_start ? link.from : link.to);
        if (counts[link.name] > 1 && !link.name.ends_with(place)) link.name += place;
      }
    }
    std::map<std::string, int> uses;
    for (Link& link : links) {
      while (const int earlier = uses[link.name]++) absl::StrAppend(&link.name, ":", earlier + 1);
    }
    std::ranges::sort(links, {}, &Link::name);
  }

  const std::vector<Marker>& markers_;
  const Grid& grid_;
  Session& session_;
  std::map<std::pair<int, absl::string_view>, const Marker*> by_id_;
  std::map<std::string, std::vector<const Marker*>> by_name_;
  std::map<std::pair<const Marker*, const Marker*>, const Lead*> ways_;
};

}  // namespace

absl::string_view SourceText(const LinkMatch& entry, const Tile& tile) {
  const absl::string_view text = tile.Text(entry.source);
  // Tiled saves a reference to nothing as 0.
  if (text == "0" && !entry.pairs && !tile.References(entry.source).empty()) return "";
  return text.empty() && entry.pairs && entry.source == "name" ? Trim(tile.Name()) : text;
}

absl::StatusOr<Lead> Lead::Of(const LinkMatch& entry, const Tile& tile, const Rules& rules) {
  Lead lead{&entry, tile.References(entry.source), std::string{SourceText(entry, tile)}};
  if (const absl::string_view cost = tile.Text(entry.cost_property); !cost.empty()) {
    lead.cost = ParseNumber(cost);
    if (!lead.cost) {
      return Invalid(Quoted(entry.cost_property), " is ", Quoted(cost), "; it must be a number");
    }
  }
  if (const absl::string_view flag = tile.Text(entry.two_way_property); !flag.empty()) {
    lead.two_way = IsTrue(flag);
    if (!IsTrue(flag) && !IsFalse(flag)) {
      return Invalid(Quoted(entry.two_way_property), " is ", Quoted(flag),
                     "; it must be true or false");
    }
  }
  if (const absl::string_view agents = tile.Text(entry.agents_property); !agents.empty()) {
    std::vector<std::string> names;
    for (const absl::string_view name : absl::StrSplit(agents, ',', absl::SkipWhitespace()))
      names.emplace_back(Trim(name));
    GRIDWEND_ASSIGN_OR_RETURN(lead.agents, FindAgents(rules, names));
  }
  return lead;
}

std::string Marker::Describe() const {
  const std::string& word = name.empty() ? class_name : name;
  const std::string object = ParseInteger(id) ? "object " + Shortened(id, 20) : "the object";
  return absl::StrCat(object, word.empty() ? "" : " " + Quoted(word), " at ", ToString(cell),
                      floor_name.empty() ? "" : " in ", floor_name);
}

absl::StatusOr<std::vector<Link>> JoinMarkers(const std::vector<Marker>& markers, const Grid& grid,
                                              Session& session) {
  return MarkerJoiner(markers, grid, session).Join();
}

}  // namespace gridwend::importer
