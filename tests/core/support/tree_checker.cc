#include "tests/core/support/tree_checker.h"

#include <algorithm>
#include <queue>
#include <set>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "core/hierarchy/agent_layer.h"

namespace gridwend::core {
namespace {

template <typename Cost>
class TreeChecker {
 public:
  TreeChecker(const PositionView& view, const SectorTree& tree)
      : view_(view), layout_(tree.layout()), shop_{tree.ticks(), arena_} {}

  // Throws what is wrong.
  void Check(const Sector<Cost>& sector, const Box& range, int seam_side) {
    if (!IsLeaf(range)) {
      const Cut cut = layout_.CutOf(range);
      for (int half = 0; half < 2; ++half)
        Check(*sector.halves[half], cut.Half(range, half), cut.SeamSide(half));
    }
    area_ = layout_.AreaOf(range);
    if (IsLeaf(range))
      Require(*sector.ground == LeafGround(view_, shop_.ticks, area_), "stale ground");
    CheckGates(sector, range, seam_side);
    for (const auto& piece : sector.pieces) {
      const Arena::Scope scope(arena_);
      if (piece->size > 0) CheckMatrix(*piece, sector);
      if (piece->seam.posts() > 0) CheckArcs(*piece);
    }
  }

 private:
  void Require(bool holds, const char* fault) const {
    if (holds) return;
    throw std::logic_error(absl::StrCat(fault, " in the sector at ", area_.x, ",", area_.y, ",",
                                        area_.width, ",", area_.height));
  }

  int IndexOf(Coord local) const { return local.y * area_.width + local.x; }

  // In ticks, inside the sector. Negative where there is no way.
  std::vector<int64_t> Flood(Coord source, Heading heading) const {
    const Ticks& ticks = shop_.ticks;
    std::vector<int64_t> costs(area_.area(), -1);
    std::priority_queue<std::tuple<int64_t, int, int>> queue;
    for (queue.emplace(0, source.x, source.y); !queue.empty();) {
      const auto [negated, x, y] = queue.top();
      queue.pop();
      if (costs[IndexOf({x, y})] >= 0) continue;
      costs[IndexOf({x, y})] = -negated;
      const Coord at = area_.origin() + Coord{x, y};
      for (int direction = 0; direction < kDirections; ++direction) {
        const Coord step = kSteps[direction];
        if (!view_.IsLegalStep(at, step) || !area_.Contains(at + step) ||
            costs[IndexOf(Coord{x, y} + step)] >= 0)
          continue;
        const auto price = [&](Coord end, Heading side) {
          return ticks.PaysNearer(side) ? ticks.PriceOf(view_.WeightAt(end))[direction % 2] : 0;
        };
        queue.emplace(negated - price(at, heading) - price(at + step, Opposite(heading)),
                      x + step.x, y + step.y);
      }
    }
    return costs;
  }

  void CheckGates(const Sector<Cost>& sector, const Box& range, int seam_side) const {
    std::multiset<std::array<int, 3>> wanted;
    std::multiset<std::array<int, 3>> found;
    for (int side = 0; side < kSides; ++side) {
      if (!layout_.HasNeighbour(SideOf(range, side).origin(), side)) continue;
      const Box line = SideOf(area_, side);
      for (int offset = 0; offset < line.area(); ++offset) {
        const Coord at = line.origin() + Along(side) * offset;
        if (view_.IsOpen(at)) wanted.insert({at.x - area_.x, at.y - area_.y, side});
      }
    }
    for (const auto& piece : sector.pieces) {
      const auto order = [&](Gate gate) { return gate.OrderFrom(seam_side); };
      Require(std::ranges::is_sorted(piece->crossings.gates, {}, order), "gates out of order");
      for (const Gate gate : piece->crossings.gates)
        found.insert({gate.position().x, gate.position().y, static_cast<int>(gate.side)});
    }
    Require(found == wanted, "gates that are not the open outline");
  }

  void CheckMatrix(const Piece<Cost>& piece, const Sector<Cost>& sector) {
    const int size = piece.size;
    const std::span<const Gate> gates = piece.crossings.gates;
    const Kinks<Cost> kinks = piece.crossings.kinks.Unpack();
    for (size_t i = 0; i < kinks.size(); ++i) {
      Require(kinks[i].value != 0 && (i == 0 || kinks[i - 1].order() < kinks[i].order()),
              "untidy kinks");
      Require(kinks[i].value > 0 || kinks[i].row == kinks[i].column ||
                  std::min(kinks[i].row, kinks[i].column) == 0,
              "a matrix out of Monge order");
    }
    RowReader<Cost> reader(shop_, kinks, size);
    std::vector<Cost*> rows(size);
    for (int row = 0; row < size; ++row) reader.Read(row, rows[row] = shop_.TakeCosts(size));

    const int sampled = ++checks_ * 37 % size;
    for (const Heading heading : {Heading::kAway, Heading::kToward}) {
      const auto cost = [&](int from, int to) {
        return heading == Heading::kAway ? rows[from][to] : rows[to][from];
      };
      const std::vector<int64_t> costs = Flood(gates[sampled].position(), heading);
      for (int gate = 0; gate < size; ++gate)
        Require(cost(sampled, gate) == costs[IndexOf(gates[gate].position())], "a wrong cost");
      for (const auto& other : sector.pieces) {
        Require(other.get() == &piece || other->size == 0 ||
                    costs[IndexOf(other->crossings.gates[0].position())] < 0,
                "two pieces that are connected");
      }
      Cost* column = shop_.TakeCosts(size);
      for (int gate = piece.first_outer; gate < size && piece.seam_gates > 0; ++gate) {
        ReadColumn(piece.crossings.tables[heading].view, gate - piece.first_outer, column);
        for (int row = 0; row < piece.seam_gates; ++row)
          Require(column[row] == cost(row, gate), "a table unlike its matrix");
      }
    }
  }

  // It starts from the costs inside one half, as a climb does.
  void CheckArcs(const Piece<Cost>& piece) {
    const int posts = piece.seam.posts();
    const int source = ++checks_ * 37 % posts;
    const int half = checks_ % 2;
    const auto [index, gate] = piece.seam.GateAt(source, half);
    const Kid<Cost>& kid = piece.kids[index];
    for (const Heading heading : {Heading::kAway, Heading::kToward}) {
      Kinks<Cost> kinks = kid.piece->crossings.kinks.Unpack();
      if (heading == Heading::kToward) kinks = Transposed(kinks, kid.piece->size);
      Cost* row = shop_.TakeCosts(kid.piece->size);
      RowReader<Cost>(shop_, kinks, kid.piece->size).Read(gate, row);
      Cost* closed = shop_.TakeCosts(posts);
      shop_.kernels.scatter(kid.runs, row, posts, closed);
      shop_.kernels.close(
          piece.arcs[heading].view,
          {closed, half, shop_.TakeCosts(posts), shop_.TakeCosts(ClosingWork(BlocksOf(posts)))});
      const std::vector<int64_t> costs = Flood(piece.seam.PositionOf(source), heading);
      for (int post = 0; post < posts; ++post)
        Require(closed[post] == costs[IndexOf(piece.seam.PositionOf(post))], "a missing arc");
    }
  }

  const PositionView& view_;
  const BlockLayout& layout_;
  Arena arena_;
  Workshop<Cost> shop_;
  Box area_;
  int checks_ = 0;
};

}  // namespace

testing::AssertionResult IsSoundTree(const Snapshot& snapshot, int agent) {
  const AgentLayer& layer = snapshot.layer(agent);
  if (!layer.tree.has_sectors()) return testing::AssertionFailure() << "there are no sectors";
  const PositionView view(snapshot.world(), layer.mobility, layer.positions);
  try {
    layer.tree.VisitRoot([&]<typename Cost>(const Sector<Cost>* root) {
      TreeChecker<Cost>(view, layer.tree).Check(*root, layer.tree.layout().blocks(), kNorth);
    });
  } catch (const std::logic_error& fault) {
    return testing::AssertionFailure() << "agent " << agent << " has " << fault.what();
  }
  return testing::AssertionSuccess();
}

}  // namespace gridwend::core
