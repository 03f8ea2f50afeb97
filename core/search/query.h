#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/interrupt.h"
#include "core/grid/geometry.h"
#include "core/grid/overlay.h"
#include "core/grid/rules.h"

namespace gridwend::core {

inline constexpr int kMaxGoals = 1024;

// Who moves, and what is in the way for this query alone. Every query fails with InvalidArgument
// for an unknown agent, a point or rectangle off the map or a value beyond its limits, and with
// the error of `interrupt` if that stops it.
struct Mover {
  // Empty picks the map's only agent, or the one named "default".
  std::string agent;
  // An agent that the map does not have, in place of a name. Exact search answers for it.
  std::optional<Agent> own_agent;
  Overlay overlay;
  Interrupt interrupt;
};

// Working memory that queries reuse. Each thread needs its own. Exact searches grow it by up to
// 16 bytes a cell of the largest map, so keep search threads few and long-lived.
class SearchScratch {
 public:
  struct Parts;

  SearchScratch();
  SearchScratch(const SearchScratch&) = delete;
  SearchScratch& operator=(const SearchScratch&) = delete;
  ~SearchScratch();

  Parts& parts() { return *parts_; }

 private:
  std::unique_ptr<Parts> parts_;
};

}  // namespace gridwend::core
