#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "gridwend/types.h"

namespace gridwend::importer {

inline constexpr absl::string_view kRowSeparators = " \t,;";

struct TextRow {
  // Empty for a blank line.
  std::string cells;
  // Whether a blank field follows them.
  bool ends_blank = false;
};

// Picks the symbols out of the rows of one text grid.
class RowReader {
 public:
  explicit RowReader(const Rules& rules);

  // An error starts with its column.
  absl::StatusOr<TextRow> Read(absl::string_view line);

  bool IsSymbol(char c) const { return is_symbol_[static_cast<uint8_t>(c)]; }

 private:
  bool IsFiller(char c) const;
  bool IsSpacedOut(absl::string_view row) const;
  // Whether it ends a field, even a blank one. Spaces never do, nor tabs that are only padding.
  bool EndsField(char c) const;
  absl::Status Fault(absl::string_view line, size_t index) const;

  std::array<bool, 256> is_symbol_{};
  std::string known_;
  // Whether separators set the symbols apart, and whether those are tabs. The first row decides.
  std::optional<bool> spaced_;
  bool tabbed_ = false;
};

// The error for a blank field. `column` counts fields, from 1.
absl::Status BlankCell(int64_t column);

}  // namespace gridwend::importer
