#include <new>

#include "absl/strings/str_cat.h"
#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

std::string Repeated(const std::string& text, int times) {
  std::string whole;
  for (int i = 0; i < times; ++i) whole += text;
  return whole;
}

TEST(ImportLimitsTest, EveryFormatTakesAMapAtTheLimitOfCellsAndNoMore) {
  const std::map<std::string, std::string> maps = {
      {"a.txt", "...\n...\n"},
      {"a.map", "type octile\nheight 2\nwidth 3\nmap\n...\n...\n"},
      {"a.csv", "0,0,0\n0,0,1\n"},
      {"a.pgm", "P2 3 2 1 1 1 1 1 1 1"},
      {"a.tmx", Tmx(3, 2, CsvLayer("Walls", "0,0,0,0,0,0"))}};
  for (const auto& [name, text] : maps) {
    EXPECT_TRUE(Read(name, text, {.limits = {.max_cells = 6}}).ok()) << name;
    EXPECT_THAT(Read(name, text, {.limits = {.max_cells = 5}}), IsRefused("the limit is 5"))
        << name;
  }
}

TEST(ImportLimitsTest, AnOversizedMapIsReportedWithItsWholeSizeAndTheFlag) {
  for (const char* row : {"...\n", "0,0,0\n", "0,0,0,\n"}) {
    EXPECT_THAT(Read("a", Repeated(row, 50) + "\n", {.limits = {.max_cells = 10}}),
                IsRefused("is 3x50, which is 150 cells; the limit is 10, and --max-cells 150"));
  }
}

TEST(ImportLimitsTest, RunningOutOfMemoryIsAnError) {
  const ImportOptions options{
      .read_file = [](const std::filesystem::path&) -> absl::StatusOr<std::string> {
        throw std::bad_alloc();
      }};
  EXPECT_EQ(ParseMap("image: a.pgm\nmode: raw", "a.yaml", options).status(),
            absl::ResourceExhaustedError("a.yaml: there is not enough memory to read the file"));
}

TEST(ImportLimitsTest, ASideHasAtMost32767Cells) {
  EXPECT_TRUE(Read("a.txt", std::string(32767, '.')).ok());
  EXPECT_THAT(Read("a.txt", std::string(32768, '.')), IsRefused("32767 cells a side"));
  EXPECT_TRUE(Read("a.csv", Repeated("0,", 32767)).ok());
  EXPECT_THAT(Read("a.csv", Repeated("0,", 40000)), IsRefused("32767 cells a side"));
  EXPECT_THAT(Read("a.csv", "0," + Repeated(",", 40000) + "1"), IsRefused("32767 cells a side"));
}

TEST(ImportLimitsTest, LinkedFilesCountTowardTheBytes) {
  const std::string map =
      Tmx(1, 1, "<tileset firstgid='1' source='a.tsx'/>" + CsvLayer("Walls", "1"));
  const Files linked = {{"a.tsx", "<tileset/>"}};
  const int64_t bytes = std::ssize(map) + 10;
  EXPECT_TRUE(Read("a.tmx", map, {.limits = {.max_file_bytes = bytes}}, linked).ok());
  EXPECT_THAT(Read("a.tmx", map, {.limits = {.max_file_bytes = bytes - 1}}, linked),
              IsRefused("larger than the limit"));
}

TEST(ImportLimitsTest, DataCannotUnpackBeyondItsLayer) {
  for (const char* compression : {"zlib", "gzip", "zstd"}) {
    const std::string layer =
        absl::StrCat("<layer><data encoding='base64' compression='", compression, "'>",
                     PackGids(std::vector<uint32_t>(1 << 18), compression), "</data></layer>");
    EXPECT_THAT(Read("a.tmx", Tmx(2, 2, layer)), IsRefused("more than the 16 bytes"));
  }
}

TEST(ImportLimitsTest, DeclaredSizesAreRefusedBeforeAnythingIsUnpacked) {
  // This data is faulty, so any other message would show that it had been looked at.
  const std::string layer = "<layer><data encoding='base64' compression='zlib'>!</data></layer>";
  EXPECT_THAT(Read("a.tmx", Tmx(100000, 100000, layer)), IsRefused("32767 cells a side"));
  EXPECT_THAT(Read("a.tmx", Tmx(4096, 4096, Repeated(layer, 9))), IsRefused("cells in all"));
}

TEST(ImportLimitsTest, ChunksFarApartAreRefused) {
  const std::string chunks =
      "<chunk x='-9000000' width='1' height='1'>1</chunk>"
      "<chunk y='9000000' width='1' height='1'>1</chunk>";
  EXPECT_THAT(Read("a.tmx", Tmx(1, 1, CsvLayer("Walls", chunks), "infinite='1'")),
              IsRefused("9000001x9000001"));
}

TEST(ImportLimitsTest, DeepNestingIsRefused) {
  const auto nested = [](const std::string& open, const std::string& close) {
    return Repeated(open, 20000) + Repeated(close, 20000);
  };
  for (const std::string& text :
       {Tmx(1, 1, nested("<group>", "</group>")),
        Tmx(1, 1, nested("<properties><property>", "</property></properties>")),
        "{\"layers\": " + nested("[", "]") + "}"}) {
    EXPECT_THAT(Read("a.tmx", text), IsRefused("nests deeper than the limit of 128"));
  }
}

TEST(ImportLimitsTest, EntitiesAreNotExpanded) {
  const std::string map = "<!DOCTYPE map [<!ENTITY a 'Walls'>]>" + Tmx(1, 1, CsvLayer("&a;", "1"));
  EXPECT_THAT(Read("a.tmx", map), IsRefused("--layer '&a;'"));
}

TEST(ImportLimitsTest, TooManyElementsOrTooMuchPaintIsRefused) {
  const std::string map =
      Tmx(100, 100,
          "<objectgroup name='Walls'>" + Repeated("<object width='1000' height='1000'/>", 50) +
              "</objectgroup>");
  EXPECT_TRUE(Read("a.tmx", map).ok());
  EXPECT_THAT(Read("a.tmx", map, {.limits = {.max_elements = 100}}), IsRefused("100 elements"));
  EXPECT_THAT(Read("a.tmx", map, {.limits = {.max_layer_cells = 10000}}), IsRefused("cover more"));
}

}  // namespace
}  // namespace gridwend::import_test
