#include "absl/strings/str_cat.h"
#include "client/import/base/json.h"
#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

constexpr const char* kLinksText = R"({
"links": [{"name": "stairs", "from": [3, 1], "to": [5, 1, 1], "cost": 2.5, "two_way": true,
           "agents": ["scout"]},
          {"name": "a \"drop\"", "from": [0, 0, 2], "to": [0, 0, 0]}],
"fences": [[[3, 1], [4, 1]], [[3, 1, 1], [3, 2, 1]]]}
)";

TEST(LinksFileTest, ReadsTheSameHoweverItIsSavedAndAsItIsWritten) {
  const std::vector<Link> links = {{"stairs", {3, 1}, {5, 1, 1}, 2.5, true, {"scout"}},
                                   {"a \"drop\"", {0, 0, 2}, {0, 0}, 1, false, {}}};
  const std::vector<Fence> fences = {{{3, 1}, {4, 1}}, {{3, 1, 1}, {3, 2, 1}}};
  std::map<std::string, std::string> files = Resaved(kLinksText);
  files["written"] = LinksToJson(links, fences, false);
  files["written with floors"] = LinksToJson(links, fences, true);
  files["downloaded"] =
      R"({"name": "m", "rows": ["..", ".."], "floors": [[".."], [".."]], "rules": {"agents": {}},)" +
      files["written"].substr(1);
  for (const auto& [how, bytes] : files) {
    const absl::StatusOr<LinksFile> file = ParseLinksFile(bytes);
    ASSERT_TRUE(file.ok()) << how << file.status();
    EXPECT_EQ(file->links, links) << how;
    EXPECT_EQ(file->fences, fences) << how;
  }
  EXPECT_EQ(LinksToJson({}, {fences[0]}, true), R"({"links":[],"fences":[[[3,1,0],[4,1,0]]]})");
}

TEST(LinksFileTest, RefusesWhatWouldSilentlyOpenAWay) {
  EXPECT_THAT(
      ParseLinksFile(R"({"links": [{"name": "a", "from": [0,0], "to": [1,0], "agents": []}]})"),
      IsRefused("lists no agents"));
  EXPECT_THAT(ParseLinksFile(R"({"rules": {}, "links": [], "fence": [[[0,0], [1,0]]]})"),
              IsRefused(R"(must have "fences")"));
}

TEST(LinksFileTest, AddingOneNotesLinksThatEndOnAWall) {
  ImportedMap map = {{3, 1, "..@"}, DefaultRules()};
  AddLinksFile({{{"good", {0, 0}, {1, 0}}, {"dead", {0, 0}, {2, 0}}, {"off", {0, 0}, {9, 0, 4}}}},
               map);
  EXPECT_EQ(map.grid.links.size(), 3);
  EXPECT_THAT(map.notes, testing::ElementsAre(testing::EndsWith(R"(opened: "dead")")));
}

// That is what lets a million fences through the default limits.
TEST(LinksFileTest, AnEntryCountsAsOneElement) {
  const std::string text = LinksToJson({}, std::vector<Fence>(100), true);
  int items = 0;
  const auto count = [&](const importer::Node& /*list*/, const importer::Node& /*item*/) {
    ++items;
  };
  importer::Budget enough({.max_elements = 120});
  EXPECT_TRUE(importer::ParseJsonLists(text, enough, count).ok());
  EXPECT_EQ(items, 100);
  importer::Budget too_little({.max_elements = 90});
  EXPECT_THAT(importer::ParseJsonLists(text, too_little, count), IsRefused("limit of 90 elements"));
}

TEST(LinksFileTest, AFaultNamesItsEntry) {
  const auto link = [](const char* rest) {
    return absl::StrCat(R"({"links": [{"name": "a", "from": [0, 0], "to": [1, 1])", rest, "}]}");
  };
  const std::map<std::string, std::string> faults = {
      {link(R"(, "cost": "2")"), R"("cost" of link "a" is "2"; it must be a number)"},
      {link(R"(, "cost": null)"), R"("cost" of link "a" is null)"},
      {link(R"(, "two_way": 1)"), "it must be true or false"},
      {link(R"(, "agents": "scout")"), "it must be a list of names"},
      {link(R"(, "agents": [1])"), R"("agents" of link "a" has 1)"},
      {link(R"(, "twoway": true)"), R"(unknown key "twoway" in link "a")"},
      {link(R"(, "to": [2, 2])"), R"(key "to" comes twice)"},
      {R"({"links": [{"from": [0, 0], "to": [1, 1]}]})", R"(link 1 has no "name")"},
      {R"({"links": [{"name": "a", "from": "0,0", "to": [1, 1]}]})",
       R"("from" of link "a" must be [x, y])"},
      {"{\"fences\": [[[0, 0], [1, 0]],\n[[0, 0.5], [1, 0]]]}",
       "line 2: the first cell of fence 2 has 0.5"},
      {R"({"fences": [[[0, 0], [4294967297, 0]]]})", "has 4294967297"},
      {R"({"fences": [[0, 0, 1, 0]]})", "fence 1 must be two cells"},
      {R"({"fences": [7]})", "fence 1 must be two cells"},
      {R"({"fences": {}})", "it must be a list"},
      {R"({"fence": []})", R"(unknown key "fence")"},
      {"[]", "must be an object"},
      {" ", "empty"}};
  for (const auto& [text, message] : faults) {
    EXPECT_THAT(ParseLinksFile(text).status().ToString(), testing::HasSubstr(message)) << text;
  }
}

}  // namespace
}  // namespace gridwend::import_test
