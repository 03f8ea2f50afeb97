#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

// Each as "name 0,0>1,1 cost agents", with "<>" if it is two-way; or the error.
std::vector<std::string> Links(const absl::StatusOr<ImportedMap>& map) {
  if (!map.ok()) return {map.status().ToString()};
  std::vector<std::string> links;
  for (const Link& link : map->grid.links) {
    links.push_back(absl::StrCat(link.name, " ", ToString(link.from), link.two_way ? "<>" : ">",
                                 ToString(link.to), " ", link.cost, link.agents.empty() ? "" : " ",
                                 absl::StrJoin(link.agents, "+")));
  }
  return links;
}

// A point in the first row.
std::string Spot(int id, int x, const std::string& attributes, const std::string& properties = "") {
  return absl::StrCat("<object id='", id, "' x='", 10 * x, "' y='0' ", attributes, "><properties>",
                      properties, "</properties><point/></object>");
}

std::string Has(const std::string& name, const std::string& value) {
  return absl::StrCat("<property name='", name, "' value='", value, "'/>");
}

std::string To(int id) {
  return absl::StrCat("<property name='Target' type='object' value='", id, "'/>");
}

std::string Room(const std::string& objects) {
  return Tmx(4, 3,
             "<tileset firstgid='1'/><objectgroup name='Things'>" + objects + "</objectgroup>");
}

ImportOptions LinkRules(const std::string& entries) {
  return Mapping(R"({"links": [)" + entries + "]}");
}

absl::StatusOr<ImportedMap> Linked(const std::string& objects) {
  return Read("a.tmx", Room(objects),
              LinkRules(R"({"to_property": "target", "cost": 2, "cost_property": "toll",
      "two_way_property": "both", "agents_property": "for"})"));
}

TEST(FloorsTest, EachFileIsAFloorUnderOneSetOfRules) {
  const std::string tiled = Tmx(2, 1,
                                "<objectgroup name='Collision'><object x='10' height='10'/><object "
                                "x='90' width='9' height='9'/></objectgroup>");
  const absl::StatusOr<ImportedMap> map = ReadFloors({"0,1\n0,0\n", "S@T\n", tiled});
  ASSERT_EQ(Rows(map), (Picture{".@", ".."}));
  EXPECT_EQ(map->grid.upper_floors, (std::vector<Floor>{{3, 1, "S@T"}, {2, 1, ".."}}));
  EXPECT_EQ(map->rules, DefaultRules());
  EXPECT_EQ(map->blocked_cells, 3);
  EXPECT_THAT(Fences(map), testing::ElementsAre("0,0@2|1,0@2"));
  EXPECT_THAT(map, HasNote(R"(/2: layer "Collision" has 1 shape off the map)"));
  EXPECT_THAT(map->wall_rule, testing::HasSubstr(R"(/2: layer "Collision")"));
}

TEST(FloorsTest, AFaultNamesItsFloor) {
  EXPECT_THAT(ReadFloors({"..", ".?"}), IsRefused("/1: line 1"));
  EXPECT_THAT(ReadFloors({"..", "..", ".."}, {.limits = {.max_cells = 5}}),
              IsRefused("/2: the map is 2x1, which is 6 cells with the floors below"));
  EXPECT_THAT(ReadFloors(std::vector<std::string>(257, ".")), IsRefused("at most 256 floors"));
  EXPECT_THAT(ReadFloors({}), IsRefused("at least one file"));
  const std::string hexagons = Tmx(1, 1, CsvLayer("Walls", "0"), "orientation='hexagonal'");
  EXPECT_THAT(ReadFloors({hexagons, ".."}), IsRefused("/1: its grid is square, but that of "));
  EXPECT_EQ(ReadFloors({"..", hexagons}, {.grid = GridKind::kHexOddR}).value().grid.kind,
            GridKind::kHexOddR);
}

TEST(FloorsTest, AnEntryThatMatchesOnAnyFloorIsUsed) {
  const absl::StatusOr<ImportedMap> map = ReadFloors(
      {"0,5", "0,1"},
      Mapping(R"({"cells": [{"value": 5, "terrain": "road"}, {"value": 6, "terrain": "road"}]})"));
  EXPECT_THAT(map.value().notes,
              testing::ElementsAre("entry 2 (line 3) of the rules matched nothing"));
}

TEST(FloorsTest, ASavedMapHasThemAll) {
  const auto saved = [](const char* row) {
    return absl::StrCat(
        R"({"grid": "hex-odd-q", "floor_origins": [[0, 0], [4, -2]], "rules": {}, "rows": [".@"],
        "fences": [], "floors": [[".@"], [")",
        row, R"("]], "links": [{"name": "up", "from": [0, 0], "to": [0, 0, 1]}]})");
  };
  EXPECT_EQ(Read("a.json", saved("S")).value().grid, (Grid{2,
                                                           1,
                                                           ".@",
                                                           {},
                                                           GridKind::kHexOddQ,
                                                           {{1, 1, "S", {4, -2}}},
                                                           {{"up", {0, 0}, {0, 0, 1}}}}));
  EXPECT_THAT(Read("a.json", saved("?")), IsRefused(R"(line 2: floor 1 has the symbol "?")"));
  EXPECT_THAT(ReadFloors({".", saved("S")}), IsRefused("cannot be one floor of another"));
}

TEST(LinksTest, AReferenceIsALinkAndTwoThatMeetAreOne) {
  using testing::ElementsAre;
  EXPECT_THAT(Links(Linked(Spot(1, 0, "name='Well'", To(2)) + Spot(2, 3, "", To(0)))),
              ElementsAre("Well 0,0>3,0 2"));
  EXPECT_THAT(
      Links(Linked(Spot(1, 3, "type='Pad'", To(2)) +
                   Spot(2, 1, "type='Pad'", To(1) + Has("toll", "7") + Has("for", "DEFAULT")))),
      ElementsAre("Pad:1,0 1,0<>3,0 7 default"));
  EXPECT_THAT(Links(Linked(Spot(1, 0, "name='Slope'", To(2) + Has("toll", "9")) +
                           Spot(2, 1, "name='Slope'", To(1) + Has("toll", "1")))),
              ElementsAre("Slope:0,0 0,0>1,0 9", "Slope:1,0 1,0>0,0 1"));
  // Text is a name, even if it looks like an id.
  EXPECT_THAT(Links(Linked(Spot(1, 0, "", Has("target", "2") + Has("both", "true")) +
                           Spot(2, 1, "") + Spot(3, 2, "name='2'"))),
              ElementsAre("link:0,0 0,0<>2,0 2"));
  const std::string list = R"(<property name="target" type="list"><item type="object" value="2"/>
      <item type="object" value="3"/><item type="object" value="4"/></property>)";
  EXPECT_THAT(
      Links(Linked(Spot(1, 0, "name='Hub'", list) + Spot(2, 1, "") + Spot(3, 2, "") +
                   Spot(4, 2, ""))),
      ElementsAre("Hub:0,0:1,0 0,0>1,0 2", "Hub:0,0:2,0 0,0>2,0 2", "Hub:0,0:2,0:2 0,0>2,0 2"));
}

TEST(LinksTest, AnObjectStandsInItsMiddleOrAtItsFoot) {
  const std::string json =
      R"({"width": 4, "height": 3, "tilewidth": 10, "tileheight": 10, "tilesets": [{"firstgid": 1}],
    "layers": [{"type": "objectgroup", "offsetx": 10, "objects": [
      {"id": 1, "x": -10, "y": 0, "width": 20, "height": 30, "properties": [
        {"name": "door", "type": "class", "value": {"exit": 2}}]},
      {"id": 2, "gid": 1, "x": 20, "y": 30, "width": 10, "height": 30}]}]})";
  EXPECT_THAT(
      Links(Read("a.tmj", json, LinkRules(R"({"to_property": "door.exit", "agents": "default"})"))),
      testing::ElementsAre("link:0,1 0,1>3,2 1 default"));
}

TEST(LinksTest, WhatLeadsNowhereIsNotedAndWhatIsWrongIsRefused) {
  EXPECT_THAT(Linked(Spot(1, 0, "name='Well'", To(9))),
              HasNote(R"(object 1 "Well" at 0,0 makes no link: it refers to object 9)"));
  EXPECT_THAT(Linked(Spot(1, 0, "", Has("target", "Attic"))),
              HasNote(R"("Attic", and no other object)"));
  EXPECT_THAT(Read("a.tmx", Tmx(1, 1, CsvLayer("Walls", "0")), LinkRules(R"({"pair_by": "name"})")),
              HasNote(R"(entry 1 (line 3) of the rules' "links" matched nothing)"));
  EXPECT_THAT(Linked(Spot(1, 0, "", To(2)) + Spot(2, 1, "") +
                     "<object type='Wall' x='10' width='10' height='10'/>"),
              HasNote("end on a blocked cell"));
  EXPECT_THAT(Linked(Spot(1, 0, "", To(2)) + Spot(2, 4, "")),
              IsRefused("object 2 at 4,0 is the end of a link, but lies outside"));
  EXPECT_THAT(Linked(Spot(1, 0, "", To(1))), IsRefused("leads to its own cell"));
  EXPECT_THAT(Linked(Spot(1, 0, "", To(2) + Has("toll", "dear"))),
              IsRefused(R"(object 1: "toll" is "dear")"));
  EXPECT_THAT(
      Linked(Spot(1, 0, "", Has("target", "a")) + Spot(2, 1, "name='a'") + Spot(3, 2, "name='A'")),
      IsRefused("could lead to object 2"));
}

TEST(LinksTest, ANameLeadsToAnotherFloorButAnIdDoesNot) {
  const absl::StatusOr<ImportedMap> map =
      ReadFloors({Room(Spot(1, 0, "name='Hay'", To(2))),
                  Room(Spot(2, 1, "name='Hole'", Has("target", "hay")))},
                 LinkRules(R"({"to_property": "target"})"));
  EXPECT_THAT(Links(map), testing::ElementsAre("Hole 1,0@1>0,0 1"));
  EXPECT_THAT(map, HasNote("made 1 link and 0 fences"));
  EXPECT_THAT(map, HasNote("/0 makes no link"));
}

TEST(LinksTest, ObjectsThatShareAValueAreAPairOrAStaircase) {
  const std::string stairs = Spot(1, 0, "type='Stairs' name='North'");
  const std::string pad = Spot(2, 2, "", Has("channel", "red"));
  const ImportOptions rules =
      LinkRules(R"({"class": "Stairs", "pair_by": "name", "cost": 3}, {"pair_by": "channel"})");
  EXPECT_THAT(Links(ReadFloors({Room(stairs + pad), Room(stairs), Room(stairs + pad)}, rules)),
              testing::ElementsAre("North:0,0 0,0<>0,0@1 3", "North:0,0@1 0,0@1<>0,0@2 3",
                                   "red 2,0<>2,0@2 1"));
  EXPECT_THAT(ReadFloors({Room(stairs)}, rules), HasNote(R"(nothing else has the "name" "North")"));
  EXPECT_THAT(ReadFloors({Room(pad + Spot(3, 1, "", Has("channel", "red"))), Room(pad)}, rules),
              IsRefused(R"(3 objects have the "channel" "red")"));
}

TEST(LinksTest, LdtkLevelsAreFloorsThatEntitiesJoin) {
  const auto level = [](const std::string& name, int x, const std::string& other) {
    return absl::StrCat(R"({"identifier": ")", name, R"(", "iid": "l-)", name,
                        R"(", "pxWid": 32, "pxHei": 16,
      "layerInstances": [{"__identifier": "Things", "__type": "Entities", "__gridSize": 8, "entityInstances": [
        {"__identifier": "Ladder", "iid": "e-)",
                        name, R"(", "px": [)", 8 * x + 4, R"(, 16], "__pivot": [0.5, 1],
         "height": 16, "fieldInstances": [{"__identifier": "For", "__value": ["Default"]}, {"__identifier": "None", "__value": null},
          {"__identifier": "Exit", "__value": {"entityIid": "e-)",
                        other, R"(", "levelIid": "l-)", other, "\"}}]}]}]}");
  };
  const std::string project = absl::StrCat(R"({"levels": [)", level("Hall", 1, "Roof"), ",",
                                           level("Roof", 3, "Hall"), "]}");
  ImportOptions options = LinkRules(
      R"({"class": "Ladder", "to_property": "exit", "agents_property": "for", "cost_property": "none"})");
  EXPECT_THAT(Read("a.ldtk", project, options),
              HasNote(R"(it refers to level "Roof"; name that with --level too)"));
  options.levels = {"Roof", "l-Hall"};
  EXPECT_THAT(Links(Read("a.ldtk", project, options)),
              testing::ElementsAre("Ladder:3,1 3,1<>1,1@1 1 default"));
  options.level = "hall";
  EXPECT_THAT(Read("a.ldtk", project, options), IsRefused(R"(level "Hall" is named twice)"));
}

TEST(LinksTest, AFaultyEntryIsRefusedWithTheRules) {
  const std::map<std::string, std::string> faults = {
      {R"("links": [{"class": "Door"}])", R"(needs either "to_property" or "pair_by")"},
      {R"("links": [{"pair_by": "a", "two_way": false}])", "makes two-way links"},
      {R"("links": [{"pair_by": "a", "terrain": "wall"}])", R"(unknown key "terrain")"},
      {R"("links": [{"pair_by": "a", "agents": ["elf"]}])", R"(line 1: unknown agent "elf")"},
      {R"("fences": [{"sides": "north"}])", "needs a condition"},
      {R"("fences": [{"tile": 1, "sides": "nord"}])", R"(line 1: "nord" is not a side)"}};
  for (const auto& [section, message] : faults) {
    EXPECT_THAT(ParseRulesFile(R"({"import": {)" + section + "}}").status().ToString(),
                testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace gridwend::import_test
