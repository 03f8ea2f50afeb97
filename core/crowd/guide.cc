#include "core/crowd/guide.h"

#include <algorithm>
#include <utility>

#include "core/crowd/tuning.h"

namespace gridwend::core::crowd {

Move Guide::BestMove(Coord from, uint32_t seed) {
  const double here = CostAt(from);
  Move best = {from};
  std::pair<double, uint32_t> least = {kInfinity, 0};
  aim_.kind->ForEachMove(from, [&](const Move& move) {
    const double regret = move.cost + CostAt(move.to) - here;
    if (regret >= move.cost) return;
    const std::pair own(std::max(regret - move.cost * 4 * Ticks::kSpread, 0.0), LotOf(seed, move));
    if (own < least) best = move;
    least = std::min(least, own);
  });
  return best;
}

double Guide::Begin(Coord start) {
  if (aim_.Holds(start)) return 0;
  atlas_.surveyor.TurnTo(aim_);
  if (!atlas_.surveyor.Reaches(start)) return kInfinity;
  const bool is_first = pages_.empty();
  const double cost = CostAt(start);
  if (is_first) ReadAhead(start);
  return cost;
}

void Guide::Open(Coord position) {
  Spend(30);
  const BlockLayout& layout = aim_.kind->grounds().layout();
  const Coord leaf = layout.HomeOf(position);
  const int index = layout.IndexOf(leaf);
  const auto find = [&](int wanted) {
    return std::ranges::lower_bound(pages_, wanted, {}, &Page::leaf);
  };
  const int64_t now = int64_t{atlas_.now} + ahead_;
  const auto mark = [&](Page& page) { page.used_at = std::max(page.used_at, now); };
  if (open_ != nullptr) mark(*find(open_leaf_));
  auto page = find(index);
  if (page == pages_.end() || page->leaf != index) {
    Spend(20 * std::ssize(pages_));
    std::erase_if(pages_,
                  [&](const Page& old) { return old.used_at < atlas_.now - kTicksToKeepALeaf; });
    const bool has_turned = atlas_.surveyor.TurnTo(aim_);
    page = pages_.insert(find(index), {index, now, atlas_.surveyor.Read(leaf, atlas_.lookahead)});
    if (has_turned) {
      open_ = nullptr;
      origin_ = {-kLeafSide, -kLeafSide};
      ReadAhead(position);
      page = find(index);
    }
  }
  mark(*page);
  open_ = &page->costs;
  open_leaf_ = index;
  origin_ = leaf * layout.size();
}

// A search is dear to begin and cheap to go on with, so it reads the leaves along the likely way.
void Guide::ReadAhead(Coord from) {
  for (ahead_ = 0; ahead_ < atlas_.lookahead; ++ahead_) {
    Spend(60);
    const double cost = CostAt(from);
    if (cost == 0 || cost == kInfinity) break;
    from = BestMove(from, seed_).to;
  }
  // The last page is marked as it is left.
  const int last = std::exchange(ahead_, 0);
  if (open_ == nullptr) return;
  Page& page = *std::ranges::lower_bound(pages_, open_leaf_, {}, &Page::leaf);
  page.used_at = std::max(page.used_at, int64_t{atlas_.now} + last);
}

}  // namespace gridwend::core::crowd
