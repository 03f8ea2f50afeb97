#include "client/import/text/text_row.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "client/import/base/text.h"

namespace gridwend::importer {

RowReader::RowReader(const Rules& rules) {
  for (const Terrain& terrain : rules.terrains) {
    for (const char symbol : terrain.symbols) is_symbol_[static_cast<uint8_t>(symbol)] = true;
    known_ += terrain.symbols;
  }
}

absl::StatusOr<TextRow> RowReader::Read(absl::string_view line) {
  const auto ends_field = [&](char c) { return EndsField(c); };
  absl::string_view row = IsSymbol(' ') ? line : Trim(line);
  while (!row.empty() && IsFiller(row.back())) row.remove_suffix(1);
  if (row.empty()) return TextRow{.ends_blank = std::any_of(line.begin(), line.end(), ends_field)};
  if (row.size() > 2 && row.front() == '"' && IsFiller('"')) row.remove_prefix(1);
  if (!spaced_) {
    spaced_ = row.size() > 1 && IsSpacedOut(row);
    tabbed_ = *spaced_ && absl::StrContains(row, '\t') &&
              std::none_of(row.begin(), row.end(), ends_field);
  }
  if (std::any_of(line.begin(), row.begin(), ends_field)) return BlankCell(1);
  TextRow read{.ends_blank = *spaced_ && std::any_of(row.end(), line.end(), ends_field)};
  bool after_symbol = false;
  bool field_filled = false;
  for (const char& c : row) {
    const bool symbol = IsSymbol(c);
    if (symbol && !(*spaced_ && after_symbol)) {
      read.cells += c;
      field_filled = true;
    } else if (!*spaced_ || !IsFiller(c)) {
      return Fault(line, &c - line.data());
    } else if (EndsField(c)) {
      if (!field_filled) return BlankCell(std::ssize(read.cells) + 1);
      field_filled = false;
    }
    after_symbol = symbol;
  }
  return read;
}

bool RowReader::IsFiller(char c) const {
  return !IsSymbol(c) && (c == '"' || absl::StrContains(kRowSeparators, c));
}

bool RowReader::IsSpacedOut(absl::string_view row) const {
  for (size_t i = 1; i < row.size(); ++i) {
    if (!IsFiller(row[i - 1]) && !IsFiller(row[i])) return false;
  }
  return true;
}

bool RowReader::EndsField(char c) const {
  return !IsSymbol(c) && (c == ',' || c == ';' || (tabbed_ && c == '\t'));
}

absl::Status RowReader::Fault(absl::string_view line, size_t index) const {
  size_t length = 1;
  while (index + length < line.size() && (line[index + length] & 0xC0) == 0x80) ++length;
  const std::string shown = Quoted(line.substr(index, length));
  if (IsSymbol(line[index])) {
    return Invalid("column ", index + 1, ": symbol ", shown,
                   " has no separator before it, as those in the first row do");
  }
  return Invalid("column ", index + 1, ": unknown symbol ", shown, "; the rules have the symbols ",
                 Quoted(known_), ", and --rules FILE can give others");
}

absl::Status BlankCell(int64_t column) {
  return Invalid("column ", column, ": the cell is blank; every cell needs a symbol");
}

}  // namespace gridwend::importer
