#include "tests/core/support/tree_checker.h"

#include <algorithm>
#include <queue>
#include <set>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "core/hierarchy/agent_layer.h"

namespace gridwend::core {
namespace {

// Unlike any side, and any other far end.
int SideOfPort(Coord there) { return ~(there.y << 16 | there.x); }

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
    home_ = layout_.HomeAreaOf(range);
    if (IsLeaf(range))
      Require(*sector.ground == LeafGround(view_, shop_.ticks, layout_, range.origin()),
              "stale ground");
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
      view_.ForEachLinkAt(at, heading, [&, so_far = negated](Coord there, const PlacedLink& link) {
        if (home_.Contains(at) && home_.Contains(there))
          queue.emplace(so_far - ticks.OfLink(link.cost), there.x - area_.x, there.y - area_.y);
      });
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
    view_.ForEachHopIn(home_, [&](const Hop& hop) {
      if (!home_.Contains(hop.there))
        wanted.insert({hop.here.x - area_.x, hop.here.y - area_.y, SideOfPort(hop.there)});
    });
    for (const auto& piece : sector.pieces) {
      for (int index = 0; index < piece->size; ++index) {
        Require(
            index == 0 || piece->OrderAt(index - 1, seam_side) < piece->OrderAt(index, seam_side),
            "gates out of order");
        const Gate gate = piece->crossings.gates[index];
        const Port* port = piece->PortAt(index);
        found.insert({gate.position().x, gate.position().y,
                      port != nullptr ? SideOfPort(port->there) : static_cast<int>(gate.side)});
      }
    }
    Require(found == wanted, "gates that are not the open outline and the ends of hops");
  }

  // The cost between two gates, from the Flood of the first.
  int64_t WithTolls(const Piece<Cost>& piece, int source, int gate, Heading heading,
                    const std::vector<int64_t>& flood) const {
    int64_t cost = flood[IndexOf(piece.crossings.gates[gate].position())];
    for (const auto& [end, way] :
         {std::pair(source, Opposite(heading)), std::pair(gate, heading)}) {
      const Port* port = piece.PortAt(end);
      if (port != nullptr) cost = cost < 0 || port->ticks[way] == 0 ? -1 : cost + port->ticks[way];
    }
    return cost < 0 ? kFar<Cost> : std::min<int64_t>(cost, kFar<Cost>);
  }

  void CheckMatrix(const Piece<Cost>& piece, const Sector<Cost>& sector) {
    const int size = piece.size;
    const std::span<const Gate> gates = piece.crossings.gates;
    const Kinks<Cost> kinks = piece.crossings.kinks.Unpack();
    for (size_t i = 0; i < kinks.size(); ++i) {
      Require(kinks[i].value != 0 && (i == 0 || kinks[i - 1].order() < kinks[i].order()),
              "untidy kinks");
      Require(!piece.crossings.traits.is_planar() || kinks[i].value > 0 ||
                  kinks[i].row == kinks[i].column || std::min(kinks[i].row, kinks[i].column) == 0,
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
        Require(cost(sampled, gate) ==
                    (gate == sampled ? 0 : WithTolls(piece, sampled, gate, heading, costs)),
                "a wrong cost");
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
    const int hops = static_cast<int>(piece.seam.hops.size());
    if (hops == posts) return;
    const int source = hops + ++checks_ * 37 % (posts - hops);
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
      for (int post = hops; post < posts; ++post) {
        const int64_t cost = costs[IndexOf(piece.seam.PositionOf(post))];
        Require(cost < 0 ? closed[post] >= kFar<Cost> : closed[post] == cost, "a missing arc");
      }
    }
  }

  const PositionView& view_;
  const BlockLayout& layout_;
  Arena arena_;
  Workshop<Cost> shop_;
  Box area_;
  Box home_;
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
