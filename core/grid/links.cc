#include "core/grid/links.h"

#include <map>
#include <set>
#include <tuple>
#include <unordered_set>

#include "core/base/text.h"
#include "core/grid/rules.h"

namespace gridwend::core {
namespace {

auto OrderOf(const Links::End& end) {
  return std::tuple(end.here.y, end.here.x, end.there.y, end.there.x, end.link->cost);
}

bool EndsBefore(const Links::End& a, const Links::End& b) {
  return OrderOf(a) != OrderOf(b) ? OrderOf(a) < OrderOf(b) : a.link->name() < b.link->name();
}

// A writable copy of each part of an array that an edit touches.
template <typename Part>
class Drafts {
 public:
  explicit Drafts(SharedArray<Part>& parts) : parts_(parts) {}

  Part& operator[](size_t index) {
    Spend(200);
    std::shared_ptr<Part>& draft = drafts_[index];
    if (!draft) draft = parts_[index] ? MakeMapPart<Part>(*parts_[index]) : MakeMapPart<Part>();
    return *draft;
  }
  // `finish` may change each before it is put in.
  void Commit(const auto& finish) {
    std::vector<size_t> indices;
    std::vector<std::shared_ptr<const Part>> finished;
    for (const auto& [index, draft] : drafts_) {
      finish(*draft);
      indices.push_back(index);
      finished.push_back(draft);
    }
    parts_.Assign(indices, finished);
  }

 private:
  SharedArray<Part>& parts_;
  std::map<size_t, std::shared_ptr<Part>> drafts_;
};

std::unordered_set<const PlacedLink*> SetOf(const std::vector<Links::Shared>& links) {
  std::unordered_set<const PlacedLink*> set;
  for (const Links::Shared& link : links) set.insert(link.get());
  return set;
}

}  // namespace

absl::StatusOr<Links::Shared> PlacedLink::Of(const Frame& frame, const Link& link) {
  Spend(500 + 200 * std::ssize(link.agents));
  const auto fault = [&](const auto&... words) {
    return Invalid("link ", Quoted(link.name), words...);
  };
  if (const absl::Status named = ValidateName("link", link.name); !named.ok())
    return Invalid(named.message(), " (the link from ", ToString(link.from), ")");
  const absl::StatusOr<Coord> from = frame.Place("its start", link.from);
  const absl::StatusOr<Coord> to = frame.Place("its end", link.to);
  if (!from.ok() || !to.ok()) return fault(": ", (from.ok() ? to : from).status().message());
  if (*from == *to) return fault(" starts and ends at ", ToString(link.from));
  if (!(link.cost >= kMinLinkCost && link.cost <= kMaxLinkCost))
    return fault(" has cost ", link.cost, "; it must be from ", kMinLinkCost, " to 1000000");
  if (link.agents.size() > kMaxAgents)
    return fault(" lists ", link.agents.size(), " agents; a map has at most ", kMaxAgents);
  std::string names = link.name + '\0';
  for (const std::string& agent : link.agents) {
    if (const absl::Status named = ValidateName("agent", agent); !named.ok())
      return fault(": ", named.message());
    names += agent + '\0';
  }
  const std::shared_ptr<PlacedLink> placed = MakeMapPart<PlacedLink>();
  placed->from = *from;
  placed->to = *to;
  placed->cost = link.cost;
  placed->two_way = link.two_way;
  placed->is_for_all_ = link.agents.empty();
  placed->names_.assign(names.begin(), names.end());
  return Links::Shared(placed);
}

Link PlacedLink::Show(const Frame& frame) const {
  Link link = {std::string(name()), frame.Show(from), frame.Show(to), cost, two_way};
  for (const std::string_view agent : agents()) link.agents.emplace_back(agent);
  return link;
}

std::vector<std::string_view> PlacedLink::agents() const {
  std::vector<std::string_view> agents;
  if (is_for_all_) return agents;
  for (size_t at = name().size() + 1; at < names_.size(); at += agents.back().size() + 1)
    agents.emplace_back(&names_[at]);
  return agents;
}

bool PlacedLink::Admits(std::string_view agent) const {
  if (is_for_all_ || agent.empty()) return is_for_all_;
  const std::vector<std::string_view> listed = agents();
  return std::ranges::find(listed, agent) != listed.end();
}

std::span<const Links::End> Links::Tile::EndsIn(const Box& row) const {
  const auto first_at = [&](int x) {
    return std::ranges::partition_point(ends, [&](const End& end) {
      return ReadsBefore(end.here, {x, row.y});
    });
  };
  return {first_at(row.x), first_at(row.right())};
}

Links Links::With(const Difference& difference) const {
  if (difference.gone.empty() && difference.added.empty()) return *this;
  const auto count = count_ - std::ssize(difference.gone) + std::ssize(difference.added);
  Links next = empty() || count == 0 ? Links(bounds_) : *this;
  if (count == 0) return next;
  if (empty()) {
    next.by_name_ = SharedArray<Bucket>(kBuckets, MakeMapPart<Bucket>());
    next.by_place_ = SharedArray<Tile>(TileOf({bounds_.width, bounds_.height}) + 1);
  }
  next.count_ = static_cast<int>(count);
  next.ChangeBuckets(difference);
  next.ChangeTiles(difference);
  next.Summarise();
  return next;
}

void Links::ChangeBuckets(const Difference& difference) {
  Drafts<Bucket> buckets(by_name_);
  const auto bucket_of = [&](const Shared& link) -> Bucket& {
    return buckets[std::hash<std::string_view>()(link->name()) % kBuckets];
  };
  for (const Shared& link : difference.gone) bucket_of(link);
  for (const Shared& link : difference.added) bucket_of(link).push_back(link);
  const auto gone = SetOf(difference.gone);
  buckets.Commit([&](Bucket& bucket) {
    std::erase_if(bucket, [&](const Shared& link) { return gone.contains(link.get()); });
    std::ranges::sort(bucket, Spending(std::less()), &PlacedLink::name);
  });
}

void Links::ChangeTiles(const Difference& difference) {
  Drafts<Tile> tiles(by_place_);
  for (const Shared& link : difference.gone) {
    for (const Coord end : {link->from, link->to}) tiles[TileOf(end)];
  }
  for (const Shared& link : difference.added) {
    tiles[TileOf(link->from)].ends.push_back({link->from, link->to, link.get()});
    tiles[TileOf(link->to)].ends.push_back({link->to, link->from, link.get()});
  }
  const auto gone = SetOf(difference.gone);
  tiles.Commit([&](Tile& tile) {
    std::erase_if(tile.ends, [&](const End& end) { return gone.contains(end.link); });
    std::ranges::sort(tile.ends, Spending(EndsBefore));
    tile.rows = {};
    for (const End& end : tile.ends)
      tile.rows[end.here.y % kSide] |= uint64_t{1} << end.here.x % kSide;
  });
}

void Links::Summarise() {
  Summary summary;
  std::set<std::string_view> listed;
  ForEach([&](const PlacedLink& link) {
    const Coord span = link.to - link.from;
    summary.least_rate =
        std::min(summary.least_rate, link.cost / (std::abs(span.x) + std::abs(span.y)));
    for (const std::string_view agent : link.agents()) {
      // One more than the rules can have is enough to show a fault.
      if (listed.size() <= kMaxAgents) listed.insert(agent);
    }
  });
  summary.listed_agents.assign(listed.begin(), listed.end());
  summary_ = std::make_shared<Summary>(std::move(summary));
}

Links::Difference Links::DifferenceTo(const Links& other) const {
  Difference difference;
  if (summary_ == other.summary_) return difference;
  // Those of `own` that `others` lacks.
  const auto list = [](const Links& own, const Links& others, std::vector<Shared>& lacking) {
    for (size_t bucket = 0; bucket < own.by_name_.size(); ++bucket) {
      if (!others.empty() && own.by_name_[bucket] == others.by_name_[bucket]) continue;
      for (const Shared& link : *own.by_name_[bucket]) {
        Spend(100);
        const Shared twin = others.Find(link->name());
        if (!twin || *twin != *link) lacking.push_back(link);
      }
    }
  };
  list(*this, other, difference.gone);
  list(other, *this, difference.added);
  return difference;
}

Links::Shared Links::Find(std::string_view name) const {
  if (empty()) return nullptr;
  const Bucket& bucket = *by_name_[std::hash<std::string_view>()(name) % kBuckets];
  const auto found = std::ranges::lower_bound(bucket, name, {}, &PlacedLink::name);
  return found != bucket.end() && (*found)->name() == name ? *found : nullptr;
}

int64_t Links::bytes() const {
  int64_t bytes = by_name_.bytes() + by_place_.bytes();
  ForEach([&](const PlacedLink& link) { bytes += link.bytes() + int64_t{sizeof(Shared)}; });
  for (size_t index = 0; index < by_place_.size(); ++index) {
    if (by_place_[index]) bytes += int64_t{sizeof(Tile)} + BytesOf(by_place_[index]->ends);
  }
  return bytes;
}

}  // namespace gridwend::core
