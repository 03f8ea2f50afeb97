#include <array>
#include <span>
#include <string>
#include <utility>

#include "absl/strings/str_join.h"
#include "client/import/base/files.h"
#include "client/import/base/json.h"
#include "core/base/status_macros.h"
#include "gridwend/import.h"

namespace gridwend {
namespace importer {
namespace {

// Checks the form alone. The engine knows which places, costs and names are right.
class LinksReader {
 public:
  absl::StatusOr<LinksFile> Read(absl::string_view text, Budget& budget) && {
    const auto take = [&](const Node& list, const Node& item) {
      if (list.key == "links") file_.links.push_back(ReadLink(item));
      if (list.key == "fences") file_.fences.push_back(ReadFence(item));
    };
    GRIDWEND_ASSIGN_OR_RETURN(const Node root, ParseJsonLists(text, budget, take));
    constexpr std::array<absl::string_view, 2> kKeys = {"links", "fences"};
    // `download` and a dry run print a whole map.
    const bool whole_map = !root["rules"].null();
    fields_.CheckKeys(root, "a links file", std::span(kKeys).first(whole_map ? 0 : kKeys.size()));
    for (const absl::string_view key : kKeys) {
      fields_.List(root, key);
      if (whole_map && root[key].null())
        fields_.Fail(root, "a saved map must have ", Quoted(key), "; for none, give []");
    }
    GRIDWEND_RETURN_IF_ERROR(fields_.status());
    return std::move(file_);
  }

 private:
  Link ReadLink(const Node& node) {
    Link link{.name = node["name"].text};
    const std::string entry =
        "link " + (link.name.empty() ? absl::StrCat(file_.links.size() + 1) : Quoted(link.name));
    constexpr std::array<absl::string_view, 6> kKeys = {"name", "from",    "to",
                                                        "cost", "two_way", "agents"};
    fields_.CheckKeys(node, entry, kKeys);
    for (const absl::string_view key : std::span(kKeys).first(3)) {
      if (node[key].null()) fields_.Fail(node, entry, " has no ", Quoted(key));
    }
    for (const Node& member : node.children) {
      const auto require = [&](const Node& value, Node::Kind kind, const char* wanted) {
        if (value.kind == kind) return;
        fields_.Fail(value, Quoted(member.key), " of ", entry, &value == &member ? " is " : " has ",
                     value.Describe(), "; it must be ", wanted);
      };
      if (member.key == "name") require(member, Node::Kind::kString, "a string");
      if (member.key == "cost") require(member, Node::Kind::kNumber, "a number");
      if (member.key == "two_way") require(member, Node::Kind::kBool, "true or false");
      if (member.key != "agents" || member.null()) continue;
      require(member, Node::Kind::kArray, "a list of names");
      for (const Node& agent : member.children) {
        require(agent, Node::Kind::kString, "a list of names");
        link.agents.push_back(agent.text);
      }
    }
    if (!node["agents"].null() && link.agents.empty()) {
      fields_.Fail(node["agents"], entry,
                   " lists no agents; leave \"agents\" out to open it to all, or remove the link "
                   "to shut it");
    }
    link.from = fields_.AsPoint(node["from"], "\"from\" of " + entry);
    link.to = fields_.AsPoint(node["to"], "\"to\" of " + entry);
    link.cost = fields_.Number(node, "cost", link.cost);
    link.two_way = fields_.Flag(node, "two_way", link.two_way);
    return link;
  }

  Fence ReadFence(const Node& node) {
    const std::string entry = absl::StrCat("fence ", file_.fences.size() + 1);
    if (node.kind != Node::Kind::kArray || node.children.size() != 2) {
      fields_.Fail(node, entry, " must be two cells, such as [[3, 1], [4, 1]]");
      return {};
    }
    return {fields_.AsPoint(node.children[0], "the first cell of " + entry),
            fields_.AsPoint(node.children[1], "the second cell of " + entry)};
  }

  Fields fields_;
  LinksFile file_;
};

}  // namespace
}  // namespace importer

absl::StatusOr<LinksFile> ParseLinksFile(std::string bytes) {
  importer::Budget budget({});
  GRIDWEND_RETURN_IF_ERROR(budget.TakeBytes(std::ssize(bytes)));
  GRIDWEND_ASSIGN_OR_RETURN(const std::string text, importer::DecodeText(std::move(bytes)));
  if (importer::Trim(text).empty()) return Invalid("the links file is empty");
  return importer::LinksReader().Read(text, budget);
}

absl::StatusOr<LinksFile> ReadLinksFile(const std::filesystem::path& path) {
  return importer::ReadAndParse(path, {}, ParseLinksFile);
}

std::string LinksToJson(const std::vector<Link>& links, const std::vector<Fence>& fences,
                        bool with_floors) {
  const auto place = [&](Point at) {
    return with_floors || at.floor != 0 ? absl::StrCat("[", at.x, ",", at.y, ",", at.floor, "]")
                                        : absl::StrCat("[", at.x, ",", at.y, "]");
  };
  const auto add_name = [](std::string* out, const std::string& name) {
    *out += importer::JsonString(name);
  };
  const auto add_link = [&](std::string* out, const Link& link) {
    absl::StrAppend(out, R"({"name":)", importer::JsonString(link.name), R"(,"from":)",
                    place(link.from), R"(,"to":)", place(link.to), R"(,"cost":)",
                    ExactDigits(link.cost), R"(,"two_way":)", link.two_way ? "true" : "false");
    if (!link.agents.empty()) {
      absl::StrAppend(out, R"(,"agents":[)", absl::StrJoin(link.agents, ",", add_name), "]");
    }
    *out += '}';
  };
  const auto add_fence = [&](std::string* out, const Fence& fence) {
    absl::StrAppend(out, "[", place(fence.a), ",", place(fence.b), "]");
  };
  return absl::StrCat(R"({"links":[)", absl::StrJoin(links, ",", add_link), R"(],"fences":[)",
                      absl::StrJoin(fences, ",", add_fence), "]}");
}

}  // namespace gridwend
