#include <png.h>

#include <map>
#include <set>

#include "tests/cli/cli_fixture.h"

namespace gridwend::cli {
namespace {

class RenderTest : public CliTest {
 protected:
  // The colour at the centre of each cell of the window, as "x,y". The map is 480 pixels wide, so
  // that it starts at the picture's margin.
  std::map<std::string, uint32_t> Render(const std::string& flags, int exit_status = 0) {
    const Json answer = Ask("render m out.png " + flags, exit_status);
    png_image image{.version = PNG_IMAGE_VERSION};
    png_image_begin_read_from_file(&image, (server.folder().path() / "out.png").c_str());
    image.format = PNG_FORMAT_RGBA;
    std::vector<uint32_t> pixels(static_cast<size_t>(image.width) * image.height);
    EXPECT_NE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr), 0);
    EXPECT_EQ(answer["width"], image.width);
    EXPECT_EQ(answer["height"], image.height);

    const int scale = answer["scale"];
    const std::vector<int> window = answer["window"];
    const auto centre = [&](int cell) { return 16 + cell * scale + scale / 2; };
    std::map<std::string, uint32_t> colors;
    for (int i = 0; i < window[2] * window[3]; ++i) {
      const int x = i % window[2];
      const int y = i / window[2];
      colors[std::to_string(window[0] + x) + "," + std::to_string(window[1] + y)] =
          pixels.at(centre(y) * image.width + centre(x));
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

TEST_F(RenderTest, DrawsTheGraphOnClusterBorders) {
  Ask("upload m town.txt --cluster-size 4");
  EXPECT_THAT(Marked("--graph"),
              testing::AllOf(testing::Contains("4,2"), testing::Not(testing::Contains("0,0"))));
}

TEST_F(RenderTest, SaysWhatIsWrong) {
  const std::map<std::string, std::string> faults = {
      {"out.png --path 0,0", "a start and a goal"},
      {"out.png --path 0,0 8,0", "8,0 is outside the 8x3 map"},
      {"out.png --range 0,0", "--budget"},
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
