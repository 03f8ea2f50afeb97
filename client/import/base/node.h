#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "client/import/base/text.h"
#include "gridwend/types.h"

namespace gridwend::importer {

// A value in a JSON, XML or YAML file. Unlike the parsers' own trees, it knows its line, keeps the
// order and repeats of keys, and stores a layer of cells in four bytes each.
struct Node {
  enum class Kind : uint8_t { kNull, kBool, kNumber, kString, kArray, kObject };

  Kind kind = Kind::kNull;
  int line = 0;
  // Its name in the object that holds it.
  std::string key;
  // Any scalar, as text.
  std::string text;
  // An object's members, or an array's items.
  std::vector<Node> children;
  // The items of an array of cells, in place of `children`.
  std::vector<uint32_t> cells;
  // The source of an array that ParseJson put off, in place of `children`.
  absl::string_view unparsed;

  bool null() const { return kind == Kind::kNull; }
  // The first member of that name, or a null node.
  const Node& operator[](absl::string_view name) const;
  // A scalar as it is written, or else its kind, for messages.
  std::string Describe() const;
};

// Reads typed members and keeps the first fault, so that a caller can read many and check once.
// After a fault it returns harmless values.
class Fields {
 public:
  // A member that is absent gives `fallback`, and is a fault if there is none.
  double Number(const Node& object, absl::string_view name, std::optional<double> fallback = {});
  int64_t Integer(const Node& object, absl::string_view name, int64_t least, int64_t most,
                  std::optional<int64_t> fallback = {});
  bool Flag(const Node& object, absl::string_view name, bool fallback);
  // Empty when absent.
  const std::string& Text(const Node& object, absl::string_view name);
  const std::vector<Node>& List(const Node& object, absl::string_view name);

  // The same for a value in hand, which `what` names.
  double AsNumber(const Node& value, absl::string_view what);
  int64_t AsInteger(const Node& value, absl::string_view what, int64_t least, int64_t most);
  // [x, y] or [x, y, floor].
  Point AsPoint(const Node& value, absl::string_view what);

  // Requires an object without repeated keys and, unless `known` is empty, without others.
  void CheckKeys(const Node& object, absl::string_view what,
                 std::span<const absl::string_view> known = {});

  template <typename... Parts>
  void Fail(const Node& place, const Parts&... parts) {
    if (ok()) status_ = Invalid("line ", place.line, ": ", parts...);
  }
  void Update(const Node& place, const absl::Status& status);

  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }

 private:
  absl::Status status_;
};

}  // namespace gridwend::importer
