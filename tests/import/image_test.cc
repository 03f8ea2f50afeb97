#include <zlib.h>

#include "absl/strings/escaping.h"
#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

std::string BigEndian(uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

std::string Chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return BigEndian(data.size()) + body +
         BigEndian(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

std::string FromHex(const char* digits) { return absl::HexStringToBytes(digits); }

enum PngType : char { kGrey = 0, kRgb = 2, kIndexed = 3, kGreyAlpha = 4, kRgba = 6 };

// `rows` is in hex, each row with its filter byte.
std::string Png(uint32_t width, uint32_t height, char depth, PngType type, const char* rows,
                const std::string& chunks = "", char interlace = 0) {
  const std::string header =
      BigEndian(width) + BigEndian(height) + std::string{depth, type, 0, 0, interlace};
  return "\x89PNG\r\n\x1A\n" + Chunk("IHDR", header) + chunks +
         Chunk("IDAT", Deflate(FromHex(rows))) + Chunk("IEND", "");
}

TEST(ImageTest, DarkPixelsAreWallsInEveryKindOfPngAndPgm) {
  const std::vector<std::string> images = {
      Png(2, 2, 1, kGrey, "004000c0"),
      Png(2, 2, 4, kGrey, "007800ff"),
      Png(2, 2, 16, kGrey, "0000ffff0000ffffffff"),
      Png(2, 2, 8, kGrey, "000000ff00ffff", "", /*interlace=*/1),
      Png(2, 2, 8, kGrey, "007f8000ffff", Chunk("gAMA", BigEndian(100000))),
      Png(2, 2, 2, kIndexed, "00400000", Chunk("PLTE", FromHex("ffffff000000"))),
      Png(2, 2, 8, kRgb, "000000ff00ff0000ffffffffffff"),
      Png(2, 2, 8, kRgba, "00000000ffffffffff00ffffffffffffffff"),
      "P2\n# A comment\n2 2\n15\n7 8\n15 15\n",
      "P5 2 2 255\n\n\xFE\xFE\xFE",
      "P5 2 2 1000\n" + FromHex("00ff030003e803e8")};
  for (size_t i = 0; i < images.size(); ++i) {
    EXPECT_EQ(Rows(Read("a.png", images[i])), (Picture{"@.", ".."})) << "image " << i;
  }
}

TEST(ImageTest, OpaquePixelsAreWallsOnceAnyIsTransparent) {
  const std::string clear_white_black = Png(3, 1, 8, kGreyAlpha, "000000ffff00ff");
  for (const std::string& image :
       {clear_white_black, Png(3, 1, 8, kGrey, "0005ff00", Chunk("tRNS", FromHex("0005"))),
        Png(3, 1, 8, kIndexed, "00000102",
            Chunk("PLTE", FromHex("000000ffffff000000")) + Chunk("tRNS", FromHex("00")))}) {
    EXPECT_EQ(Rows(Read("a.png", image)), Picture{".@@"});
  }
  EXPECT_EQ(Rows(Read("a.png", clear_white_black, {.wall_pixels = WallPixels::kDark})),
            Picture{"..@"});
  EXPECT_EQ(Rows(Read("a.png", clear_white_black, {.wall_pixels = WallPixels::kLight})),
            Picture{".@."});
}

TEST(ImageTest, MapsColoursToTerrains) {
  const std::string image = Png(4, 1, 8, kRgb, "000000ff0303fa00800000ff00");
  const std::string cells = R"("cells": [{"color": "#0000FF", "tolerance": 5, "terrain": "water"},
                                         {"color": ["#008000"], "terrain": "forest"}]})";
  EXPECT_THAT(Read("a.png", image, Mapping("{" + cells)),
              IsRefused("pixel 3,0: the rules map no terrain to its colour, #00ff00"));
  const absl::StatusOr<ImportedMap> map =
      Read("a.png", image, Mapping(R"({"ground": "road", )" + cells));
  EXPECT_EQ(Rows(map), Picture{"WWFR"});
  EXPECT_THAT(map, HasNote("#00ff00"));
}

TEST(ImageTest, RefusesDamagedAndOversizedImages) {
  const std::string image = Png(2, 2, 8, kGrey, "000000000000");
  EXPECT_THAT(Read("a.png", image.substr(0, image.size() - 20)), IsRefused("truncated"));
  EXPECT_THAT(Read("a.png", Png(2, 3, 8, kGrey, "000000")), IsRefused("the PNG cannot be read"));
  EXPECT_THAT(Read("a.png", Png(30000, 30000, 8, kGrey, "00")), IsRefused("the limit is 16777216"));
  EXPECT_THAT(Read("a.png", Png(2000000000, 1, 8, kGrey, "00")), IsRefused("32767 cells a side"));
  EXPECT_THAT(Read("a.pgm", "P5 2 2 255\nabc"), IsRefused("pixel 1,1: the PGM is truncated"));
  EXPECT_THAT(Read("a.pgm", "P2 1 1 15 16"), IsRefused("\"16\" for a pixel"));
  EXPECT_THAT(Read("a.png", "\xFF\xD8\xFF\xE0"), IsRefused("JPEG"));
}

absl::StatusOr<ImportedMap> ReadOccupancy(const std::string& keys,
                                          const ImportOptions& options = {}) {
  return Read("r/a.yaml", "image: a.pgm\nresolution: 0.05\norigin: [-1, -1, 0]\n" + keys, options,
              {{"r/a.pgm", "P2 4 1 255 0 205 254 100"}});
}

TEST(RosTest, OnlyFreeCellsAreOpen) {
  const std::string occupied = "occupied_thresh: 0.65\n";
  EXPECT_EQ(Rows(ReadOccupancy(occupied + "free_thresh: 0.196")), Picture{"@@.@"});
  EXPECT_EQ(Rows(ReadOccupancy(occupied + "free_thresh: 0.25\nnegate: false")), Picture{"@@.@"});
  EXPECT_THAT(ReadOccupancy(occupied + "free_thresh: 0.25"), HasNote("grey 205 is unknown"));
  EXPECT_EQ(Rows(ReadOccupancy(occupied + "free_thresh: 0.196\nnegate: 1")), Picture{".@@@"});
  EXPECT_EQ(Rows(ReadOccupancy("mode: raw")), Picture{".@@@"});
  EXPECT_EQ(Rows(Read("a.yaml", "image: a b.pgm\nmode: raw\norigin:\n- 0\n- 0\n- 0\n", {},
                      {{"a b.pgm", "P2 1 1 255 0"}})),
            Picture{"."});
}

TEST(RosTest, MapsUnknownAndGradedCells) {
  const ImportOptions options = Mapping(R"({"cells": [{"value": "unknown", "terrain": "forest"},
      {"value": {"from": 1, "to": 50}, "terrain": "road"}, {"value": "graded", "terrain": "water"}]})");
  const std::string thresholds = "occupied_thresh: 0.65\nfree_thresh: 0.196\n";
  EXPECT_EQ(Rows(ReadOccupancy(thresholds, options)), Picture{"@F.F"});
  EXPECT_EQ(Rows(ReadOccupancy(thresholds + "mode: scale", options)), Picture{"@..W"});
  EXPECT_EQ(Rows(ReadOccupancy("occupied_thresh: 0.65\nfree_thresh: 0.1\nmode: scale", options)),
            Picture{"@R.W"});
  EXPECT_EQ(Rows(ReadOccupancy("mode: raw", options)), Picture{".FF@"});
}

TEST(RosTest, NamesTheCauseOfAFault) {
  EXPECT_THAT(ReadOccupancy("occupied_thresh: 0.65"), IsRefused("\"free_thresh\" is missing"));
  EXPECT_THAT(ReadOccupancy("occupied_thresh: 65\nfree_thresh: 20"), IsRefused("from 0 to 1"));
  EXPECT_THAT(ReadOccupancy("occupied_thresh: 0,65\nfree_thresh: 0.2"), IsRefused("line 4"));
  EXPECT_THAT(ReadOccupancy("mode: fuzzy"), IsRefused("trinary, scale or raw"));
  EXPECT_THAT(ReadOccupancy("mode: [raw"), IsRefused("not valid YAML"));
  EXPECT_THAT(ReadOccupancy("mode: " + std::string(9000, '[')), IsRefused("not valid YAML"));
  EXPECT_THAT(Read("a.yaml", "image: b.pgm\nmode: raw"), IsRefused("image b.pgm: no such file"));
}

TEST(RosTest, TransparencyIsUnknownExceptInRawMode) {
  const auto rows = [](const std::string& mode) {
    return Rows(Read("a.yaml",
                     "image: a.png\nfree_thresh: 0.2\noccupied_thresh: 0.65\nmode: " + mode, {},
                     {{"a.png", Png(4, 1, 8, kGreyAlpha, "000000fffeffffccff")}}));
  };
  EXPECT_EQ(rows("trinary"), Picture{"@@.."});
  EXPECT_EQ(rows("scale"), Picture{"@@.."});
  EXPECT_EQ(rows("raw"), Picture{".@@@"});
}

TEST(RosTest, AnImageIsReadAsItsYamlSaysOrByItsGreys) {
  const std::string saved = "P2 3 1 255 0 205 254";
  EXPECT_EQ(Rows(Read("a.pgm", saved)), Picture{"@@."});
  EXPECT_EQ(Rows(Read("a.pgm", saved, {.wall_pixels = WallPixels::kDark})), Picture{"@.."});
  const auto beside = [](const std::string& yaml) {
    return Read("r/a.pgm", "P2 3 1 255 0 180 255", {}, {{"r/a.yaml", yaml}});
  };
  EXPECT_EQ(Rows(beside("image: ./a.pgm\nfree_thresh: 0.2\noccupied_thresh: 0.65")),
            Picture{"@@."});
  EXPECT_THAT(beside("image: a.pgm"), IsRefused("r/a.yaml: line 1: \"free_thresh\" is missing"));
  EXPECT_EQ(Rows(beside("image: b.pgm\nmode: raw")), Picture{"@.."});
  EXPECT_EQ(Rows(beside("[")), Picture{"@.."});
}

}  // namespace
}  // namespace gridwend::import_test
