#include "tests/import/support.h"

#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include <fstream>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace gridwend::import_test {
namespace {

std::string Widen(const std::string& ascii, int unit_bytes, bool big_endian) {
  std::string wide;
  for (const char c : ascii) {
    const std::string zeros(unit_bytes - 1, '\0');
    wide += big_endian ? zeros + c : c + zeros;
  }
  return wide;
}

}  // namespace

absl::StatusOr<ImportedMap> Read(const std::string& name, const std::string& bytes,
                                 ImportOptions options, const Files& linked) {
  options.read_file = [&](const std::filesystem::path& path) -> absl::StatusOr<std::string> {
    const auto found = linked.find(path.string());
    if (found == linked.end()) return absl::InvalidArgumentError("no such file");
    return found->second;
  };
  return ParseMap(bytes, name, options);
}

Picture Rows(const absl::StatusOr<ImportedMap>& map) {
  if (!map.ok()) return {map.status().ToString()};
  Picture rows;
  for (size_t at = 0; at < map->grid.cells.size(); at += map->grid.width) {
    rows.push_back(map->grid.cells.substr(at, map->grid.width));
  }
  return rows;
}

absl::StatusOr<ImportedMap> ReadFloors(const std::vector<std::string>& files,
                                       const ImportOptions& options) {
  const std::filesystem::path folder = absl::StrCat(testing::TempDir(), "/floors-", getpid());
  std::filesystem::create_directories(folder);
  std::vector<std::filesystem::path> paths;
  for (const std::string& bytes : files) {
    std::ofstream(paths.emplace_back(folder / std::to_string(paths.size()))) << bytes;
  }
  absl::StatusOr<ImportedMap> map = ImportFloors(paths, options);
  std::filesystem::remove_all(folder);
  return map;
}

std::vector<std::string> Fences(const absl::StatusOr<ImportedMap>& map) {
  if (!map.ok()) return {map.status().ToString()};
  std::vector<std::string> fences;
  fences.reserve(map->grid.fences.size());
  for (const auto& [a, b] : map->grid.fences) fences.push_back(ToString(a) + "|" + ToString(b));
  return fences;
}

ImportOptions Mapping(const std::string& section) {
  const std::string rules = R"({
    "terrains": {"ground": ".", "water": "W", "road": "R", "forest": "F", "wall": "@"},
    "agents": {"default": {"costs": {"ground": 1, "road": 0.5, "forest": 2}}}, "import": )";
  return {.rules = ParseRulesFile(rules + section + "}").value()};
}

std::map<std::string, std::string> Resaved(const std::string& text) {
  const auto line_ends = [&](const char* end) { return absl::StrReplaceAll(text, {{"\n", end}}); };
  return {{"as it is", text},
          {"CRLF", line_ends("\r\n")},
          {"CR", line_ends("\r")},
          {"byte-order mark", "\xEF\xBB\xBF" + text},
          {"UTF-16 LE", "\xFF\xFE" + Widen(line_ends("\r\n"), 2, false)},
          {"UTF-16 BE", "\xFE\xFF" + Widen(text, 2, true)},

          {"UTF-32", std::string("\xFF\xFE\0\0", 4) + Widen(text, 4, false)},
          {"blank lines", "\n" + line_ends("\n \n") + "\n"},
          {"stray spaces", " " + line_ends("  \n ")},
          {"no last line end", text.substr(0, text.find_last_not_of('\n') + 1)}};
}

std::string Deflate(const std::string& bytes, bool gzip) {
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + (gzip ? 16 : 0), 8,
               Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string PackGids(const std::vector<uint32_t>& gids, const std::string& compression) {
  std::string bytes;
  for (const uint32_t gid : gids) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(gid >> shift);
  }
  if (compression == "zstd") {
    std::string packed(ZSTD_compressBound(bytes.size()), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
    return absl::Base64Escape(packed);
  }
  return absl::Base64Escape(compression.empty() ? bytes : Deflate(bytes, compression == "gzip"));
}

std::string Tmx(int width, int height, const std::string& body, const std::string& attributes) {
  return absl::StrCat("<map width='", width, "' height='", height,
                      "' tilewidth='10' tileheight='10' ", attributes, ">\n", body, "\n</map>\n");
}

std::string CsvLayer(const std::string& name, const std::string& cells,
                     const std::string& attributes) {
  return absl::StrCat("<layer name='", name, "' ", attributes, "><data encoding='csv'>", cells,
                      "</data></layer>");
}

}  // namespace gridwend::import_test
