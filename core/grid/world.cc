#include "core/grid/world.h"

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_set>

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "core/grid/rules.h"
#include "core/lattice/lattice.h"

namespace gridwend::core {
namespace {

Rect RectOf(const SymbolEdit& edit) {
  return {edit.area.x, edit.area.y, edit.area.width, edit.area.height, edit.floor};
}

// The direction from its first cell to its second.
absl::StatusOr<int> DirectionOfFence(const Frame& frame, const Fence& fence) {
  const auto fault = [&](const auto&... words) {
    return Invalid("the fence between ", ToString(fence.a), " and ", ToString(fence.b), ": ",
                   words...);
  };
  const absl::StatusOr<Coord> a = frame.Place("cell", fence.a);
  const absl::StatusOr<Coord> b = frame.Place("cell", fence.b);
  if (!a.ok() || !b.ok()) return fault((a.ok() ? b : a).status().message());
  if (!Lattice(frame.kind(), {}).IsSide(*b - *a)) return fault("the cells share no side");
  return DirectionOf(*b - *a);
}

}  // namespace

absl::StatusOr<WorldChange> ResolveEdit(const Rules& rules, const WorldEdit& edit) {
  WorldChange change = {{}, edit.links, edit.fences, edit.unlink, edit.unfence};
  change.cells.reserve(edit.cells.size());
  for (const auto& [area, terrain, wanted] : edit.cells) {
    SpendOnTurn(change.cells.size(), 50);
    GRIDWEND_ASSIGN_OR_RETURN(const char symbol, SymbolOf(rules, terrain, wanted));
    change.cells.push_back({{area.x, area.y, area.width, area.height}, symbol, area.floor});
  }
  return change;
}

absl::StatusOr<World> World::Create(const Grid& grid) {
  std::vector<Rect> sizes(grid.floors());
  for (int floor = 0; floor < grid.floors(); ++floor) sizes[floor] = grid.bounds(floor);
  GRIDWEND_RETURN_IF_ERROR(Frame::Create(grid.kind, sizes).status());
  std::vector<Storey> floors;
  for (const Rect& size : sizes) {
    absl::StatusOr<TerrainGrid> cells =
        TerrainGrid::Create(size.width, size.height, grid.cells_of(size.floor));
    if (!cells.ok() && grid.floors() == 1) return cells.status();
    if (!cells.ok()) return Invalid("floor ", size.floor, ": ", cells.status().message());
    floors.push_back({*std::move(cells),
                      size.floor == 0 ? grid.origin : grid.upper_floors[size.floor - 1].origin});
  }
  GRIDWEND_ASSIGN_OR_RETURN(const World bare, Create(grid.kind, std::move(floors)));
  return bare.With({.links = grid.links, .fences = grid.fences});
}

absl::StatusOr<World> World::Create(GridKind kind, std::vector<Storey> floors) {
  std::vector<Rect> sizes;
  sizes.reserve(floors.size());
  for (const Storey& floor : floors)
    sizes.push_back({0, 0, floor.cells.width(), floor.cells.height()});
  GRIDWEND_ASSIGN_OR_RETURN(Frame frame, Frame::Create(kind, sizes));
  World world(std::make_shared<const Frame>(std::move(frame)));
  for (Storey& floor : floors) {
    TerrainGrid fences(floor.cells.width(), floor.cells.height());
    world.floors_.push_back(MakeMapPart<FloorPlanes>(
        FloorPlanes{std::move(floor.cells), std::move(fences), floor.origin}));
  }
  return world;
}

Grid World::ToGrid() const {
  const auto read = [&](int floor) { return cells(floor).Read(cells(floor).bounds()); };
  Grid grid = {cells(0).width(), cells(0).height(), read(0), origin(0), kind(), {},
               ListLinks(),      ListFences()};
  for (int floor = 1; floor < floors(); ++floor) {
    grid.upper_floors.push_back(
        {cells(floor).width(), cells(floor).height(), read(floor), origin(floor)});
  }
  return grid;
}

absl::StatusOr<World> World::With(const WorldChange& change) const {
  World next = *this;
  GRIDWEND_RETURN_IF_ERROR(next.ChangeCells(change.cells));
  GRIDWEND_RETURN_IF_ERROR(next.ChangeFences(change));
  GRIDWEND_RETURN_IF_ERROR(next.ChangeLinks(change));
  return next;
}

absl::Status World::ChangeCells(std::span<const SymbolEdit> edits) {
  std::map<int, std::vector<SymbolEdit>> by_floor;
  for (const SymbolEdit& edit : edits) {
    Spend(50);
    GRIDWEND_RETURN_IF_ERROR(frame_->Place("the edit at", RectOf(edit)).status());
    by_floor[edit.floor].push_back(edit);
  }
  for (const auto& [floor, own] : by_floor)
    SetPlane(floor, &FloorPlanes::cells, cells(floor).WithEdits(own));
  return absl::OkStatus();
}

absl::Status World::ChangeFences(const WorldChange& change) {
  std::map<int, TerrainGrid::Draft> drafts;
  for (const bool stands : {false, true}) {
    for (const Fence& fence : stands ? change.fences : change.unfence) {
      GRIDWEND_ASSIGN_OR_RETURN(const int direction, DirectionOfFence(*frame_, fence));
      Spend(50);
      auto& draft = drafts.try_emplace(fence.a.floor, floors_[fence.a.floor]->fences).first->second;
      char& near = draft[{fence.a.x, fence.a.y}];
      char& far = draft[{fence.b.x, fence.b.y}];
      if (((near >> direction & 1) != 0) == stands) continue;
      near = static_cast<char>(near ^ 1 << direction);
      far = static_cast<char>(far ^ 1 << (direction ^ 4));
      fence_count_ += stands ? 1 : -1;
    }
  }
  if (fence_count_ > kMaxFences)
    return Invalid("the map would have ", fence_count_, " fences; the limit is ", kMaxFences);
  for (const auto& [floor, draft] : drafts) SetPlane(floor, &FloorPlanes::fences, draft.Finish());
  return absl::OkStatus();
}

absl::Status World::ChangeLinks(const WorldChange& change) {
  Links::Difference difference;
  std::unordered_set<std::string_view> removed;
  for (const std::string& name : change.unlink) {
    Spend(200);
    const Links::Shared old = links_.Find(name);
    if (!old) return Invalid("there is no link named ", Quoted(name), " to remove");
    if (removed.insert(name).second) difference.gone.push_back(old);
  }
  const auto too_many = [](size_t count) {
    return Invalid("the map would have ", count, " links; the limit is ", kMaxLinks);
  };
  if (change.links.size() > kMaxLinks) return too_many(change.links.size());
  std::unordered_set<std::string_view> names;
  for (const Link& link : change.links) {
    GRIDWEND_ASSIGN_OR_RETURN(difference.added.emplace_back(), PlacedLink::Of(*frame_, link));
    if (!names.insert(link.name).second) {
      return Invalid("link ", Quoted(link.name), " is given twice, the second time from ",
                     ToString(link.from));
    }
    const Links::Shared old = links_.Find(link.name);
    if (old && !removed.contains(link.name)) difference.gone.push_back(old);
  }
  const size_t count = links_.count() - difference.gone.size() + difference.added.size();
  if (count > kMaxLinks) return too_many(count);
  links_ = links_.With(difference);
  return absl::OkStatus();
}

void World::SetPlane(int floor, Plane plane, TerrainGrid grid) {
  const std::shared_ptr<FloorPlanes> planes = MakeMapPart<FloorPlanes>(*floors_[floor]);
  (*planes).*plane = std::move(grid);
  floors_[floor] = planes;
}

std::vector<SymbolEdit> World::EditsTo(Plane plane, const World& other) const {
  std::vector<SymbolEdit> edits;
  for (int floor = 0; floor < floors(); ++floor) {
    if (floors_[floor] == other.floors_[floor]) continue;
    for (const SymbolEdit& edit :
         ((*floors_[floor]).*plane).EditsTo((*other.floors_[floor]).*plane)) {
      SpendOnTurn(edits.size(), 20);
      edits.push_back({edit.area, edit.symbol, floor});
    }
  }
  return edits;
}

WorldChange World::ChangeTo(const World& other) const {
  WorldChange change = {.cells = EditsTo(&FloorPlanes::cells, other)};
  for (const auto& [run, symbol, floor] : EditsTo(&FloorPlanes::fences, other)) {
    for (int x = run.x; x < run.right(); ++x) {
      const auto before = static_cast<uint8_t>(floors_[floor]->fences.At({x, run.y}));
      const auto after = static_cast<uint8_t>(symbol);
      AppendFences({x, run.y, floor}, after & ~before, change.fences);
      AppendFences({x, run.y, floor}, before & ~after, change.unfence);
    }
  }
  const auto [gone, added] = links_.DifferenceTo(other.links_);
  for (const Links::Shared& link : added) change.links.push_back(link->Show(*frame_));
  for (const Links::Shared& link : gone) {
    if (!other.links_.Find(link->name())) change.unlink.emplace_back(link->name());
  }
  std::ranges::sort(change.links, Spending(std::less()), &Link::name);
  std::ranges::sort(change.unlink, Spending(std::less()));
  return change;
}

std::vector<Box> World::DifferencesFrom(const World& other) const {
  std::vector<Box> boxes;
  for (const Plane plane : {&FloorPlanes::cells, &FloorPlanes::fences}) {
    for (const SymbolEdit& edit : EditsTo(plane, other)) {
      SpendOnTurn(boxes.size(), 20);
      boxes.push_back(frame_->Place(RectOf(edit)).Bounds());
    }
  }
  const Links::Difference difference = links_.DifferenceTo(other.links_);
  for (const auto* links : {&difference.gone, &difference.added}) {
    for (const Links::Shared& link : *links)
      boxes.insert(boxes.end(), {Box::Of(link->from), Box::Of(link->to)});
  }
  return boxes;
}

absl::Status World::CheckRules(const Rules& rules, const World* since) const {
  std::string symbols;
  for (const Terrain& terrain : rules.terrains) symbols += terrain.symbols;
  const auto is_known = [&](const SymbolEdit& edit) {
    return symbols.find(edit.symbol) != std::string::npos;
  };
  if (since == nullptr ||
      !std::ranges::all_of(since->EditsTo(&FloorPlanes::cells, *this), is_known)) {
    for (int floor = 0; floor < floors(); ++floor)
      GRIDWEND_RETURN_IF_ERROR(cells(floor).CheckSymbols(rules, floor));
  }
  for (const std::string& agent : links_.listed_agents()) {
    const absl::Status known = FindAgent(rules, agent).status();
    if (known.ok()) continue;
    for (const Link& link : ListLinks()) {
      if (std::ranges::find(link.agents, agent) != link.agents.end())
        return Invalid("link ", Quoted(link.name), " lists an ", known.message());
    }
  }
  return absl::OkStatus();
}

std::vector<Link> World::ListLinks() const {
  std::vector<Link> links;
  links.reserve(links_.count());
  links_.ForEach([&](const PlacedLink& link) { links.push_back(link.Show(*frame_)); });
  std::ranges::sort(links, Spending(std::less()), &Link::name);
  return links;
}

std::vector<Fence> World::ListFences() const {
  std::vector<Fence> fences;
  fences.reserve(fence_count_);
  for (int floor = 0; floor < floors(); ++floor) {
    const TerrainGrid& plane = floors_[floor]->fences;
    for (int y = 0; y < plane.height() && std::ssize(fences) < fence_count_; ++y) {
      Spend(int64_t{2} * plane.width());
      const std::string row = plane.Read({0, y, plane.width(), 1});
      for (int x = 0; x < plane.width(); ++x)
        AppendFences({x, y, floor}, static_cast<uint8_t>(row[x]), fences);
    }
  }
  return fences;
}

void World::AppendFences(Point cell, unsigned bits, std::vector<Fence>& fences) const {
  for (; bits != 0; bits &= bits - 1) {
    Spend(30);
    const Point other = frame_->Show(frame_->Place(cell) + kSteps[std::countr_zero(bits)]);
    if (Frame::ReadsBefore(cell, other)) fences.push_back({cell, other});
  }
}

std::string World::Read(Plane plane, const Box& area) const {
  std::string bytes(area.area(), '\0');
  for (int floor = 0; floor < floors(); ++floor) {
    const Area& whole = frame_->AreaOf(floor);
    const Box part = whole.floor.Intersect(area);
    const TerrainGrid& grid = (*floors_[floor]).*plane;
    for (int y = part.y; !part.empty() && y < part.bottom(); ++y) {
      const Box row = whole.Row(y).Intersect(area);
      if (row.empty()) continue;
      char* out = &bytes[static_cast<size_t>(y - area.y) * area.width + (row.x - area.x)];
      const Point first = frame_->Show(row.origin(), floor);
      if (frame_->swaps_axes()) {
        for (int i = 0; i < row.width; ++i) out[i] = grid.At({first.x, first.y + i});
      } else {
        grid.CopyRow({first.x, first.y}, row.width, out);
      }
    }
  }
  return bytes;
}

World World::WithSymbols(const Box& area, std::string_view symbols) const {
  World next = *this;
  for (int floor = 0; floor < floors(); ++floor) {
    const Area& whole = frame_->AreaOf(floor);
    const Box part = whole.floor.Intersect(area);
    TerrainGrid::Draft draft(cells(floor));
    for (int y = part.y; !part.empty() && y < part.bottom(); ++y) {
      const Box row = whole.Row(y).Intersect(area);
      for (int x = row.x; x < row.right(); ++x) {
        const Point cell = frame_->Show({x, y}, floor);
        draft[{cell.x, cell.y}] =
            symbols[static_cast<size_t>(y - area.y) * area.width + x - area.x];
      }
      Spend(int64_t{5} * part.width);
    }
    next.SetPlane(floor, &FloorPlanes::cells, draft.Finish());
  }
  return next;
}

unsigned World::FencesAt(Coord cell) const {
  const auto [x, y, floor] = frame_->Show(cell);
  const TerrainGrid& fences = floors_[floor]->fences;
  return fences.bounds().Contains({x, y}) ? static_cast<uint8_t>(fences.At({x, y})) : 0;
}

int64_t World::bytes() const {
  int64_t bytes = links_.bytes();
  for (const auto& floor : floors_)
    bytes += floor->cells.bytes() + (fence_count_ > 0 ? floor->fences.bytes() : 0);
  return bytes;
}

}  // namespace gridwend::core
