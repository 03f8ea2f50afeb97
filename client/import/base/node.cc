#include "client/import/base/node.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"

namespace gridwend::importer {

const Node& Node::operator[](absl::string_view name) const {
  static const Node absent;
  if (kind != Kind::kObject) return absent;
  for (const Node& member : children) {
    if (member.key == name) return member;
  }
  return absent;
}

std::string Node::Describe() const {
  switch (kind) {
    case Kind::kNull:
      return "null";
    case Kind::kString:
      return Quoted(text);
    case Kind::kArray:
      return "a list";
    case Kind::kObject:
      return "an object";
    default:
      return text.substr(0, 40);
  }
}

double Fields::Number(const Node& object, absl::string_view name, std::optional<double> fallback) {
  if (!object[name].null()) return AsNumber(object[name], Quoted(name));
  if (!fallback) Fail(object, Quoted(name), " is missing");
  return fallback.value_or(0);
}

int64_t Fields::Integer(const Node& object, absl::string_view name, int64_t least, int64_t most,
                        std::optional<int64_t> fallback) {
  if (!object[name].null()) return AsInteger(object[name], Quoted(name), least, most);
  if (!fallback) Fail(object, Quoted(name), " is missing");
  return fallback.value_or(least);
}

bool Fields::Flag(const Node& object, absl::string_view name, bool fallback) {
  const Node& value = object[name];
  bool flag = fallback;
  if (!value.null() && !absl::SimpleAtob(Trim(value.text), &flag)) {
    Fail(value, Quoted(name), " is ", value.Describe(), "; it must be true or false");
  }
  return flag;
}

const std::string& Fields::Text(const Node& object, absl::string_view name) {
  const Node& value = object[name];
  if (value.kind == Node::Kind::kArray || value.kind == Node::Kind::kObject) {
    Fail(value, Quoted(name), " is ", value.Describe(), "; it must be a string");
  }
  return value.text;
}

const std::vector<Node>& Fields::List(const Node& object, absl::string_view name) {
  const Node& value = object[name];
  if (value.null() || value.kind == Node::Kind::kArray) return value.children;
  Fail(value, Quoted(name), " is ", value.Describe(), "; it must be a list");
  static const std::vector<Node> none;
  return none;
}

double Fields::AsNumber(const Node& value, absl::string_view what) {
  const std::optional<double> number = ParseNumber(Trim(value.text));
  if (!number) Fail(value, what, " is ", value.Describe(), "; it must be a number");
  return number.value_or(0);
}

int64_t Fields::AsInteger(const Node& value, absl::string_view what, int64_t least, int64_t most) {
  const std::optional<double> number = ParseNumber(Trim(value.text));
  if (number && *number == std::floor(*number) && *number >= static_cast<double>(least) &&
      *number <= static_cast<double>(most)) {
    return static_cast<int64_t>(*number);
  }
  Fail(value, what, " is ", value.Describe(), "; it must be a whole number from ", least, " to ",
       most);
  return least;
}

Point Fields::AsPoint(const Node& value, absl::string_view what) {
  const size_t count = value.children.size();
  std::array<int, 3> numbers{};
  if (value.kind != Node::Kind::kArray || count < 2 || count > numbers.size()) {
    Fail(value, what, " must be [x, y] or [x, y, floor]");
    return {};
  }
  for (size_t i = 0; i < count; ++i) {
    const Node& item = value.children[i];
    const std::optional<int64_t> number = ParseInteger(item.text);
    if (item.kind != Node::Kind::kNumber || !number || *number != static_cast<int>(*number))
      Fail(item, what, " has ", item.Describe(), " where a cell's whole number belongs");
    numbers[i] = static_cast<int>(number.value_or(0));
  }
  return {numbers[0], numbers[1], numbers[2]};
}

void Fields::CheckKeys(const Node& object, absl::string_view what,
                       std::span<const absl::string_view> known) {
  if (object.kind != Node::Kind::kObject) {
    Fail(object, what, " must be an object in { }, not ", object.Describe());
    return;
  }
  std::set<absl::string_view> seen;
  for (const Node& member : object.children) {
    if (!ok()) return;
    if (!seen.insert(member.key).second) {
      Fail(member, "key ", Quoted(member.key), " comes twice in ", what);
    } else if (!known.empty() && std::find(known.begin(), known.end(), member.key) == known.end()) {
      Fail(member, "unknown key ", Quoted(member.key), " in ", what, "; the keys are ",
           absl::StrJoin(known.begin(), known.end(), ", "));
    }
  }
}

void Fields::Update(const Node& place, const absl::Status& status) {
  if (ok() && !status.ok()) status_ = At(absl::StrCat("line ", place.line), status);
}

}  // namespace gridwend::importer
