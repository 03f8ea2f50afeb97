#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grid/frame.h"
#include "core/grid/links.h"
#include "core/grid/terrain_grid.h"
#include "gridwend/types.h"

namespace gridwend::core {

inline constexpr int kMaxFences = 1'000'000;

// A WorldEdit with symbols in place of terrains, so that it needs no rules.
struct WorldChange {
  bool empty() const { return *this == WorldChange{}; }
  friend bool operator==(const WorldChange&, const WorldChange&) = default;

  std::vector<SymbolEdit> cells;
  std::vector<Link> links;
  std::vector<Fence> fences;
  std::vector<std::string> unlink;
  std::vector<Fence> unfence;
};

// InvalidArgument for an edit with a terrain or a symbol that the rules lack.
absl::StatusOr<WorldChange> ResolveEdit(const Rules& rules, const WorldEdit& edit);

// What a map is made of: its floors' cells, its links and its fences. It knows no rules. Immutable;
// copies and edited versions share all that they have in common. Its long loops Spend.
class World {
 public:
  // Each floor's origin is kept, and means nothing here.
  struct Storey {
    TerrainGrid cells;
    Point origin;
  };

  // Both give InvalidArgument for a wrong size, and for what With refuses.
  static absl::StatusOr<World> Create(const Grid& grid);
  static absl::StatusOr<World> Create(GridKind kind, std::vector<Storey> floors);
  Grid ToGrid() const;

  // InvalidArgument names the first fault, such as a place off the map or a repeated name.
  absl::StatusOr<World> With(const WorldChange& change) const;
  // What turns this into `other`, which must have its shape. Quick for worlds that share parts.
  WorldChange ChangeTo(const World& other) const;
  // Boxes of the plane that hold all the cells, and the ends of links, that differ from `other`'s.
  std::vector<Box> DifferencesFrom(const World& other) const;
  // Whether it has the same kind of grid, and floors of the same sizes.
  bool HasShapeOf(const World& other) const { return frame_->HasShapeOf(*other.frame_); }
  // InvalidArgument for a cell's symbol, or a link's agent, that the rules lack. `since` spares it
  // the cells that it shares with a world of its shape which the rules are known to fit.
  absl::Status CheckRules(const Rules& rules, const World* since = nullptr) const;

  const Frame& frame() const { return *frame_; }
  GridKind kind() const { return frame_->kind(); }
  const Box& bounds() const { return frame_->bounds(); }
  int floors() const { return frame_->floors(); }
  const TerrainGrid& cells(int floor) const { return floors_[floor]->cells; }
  Point origin(int floor) const { return floors_[floor]->origin; }
  const Links& links() const { return links_; }
  int fence_count() const { return fence_count_; }
  // By name, and by place.
  std::vector<Link> ListLinks() const;
  std::vector<Fence> ListFences() const;

  // Each gives a byte for each place of a box of the plane, row by row, with 0 off the floors: the
  // cell's symbol, or a bit for each direction in which it has a fence.
  std::string ReadSymbols(const Box& area) const { return Read(&FloorPlanes::cells, area); }
  std::string ReadFences(const Box& area) const { return Read(&FloorPlanes::fences, area); }
  // A copy whose cells in that box are the reverse of ReadSymbols. They need not be any terrain's.
  World WithSymbols(const Box& area, std::string_view symbols) const;
  // The bits of one place.
  unsigned FencesAt(Coord cell) const;

  int64_t bytes() const;

 private:
  struct FloorPlanes {
    TerrainGrid cells;
    TerrainGrid fences;
    Point origin;
  };
  using Plane = TerrainGrid FloorPlanes::*;

  explicit World(std::shared_ptr<const Frame> frame)
      : frame_(std::move(frame)), links_(frame_->bounds()) {}

  absl::Status ChangeCells(std::span<const SymbolEdit> edits);
  absl::Status ChangeFences(const WorldChange& change);
  absl::Status ChangeLinks(const WorldChange& change);
  void SetPlane(int floor, Plane plane, TerrainGrid grid);
  // The runs that turn each floor's plane into that of `other`.
  std::vector<SymbolEdit> EditsTo(Plane plane, const World& other) const;
  // Lists each fence among the bits of `cell` once, from the cell that reads first.
  void AppendFences(Point cell, unsigned bits, std::vector<Fence>& fences) const;
  std::string Read(Plane plane, const Box& area) const;

  std::shared_ptr<const Frame> frame_;
  MapVector<std::shared_ptr<const FloorPlanes>> floors_;
  Links links_;
  int fence_count_ = 0;
};

}  // namespace gridwend::core
