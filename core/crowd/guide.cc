#include "core/crowd/guide.h"

#include <algorithm>
#include <utility>

#include "core/crowd/tuning.h"

namespace gridwend::core::crowd {

double Guide::Begin(Coord start) {
  if (aim_.Holds(start)) return 0;
  atlas_.surveyor.TurnTo(aim_);
  if (!atlas_.surveyor.Reaches(start)) return kInfinity;
  ReadAhead(start);
  return CostAt(start);
}

Move Guide::BestMove(Coord from, uint32_t seed) {
  const double here = CostAt(from);
  Move best = {from};
  std::pair<double, uint32_t> least = {kInfinity, 0};
  aim_.kind->ForEachMove(from, [&](const Move& move) {
    const double regret = move.cost + CostAt(move.to) - here;
    if (regret >= move.cost || regret > least.first + move.cost * kTickError) return;
    const std::pair own(std::max(regret - move.cost * kTickError, 0.0),
                        LotOf(seed, move, *aim_.kind));
    if (own < least) best = move;
    least = std::min(least, own);
  });
  return best;
}

std::vector<Guide::Page>::iterator Guide::Seek(Coord leaf) {
  return std::ranges::lower_bound(pages_, KeyOf(leaf), {},
                                  [](const Page& page) { return KeyOf(page.leaf); });
}

bool Guide::HasPageFor(Coord position) {
  const Coord leaf = LeafOf(position);
  const auto page = Seek(leaf);
  return page != pages_.end() && page->leaf == leaf;
}

void Guide::Open(Coord position) {
  Spend(30);
  Close();
  const Coord leaf = LeafOf(position);
  auto page = Seek(leaf);
  if (page == pages_.end() || page->leaf != leaf) {
    Spend(20 * std::ssize(pages_));
    std::erase_if(pages_,
                  [&](const Page& old) { return old.used_at < atlas_.now - kTicksToKeepALeaf; });
    const bool has_turned = atlas_.surveyor.TurnTo(aim_);
    pages_.insert(Seek(leaf), {leaf, atlas_.now, atlas_.surveyor.Read(leaf, atlas_.lookahead)});
    if (has_turned) ReadAhead(position);
    page = Seek(leaf);
  }
  open_ = page->costs.view();
  origin_ = leaf * static_cast<int>(pitch_);
}

void Guide::Close() {
  if (origin_ == kNowhere) return;
  int64_t& used_at = Seek(LeafOf(std::exchange(origin_, kNowhere)))->used_at;
  used_at = std::max(used_at, int64_t{atlas_.now} + ahead_);
}

// A search is dear to begin and cheap to go on with, so it reads the leaves along the likely way.
void Guide::ReadAhead(Coord from) {
  for (; ahead_ < atlas_.lookahead; ++ahead_) {
    Spend(60);
    const double cost = CostAt(from);
    if (cost == 0 || cost == kInfinity) break;
    from = BestMove(from, seed_).to;
  }
  Close();
  ahead_ = 0;
}

}  // namespace gridwend::core::crowd
