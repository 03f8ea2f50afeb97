#include "absl/strings/str_cat.h"
#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

constexpr const char* kFullRules = R"({
  "terrains": {"water": "W", "ground": ".G", "odd \"name\"": "\\"},
  "diagonals": "one-side", // Comments are allowed.
  "diagonal_cost": 1.1,
  "charge": "mean",
  "agents": {
    "scout": {"costs": {"ground": 0.1}},
    "hover": {"size": 3, "costs": {"ground": 1, "water": 1.5}}
  }
}
)";

Rules FullRules() {
  return {
      .terrains = {{"water", "W"}, {"ground", ".G"}, {"odd \"name\"", "\\"}},
      .agents = {{"scout", 1, {{"ground", 0.1}}}, {"hover", 3, {{"ground", 1}, {"water", 1.5}}}},
      .diagonals = Diagonals::kOneSide,
      .diagonal_cost = 1.1,
      .charge = Charge::kMean};
}

TEST(RulesFileTest, KeepsTheOrderHoweverItIsSaved) {
  for (const auto& [how, bytes] : Resaved(kFullRules)) {
    EXPECT_EQ(ParseRulesFile(bytes).value().rules, FullRules()) << how;
  }
}

TEST(RulesFileTest, ReadsBackWhatItWrites) {
  for (const Rules& rules : {FullRules(), DefaultRules()}) {
    EXPECT_EQ(ParseRulesFile(RulesToJson(rules)).value().rules, rules);
  }
}

TEST(RulesFileTest, LeavesWhatItOmitsAtTheDefault) {
  Rules rules = DefaultRules();
  rules.diagonals = Diagonals::kNone;
  EXPECT_EQ(ParseRulesFile(R"({"diagonals": "none"})").value().rules, rules);
}

TEST(RulesFileTest, ReadsNamesInWindows1252AndUtf16) {
  const auto first_agent = [](const std::string& bytes) {
    return ParseRulesFile(bytes).value().rules.agents[0].name;
  };
  EXPECT_EQ(first_agent("{\"agents\": {\"\xE9\": {\"costs\": {\"ground\": 1}}}}"), "\xC3\xA9");
  EXPECT_EQ(first_agent("{\"agents\": {\"\x9C\": {\"costs\": {\"ground\": 1}}}}"), "\xC5\x93");
  std::string wide = Resaved(R"({"agents": {"XY": {"costs": {"ground": 1}}}})")["UTF-16 BE"];
  wide.replace(wide.find('X') - 1, 4, "\xD8\x3D\xDC\x0E");
  EXPECT_EQ(first_agent(wide), "\xF0\x9F\x90\x8E");
  EXPECT_THAT(ParseRulesFile(wide.substr(2)).status().ToString(),
              testing::HasSubstr("no byte-order mark"));
}

TEST(RulesFileTest, NamesACostThatIsOutOfRangeOrNoNumber) {
  const auto with_cost = [](const std::string& cost) {
    return ParseRulesFile("{\"agents\": {\"a\": {\"costs\": {\n\"ground\": " + cost + "\n}}}}");
  };
  for (const char* cost : {"0.01", "10000"}) EXPECT_TRUE(with_cost(cost).ok()) << cost;
  for (const char* cost : {"0", "-1", "0.009", "10001", "\"2\"", "null", "true"}) {
    EXPECT_THAT(with_cost(cost), IsRefused(absl::StrCat(
                                     "line 2: the cost of \"ground\" for agent \"a\" is ", cost)));
  }
  EXPECT_THAT(with_cost("NaN"), IsRefused("line 2: this is not valid JSON: a bare word"));
  EXPECT_THAT(with_cost("1e999"), IsRefused("line 2"));
}

TEST(RulesFileTest, NamesTheCauseAndThePlaceOfAFault) {
  const std::map<std::string, std::string> faults = {
      {"{\n\"diagonal\": 1}", "line 2: unknown key \"diagonal\" in the rules; the keys are"},
      {"{\"charge\": \"mean\",\n\"charge\": \"enter\"}", "line 2: key \"charge\" comes twice"},
      {R"({"agents": {"a": {"cost": {}}}})", R"(unknown key "cost" in agent "a")"},
      {R"({"agents": {"a": {"costs": {"ground": 1, "ground": 2}}}})", "comes twice in the costs"},
      {R"({"agents": {"a": {"costs": {"lava": 1}}}})", R"(unknown terrain "lava"; the rules have)"},
      {R"({"agents": {"a": {"size": 33, "costs": {"ground": 1}}}})", "is 33"},
      {R"({"agents": {"a": {"size": 1.5, "costs": {"ground": 1}}}})", "whole number"},
      {R"({"agents": {"a": {}}})", R"(has no "costs")"},
      {R"({"agents": {}})", "0 agents"},
      {R"({"agents": []})", "must be an object"},
      {R"({"terrains": {"a": "."}})", R"("agents" is missing)"},
      {R"({"terrains": {"a": ".", "b": "."}})", R"(symbol "." stands for both "a" and "b")"},
      {R"({"terrains": {"a": 1}})", "printable ASCII symbols"},
      {R"({"diagonals": "yes"})", "one of none, strict, one-side, always"},
      {R"({"diagonal_cost": 2.5})", "from 1 to 2"},
      {R"({"charge": "mean",})", "nothing after it"},
      {R"({"charge": "mean")", "truncated"},
      {"[]", "must be an object"},
      {"\n", "empty"}};
  for (const auto& [text, message] : faults) EXPECT_THAT(ParseRulesFile(text), IsRefused(message));
}

TEST(RulesFileTest, NamesAFaultInTheMapping) {
  const std::map<std::string, std::string> faults = {
      {R"({"layer": "a", "terrain": "lava"})", "unknown terrain \"lava\""},
      {R"({"layer": "a"})", "needs either \"terrain\""},
      {R"({"terrain": "water"})", "needs a condition"},
      {R"({"layers": "a", "terrain": "water"})", "unknown key \"layers\""},
      {R"({"color": "blue", "terrain": "water"})", "must look like"},
      {R"({"color": "#0000ff", "tile": 1, "terrain": "water"})", "no other condition"},
      {R"({"tile": [], "terrain": "water"})", "must list 1 to"},
      {R"({"tile": {"from": 5, "to": 4}, "terrain": "water"})", "\"to\" is 4"},
      {R"({"tile": 1, "equals": 2, "terrain": "water"})", "needs a \"property\""}};
  for (const auto& [entry, message] : faults) {
    EXPECT_THAT(ParseRulesFile(R"({"import": {"cells": [)" + entry + "]}}"), IsRefused(message));
  }
}

}  // namespace
}  // namespace gridwend::import_test
