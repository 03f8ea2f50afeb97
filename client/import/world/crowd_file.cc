#include "client/import/world/crowd_file.h"

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "client/import/base/files.h"
#include "client/import/base/json.h"
#include "core/base/status_macros.h"

namespace gridwend {
namespace importer {
namespace {

// A member that is null counts as absent.
CrowdUnit ReadCrowdUnit(const Node& node, const std::string& entry, Fields& fields) {
  constexpr std::array<absl::string_view, 7> kKeys = {"agent", "start", "goal", "within",
                                                      "speed", "hold",  "state"};
  fields.CheckKeys(node, entry, kKeys);
  if (node["start"].null()) fields.Fail(node, entry, " has no \"start\"");
  CrowdUnit unit;
  for (const Node& member : node.children) {
    if (member.null()) continue;
    const std::string what = absl::StrCat(Quoted(member.key), " of ", entry);
    const auto text = [&](Node::Kind kind, const char* wanted) {
      if (member.kind != kind)
        fields.Fail(member, what, " is ", member.Describe(), "; it must be ", wanted);
      return member.text;
    };
    const auto number = [&] {
      return ParseNumber(text(Node::Kind::kNumber, "a number")).value_or(0);
    };
    if (member.key == "agent") unit.agent = text(Node::Kind::kString, "a string");
    if (member.key == "start") unit.start = fields.AsPoint(member, what);
    if (member.key == "goal") unit.goal = fields.AsPoint(member, what);
    if (member.key == "within") unit.within = number();
    if (member.key == "speed") unit.speed = number();
    if (member.key == "hold") unit.hold = text(Node::Kind::kBool, "true or false") == "true";
    if (member.key == "state") unit.state = text(Node::Kind::kString, "a string");
  }
  return unit;
}

absl::StatusOr<CrowdFile> ReadJsonUnits(absl::string_view text, size_t most, Budget& budget) {
  Fields fields;
  std::vector<CrowdUnit> units;
  const auto take = [&](const Node& list, const Node& item) {
    if (list.key == "units" && units.size() < most && fields.ok())
      units.push_back(ReadCrowdUnit(item, absl::StrCat("unit ", units.size()), fields));
  };
  GRIDWEND_ASSIGN_OR_RETURN(const Node root, ParseJsonLists(text, budget, take));
  fields.CheckKeys(root, "a crowd file", std::array<absl::string_view, 1>{"units"});
  if (root["units"].null()) fields.Fail(root, "a crowd file must have \"units\"");
  fields.List(root, "units");
  GRIDWEND_RETURN_IF_ERROR(fields.status());
  return CrowdFile{std::move(units)};
}

absl::StatusOr<CrowdFile> ReadListedUnits(std::string text, size_t most) {
  CrowdFile file;
  GRIDWEND_ASSIGN_OR_RETURN(file.lines, ParseQueries(std::move(text)));
  if (file.lines.empty()) return Invalid("the crowd file is empty");
  if (file.lines.size() > most) file.lines.resize(most);
  for (const QueryLine& line : file.lines) {
    GRIDWEND_ASSIGN_OR_RETURN(const ListedQuery query, line.query);
    file.units.push_back({.start = query.start, .goal = query.goal});
  }
  return file;
}

// It may open with a comment. A list of starts and goals may open with a bracket, but has no brace.
bool IsCrowdJson(absl::string_view text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  return text.find_first_of("{[/") == 0 && absl::StrContains(text, '{');
}

absl::StatusOr<CrowdFile> ParseCrowdWithLines(std::string bytes, std::optional<int> count) {
  Budget budget({});
  GRIDWEND_RETURN_IF_ERROR(budget.TakeBytes(std::ssize(bytes)));
  GRIDWEND_ASSIGN_OR_RETURN(std::string text, DecodeText(std::move(bytes)));
  const size_t most = count.value_or(kMaxCrowdUnits + 1);
  GRIDWEND_ASSIGN_OR_RETURN(CrowdFile file, IsCrowdJson(text)
                                                ? ReadJsonUnits(text, most, budget)
                                                : ReadListedUnits(std::move(text), most));
  const int64_t units = std::ssize(file.units);
  if (units > kMaxCrowdUnits)
    return Invalid("the file has over ", kMaxCrowdUnits, " units, which is the most in a crowd");
  if (count && units != *count)
    return Invalid("the file has ", Count(units, "unit"), ", but ", *count, " were asked for");
  return file;
}

}  // namespace

absl::StatusOr<CrowdFile> ReadCrowdWithLines(const std::filesystem::path& path,
                                             std::optional<int> count) {
  return ReadAndParse(path, {}, [count](std::string bytes) {
    return ParseCrowdWithLines(std::move(bytes), count);
  });
}

}  // namespace importer

absl::StatusOr<std::vector<CrowdUnit>> ParseCrowdFile(std::string bytes, std::optional<int> count) {
  GRIDWEND_ASSIGN_OR_RETURN(auto file, importer::ParseCrowdWithLines(std::move(bytes), count));
  return std::move(file.units);
}

absl::StatusOr<std::vector<CrowdUnit>> ReadCrowdFile(const std::filesystem::path& path,
                                                     std::optional<int> count) {
  GRIDWEND_ASSIGN_OR_RETURN(auto file, importer::ReadCrowdWithLines(path, count));
  return std::move(file.units);
}

}  // namespace gridwend
