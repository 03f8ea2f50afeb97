#include <png.h>

#include <map>
#include <numbers>
#include <set>

#include "tests/cli/cli_fixture.h"

namespace gridwend::cli {
namespace {

class RenderTest : public CliTest {
 protected:
  // Keeps the picture for At.
  Json Paint(const std::string& flags, int exit_status = 0) {
    Json answer = Ask("render m out.png " + flags, exit_status);
    png_image image{.version = PNG_IMAGE_VERSION};
    png_image_begin_read_from_file(&image, (server.folder().path() / "out.png").c_str());
    image.format = PNG_FORMAT_RGBA;
    pixels_.resize(static_cast<size_t>(image.width) * image.height);
    EXPECT_NE(png_image_finish_read(&image, nullptr, pixels_.data(), 0, nullptr), 0);
    EXPECT_EQ(answer["width"], image.width);
    EXPECT_EQ(answer["height"], image.height);
    width_ = answer["width"];
    scale_ = answer["scale"];
    return answer;
  }

  // The colour so many cells from the window's corner. The map must be 480 pixels wide or more, so
  // that it starts at the picture's margin.
  uint32_t At(double x, double y) const {
    return pixels_.at((16 + static_cast<int>(y * scale_)) * width_ + 16 +
                      static_cast<int>(x * scale_));
  }

  // The colour at the centre of each square of the window, as "x,y".
  std::map<std::string, uint32_t> Render(const std::string& flags, int exit_status = 0) {
    const std::vector<int> window = Paint(flags, exit_status)["window"];
    std::map<std::string, uint32_t> colors;
    for (int i = 0; i < window[2] * window[3]; ++i) {
      const int x = i % window[2];
      const int y = i / window[2];
      colors[std::to_string(window[0] + x) + "," + std::to_string(window[1] + y)] =
          At(x + 0.5, y + 0.5);
    }
    return colors;
  }

  // The cells that look different with these flags.
  std::set<std::string> Marked(const std::string& flags, int exit_status = 0) {
    const std::map<std::string, uint32_t> plain = Render("--scale 60");
    std::set<std::string> marked;
    for (const auto& [cell, color] : Render("--scale 60 " + flags, exit_status)) {
      if (color != plain.at(cell)) marked.insert(cell);
    }
    return marked;
  }

 private:
  std::vector<uint32_t> pixels_;
  int width_ = 0;
  int scale_ = 0;
};

TEST_F(RenderTest, ColoursEachTerrainInTheWholeMapOrAWindow) {
  std::map<std::string, uint32_t> whole = Render("--scale 60");
  EXPECT_EQ(whole["3,0"], whole["7,1"]);
  EXPECT_EQ(whole["0,0"], whole["3,2"]);
  EXPECT_NE(whole["0,0"], whole["3,0"]);
  for (const auto& [cell, color] : Render("--window 3,1,4,2 --scale 120")) {
    EXPECT_EQ(color, whole[cell]) << cell;
  }
}

TEST_F(RenderTest, DrawsEachPathOverItsCells) {
  EXPECT_THAT(Marked("--path 2,0 4,2 0,0 0,1"),
              testing::UnorderedElementsAre("2,0", "2,1", "2,2", "3,2", "4,2", "0,0", "0,1"));
  server.folder().Write("queries.txt", "0,2 2,2\n");
  EXPECT_THAT(Marked("--queries queries.txt"), testing::UnorderedElementsAre("0,2", "1,2", "2,2"));
  EXPECT_THAT(Marked("--path 0,0 7,0", 1), testing::UnorderedElementsAre("0,0", "7,0"));
}

TEST_F(RenderTest, DrawsThePartOfAnAreaThatLiesOnTheMap) {
  EXPECT_THAT(Marked("--block 6,2,2000000000,9 --avoid -5,-5,6,6=2"),
              testing::UnorderedElementsAre("6,2", "7,2", "0,0"));
}

TEST_F(RenderTest, TintsARangeClearanceAndRegions) {
  EXPECT_THAT(Marked("--range 2,0 --budget 1"), testing::UnorderedElementsAre("2,0", "1,0", "2,1"));
  std::map<std::string, uint32_t> clearance = Render("--scale 60 --clearance");
  EXPECT_EQ(clearance["1,0"], clearance["4,0"]);
  EXPECT_EQ(std::set({clearance["0,0"], clearance["1,0"], clearance["2,0"]}).size(), 3);
  std::map<std::string, uint32_t> regions = Render("--scale 60 --regions");
  EXPECT_EQ(regions["0,0"], regions["7,2"]);
  EXPECT_NE(regions["0,0"], regions["7,0"]);
}

TEST_F(RenderTest, MarksTheEndsOfTurns) {
  Paint("--scale 60 --path 0,2 7,2");
  const std::vector<uint32_t> plain = {At(2.5, 2.25), At(3.5, 2.25)};
  EXPECT_EQ(Paint("--scale 60 --path 0,2 7,2 --turn 3")["paths"][0]["turns"], 3);
  EXPECT_EQ(At(2.5, 2.25), plain[0]);
  EXPECT_NE(At(3.5, 2.25), plain[1]);
}

TEST_F(RenderTest, TintsARangeThatStopsAndAFieldOfView) {
  EXPECT_THAT(Marked("--range 5,2 --budget 2 --stop 4,0,2,9 --pass 6,2"),
              testing::AllOf(testing::Contains("7,2"), testing::Not(testing::Contains("3,2"))));
  std::map<std::string, uint32_t> sight = Render("--scale 60 --sight 0,0 --radius 9");
  EXPECT_EQ(sight["2,0"], sight["0,2"]);
  EXPECT_NE(sight["2,0"], sight["4,0"]);
}

TEST_F(RenderTest, DrawsTheTracksOfACrowd) {
  server.folder().Write("c.json", R"({"units": [{"start": [0, 2], "goal": [7, 2]},
                                                {"start": [5, 0], "hold": true}]})");
  EXPECT_THAT(Marked("--crowd c.json --ticks 3"),
              testing::UnorderedElementsAre("0,2", "1,2", "2,2", "3,2", "5,0"));
}

TEST_F(RenderTest, DrawsAPathTowardAGoalOffTheMap) {
  EXPECT_THAT(Marked("--path 5,2 30,2 --partial"),
              testing::UnorderedElementsAre("5,2", "6,2", "7,2"));
  EXPECT_THAT(Gridwend("path m 2,2 -3,2,4,9 --draw"), ExitsSaying(0, "\nB*A.....\n"));
}

TEST_F(RenderTest, DrawsTheGraphOnClusterBorders) {
  Ask("upload m town.txt --cluster-size 4");
  EXPECT_THAT(Marked("--graph"),
              testing::AllOf(testing::Contains("4,2"), testing::Not(testing::Contains("0,0"))));
}

TEST_F(RenderTest, DrawsEachKindOfHexagon) {
  server.folder().Write("dot.txt", ".........\n.@.......\n.........\n");
  const double corner = std::numbers::inv_sqrt3;
  for (const std::string kind : {"odd-r", "even-r", "odd-q", "even-q"}) {
    Ask("upload m dot.txt --grid hex-" + kind);
    Paint("--scale 64");
    // From the wall's centre, along the shoved line and across it.
    const auto at = [&](double along, double across) {
      along += kind.starts_with("odd") ? 2 : 1.5;
      across += 2.5 * corner;
      return kind.ends_with('r') ? At(along, across) : At(across, along);
    };
    EXPECT_EQ(at(0, 0.54), at(0, 0)) << kind;
    EXPECT_EQ(at(-0.46, 0.2), at(0, 0)) << kind;
    EXPECT_NE(at(0.54, 0), at(0, 0)) << kind;
    EXPECT_EQ(at(0.42, -0.42), at(1, 0)) << kind;
  }
}

TEST_F(RenderTest, TintsAFootprintOfSevenHexagons) {
  server.folder().Write("field.txt", "........\n........\n........\n");
  Ask("upload m field.txt --grid hex-odd-r");
  Paint("--scale 60 --path 1,1 1,1 --own-agent 2:ground=1");
  const auto at = [&](int x, int y) { return At(x + 0.5 + 0.5 * (y % 2), 0.58 + 0.87 * y); };
  for (const auto& [x, y] : {std::pair(1, 0), {2, 0}, {0, 1}, {2, 1}, {1, 2}, {2, 2}}) {
    EXPECT_NE(at(x, y), at(7, 0)) << x << "," << y;
  }
  for (const auto& [x, y] : {std::pair(0, 0), {3, 0}, {3, 1}, {0, 2}, {3, 2}}) {
    EXPECT_EQ(at(x, y), at(7, 0)) << x << "," << y;
  }
}

TEST_F(RenderTest, DrawsFencesOnSidesAndLinksBetweenCentres) {
  const auto look = [&] {
    Paint("--scale 60");
    return std::vector{At(1, 2.5), At(2, 2.5), At(5, 0.5), At(5, 1.5)};
  };
  const std::vector<uint32_t> before = look();
  server.folder().Write("l.json", R"({"links": [{"name": "a", "from": [4,0], "to": [5,0]}]})");
  Ask("edit m --fence 0,2 1,2 --links l.json");
  using testing::Ne;
  EXPECT_THAT(look(), testing::ElementsAre(Ne(before[0]), before[1], Ne(before[2]), before[3]));
}

TEST_F(RenderTest, ShowsOneFloorAndWhereAPathLeavesAndComesBack) {
  server.folder().Write("loft.txt", "........\n");
  server.folder().Write("l.json", R"({"links": [{"name": "up", "from": [1,2], "to": [2,0,1]},
                                                {"name": "down", "from": [4,0,1], "to": [7,0]}]})");
  Ask("upload m town.txt loft.txt --links l.json");
  EXPECT_THAT(Marked("--path 0,2 7,0"), testing::UnorderedElementsAre("0,2", "1,2", "7,0"));
  const std::map<std::string, uint32_t> plain = Render("--scale 60 --floor 1");
  EXPECT_NE(plain.at("2,0"), plain.at("3,0"));
  for (const char* flags :
       {"--floor 1 --path 0,2 7,0", "--path 2,0@1 7,0", "--range 3,0@1 --budget 1"}) {
    const std::map<std::string, uint32_t> colors = Render(std::string("--scale 60 ") + flags);
    ASSERT_EQ(colors.size(), 8) << flags;
    for (const char* cell : {"0,0", "1,0", "5,0", "7,0"})
      EXPECT_EQ(colors.at(cell), plain.at(cell));
    EXPECT_NE(colors.at("3,0"), plain.at("3,0")) << flags;
  }
  for (const std::string layer : {"--clearance", "--regions"}) {
    EXPECT_NE(Render("--scale 60 --window 0,0,8,1@1 " + layer).at("0,0"), plain.at("0,0"));
  }
}

TEST_F(RenderTest, SaysWhatIsWrong) {
  const std::map<std::string, std::string> faults = {
      {"out.png --path 0,0", "a start and a goal"},
      {"out.png --path 0,0 8,0", "8,0 is outside the 8x3 map"},
      {"out.png --range 0,0", "--budget"},
      {"out.png --sight 0,0", "--radius"},
      {"out.png --ticks 9", "--crowd"},
      {"out.png --clearance --regions", "choose one"},
      {"out.png --window 6,0,3,3", "window 6,0,3,3 is outside the 8x3 map"},
      {"out.png --scale 129", "from 1 to 128"},
      {"out.png --agent ghost", "unknown agent \"ghost\""},
      {"out.JPG", "only PNG"},
      {"no/out.png", "cannot write no/out.png"}};
  for (const auto& [words, message] : faults) {
    EXPECT_THAT(Gridwend("render m " + words), ExitsSaying(2, message));
  }
}

}  // namespace
}  // namespace gridwend::cli
