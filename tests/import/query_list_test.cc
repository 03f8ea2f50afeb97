#include "absl/strings/str_cat.h"
#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

// Each query as "line: start goal", or its error.
std::vector<std::string> ListedLines(const std::string& text, bool numbered = false) {
  std::vector<std::string> shown;
  const std::vector<QueryLine> lines = ParseQueries(text).value();
  shown.reserve(lines.size());
  for (const auto& [line, query] : lines) {
    shown.push_back(!query.ok() ? std::string{query.status().message()}
                                : absl::StrCat(numbered ? absl::StrCat(line, ": ") : "",
                                               ToString(query->start), " ", ToString(query->goal)));
  }
  return shown;
}

TEST(QueryListTest, ReadsTheSameHoweverItIsSaved) {
  for (const char* text :
       {"1,2 3,4\n50,6 7,80\n", "1,2;3,4\n50,6\t7,80\n", "1;2;3;4\n50\t6\t7\t80\n",
        "1, 2  3, 4\n50 6 7 80\n", "start,goal\n\"1,2\",\"3,4\"\n,\n\"50,6\",\"7,80\"\n",
        "# Patrols\n(1, 2) -> (3, 4)\n50,6 7,80 # The long one\n",
        "version 1\n0\tm/a b\t99\t99\t1\t2\t3\t4\t2.83\n0\tm/a b\t99\t99\t50\t6\t7\t80\t0\n",
        "version 1.0\n3 a b.map 99 99 1 2 3 4 2.83\n3 a.map 99 99 50 6 7 80 91.8\n",
        "0;a.map;99;99;1;2;3;4;2,83\n0,a.map,99,99,50,6,7,80,91.8\n"}) {
    for (const auto& [how, bytes] : Resaved(text)) {
      EXPECT_THAT(ListedLines(bytes), testing::ElementsAre("1,2 3,4", "50,6 7,80")) << how << text;
    }
  }
}

TEST(QueryListTest, APointMayHaveAFloor) {
  for (const char* text : {"1,2 3,4@5", "1,2@0 3,4@5 upstairs", "(1, 2) -> (3, 4)@5", "1;2;3;4@5",
                           "start,goal\n\"1,2\",\"3,4@5\"", "Goal;Start\n3,4@5;1,2"}) {
    EXPECT_THAT(ListedLines(text), testing::ElementsAre("1,2 3,4@5")) << text;
  }
  for (const char* text : {"1,2@ 3,4", "1,2@x 3,4", "1,2 3@1,4@1", "1,2 3,4@1@2", "1,2 3,4@1.5"}) {
    EXPECT_THAT(ListedLines(text), testing::ElementsAre(testing::StartsWith("line 1: "))) << text;
  }
}

TEST(QueryListTest, KeepsAScenariosOptimalLength) {
  const std::vector<QueryLine> lines =
      ParseQueries("version 1\n0 a.map 9 9 1 2 3 4 2.83\n").value();
  EXPECT_EQ(lines.at(0).query.value().optimal_cost, 2.83);
}

TEST(QueryListTest, AFaultyLineFailsAlone) {
  for (const char* bad :
       {"garbage", "1,2", "1,2 3", "1,2,3 4", "1,2 3,4 5,6", "1.5,2 3,4", "1,,2 3,,4",
        "1,2 3,99999999999", "#REF!,2 3,4", "a,b c,d", "not yet a query"}) {
    EXPECT_THAT(ListedLines(absl::StrCat(bad, "\n\n5,6 -7,8\n"), /*numbered=*/true),
                testing::ElementsAre(testing::StartsWith("line 1: "), "3: 5,6 -7,8"))
        << bad;
  }
  EXPECT_THAT(ListedLines("version 1\n0 a 9 9 1 2 3\n0 a 9 9 1 x 3 4 5\n0 a 9 9 1 2 3 4 5 6\n"),
              testing::ElementsAre(testing::HasSubstr("has 7 fields"),
                                   testing::HasSubstr("line 3: start y is \"x\""),
                                   testing::HasSubstr("has 10 fields")));
}

TEST(QueryListTest, AHeadingGivesTheOrderOfTheColumns) {
  for (const char* text :
       {"x1,y1,x2,y2\n1,2,3,4", "x2,y2,x1,y1\n3,4,1,2", "x0;x1;y0;y1\n1;3;2;4", "y,x y,x\n2,1 4,3",
        "start_y,start_x,goal_y,goal_x\n2,1,4,3", "Goal,Start\n\"3,4\",\"1,2\"",
        "from row\tfrom col\tto row\tto col\n2\t1\t4\t3", "gx gy sx sy\n3 4 1 2",
        "# y1,x1,y2,x2\n2,1,4,3", "# goal -> start\n1,2 3,4", "# x,y x,y\n1,2 3,4",
        "y1,x1,y2,x2\n2,1,4,3\ny1,x1,y2,x2\n# y1 x1 y2 x2"}) {
    EXPECT_THAT(ListedLines(text), testing::ElementsAre("1,2 3,4")) << text;
  }
}

TEST(QueryListTest, ATitleFailsAloneAndLeavesTheHeadingInForce) {
  EXPECT_THAT(ListedLines("Patrols\ny1,x1,y2,x2\n2,1,4,3\n"),
              testing::ElementsAre(testing::StartsWith("line 1: "), "1,2 3,4"));
}

TEST(QueryListTest, RemarksAreIgnored) {
  for (const char* text :
       {"1,2 3,4 to the gate", "Patrol 1,1,2,3,4", "\"Gate, east\"\t1,2\t3,4",
        "1,2,3,4,\"5 guards, asleep\"", "1;2;3;4;2nd try", "1,2\t3,4\t3 doors",
        "1\t2\t3\t4\tversion", "x1,y1,x2,y2,note\n1,2,3,4,17", "x1,y1,x2,y2,note\n1,2,3,4,",
        "start,goal,remark\n\"1,2\",\"3,4\",ok", "start,goal,remark\n1,2,3,4,ok",
        "id;goal;test;start\n7;3,4;a, b;1,2", ",x1,y1,x2,y2\n0,1,2,3,4",
        "name\tsy\tsx\tgy\tgx\n\t2\t1\t4\t3", "name,x1,y1,x2,y2\n\"Gate #2, east\",1,2,3,4"}) {
    EXPECT_THAT(ListedLines(text), testing::ElementsAre("1,2 3,4")) << text;
  }
  for (const char* text :
       {"1,2,3,note", "7,1,2,3,4,note", "id,x1,y1,x2,y2\n1,2,3,4", "x1,y1,x2,y2,cost\n1,2,,4,5"}) {
    EXPECT_THAT(ListedLines(text), testing::ElementsAre(testing::StartsWith("line "))) << text;
  }
}

TEST(QueryListTest, AHeadingThatLeavesTheOrderInDoubtFailsTheFile) {
  for (const char* heading : {"lat1,lon1,lat2,lon2", "x1,y1,x1,y1", "x x y y", "r1 c1 r2 c2",
                              "finish,begin", "goal position,start position"}) {
    EXPECT_THAT(ParseQueries(absl::StrCat(heading, "\n1,2,3,4\n")).status().ToString(),
                testing::HasSubstr(": line 1: the heading"));
  }
  EXPECT_FALSE(ParseQueries("1,2 3,4\n# y1,x1,y2,x2\n2,1,4,3\n").ok());
  EXPECT_FALSE(ParseQueries("1,2 3,4\ngoal,start\n3,4 1,2\n").ok());
}

}  // namespace
}  // namespace gridwend::import_test
