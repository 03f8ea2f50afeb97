#include "core/grid/zone.h"

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "core/grid/overlay.h"

namespace gridwend::core {

absl::StatusOr<Zone> Zone::Of(const char* what, std::span<const Rect> rects, const Frame& frame,
                              const Mobility& mobility) {
  if (rects.size() > kMaxOverlayRects)
    return Invalid("the query has ", rects.size(), " ", what, "s; the limit is ", kMaxOverlayRects);
  Zone zone;
  zone.lattice_ = &mobility.lattice;
  zone.areas_.reserve(rects.size());
  for (const Rect& rect : rects) {
    SpendOnTurn(zone.areas_.size(), 50);
    GRIDWEND_ASSIGN_OR_RETURN(const Area cells, frame.Clip(what, rect));
    zone.areas_.push_back(mobility.lattice.PositionsOver(cells, mobility.size));
  }
  return zone;
}

void Zone::TurnTo(Coord origin) const {
  const auto [entry, is_new] = tile_at_.try_emplace(KeyOf(origin), tiles_.size());
  last_origin_ = origin;
  last_tile_ = entry->second;
  if (!is_new) return;
  auto& rows = tiles_.emplace_back();
  for (const Area& area : areas_) {
    SpendOnTurn(&area - areas_.data(), 10);
    const Box part =
        area.Bounds().Grown(area.margin, area.margin).Intersect({origin.x, origin.y, kSide, kSide});
    if (part.empty()) continue;
    Spend(20 * part.height);
    for (int y = part.y; y < part.bottom(); ++y) {
      const Box row = lattice_->RowWithin(area, 0, y).Intersect(part);
      if (!row.empty())
        rows[y - origin.y] |= UINT64_MAX >> (kSide - row.width) << (row.x - origin.x);
    }
  }
}

}  // namespace gridwend::core
