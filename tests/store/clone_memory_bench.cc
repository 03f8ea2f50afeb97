// Compares the memory of many edited clones of a map with that of separate uploads of it.
//
//   clone_memory_bench MAP [CLONES [UPLOADS]]
//
// MAP is a Moving AI map. Each phase runs in a process of its own, on a SQLite store.

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <future>
#include <random>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/time/clock.h"
#include "server/catalog/map_catalog.h"
#include "server/store/open_store.h"
#include "tests/support/process.h"

namespace gridwend::server {
namespace {

UploadRequest ReadLevel(const std::string& path, const std::string& name) {
  std::ifstream file(path);
  std::string line;
  while (std::getline(file, line) && absl::StripAsciiWhitespace(line) != "map") {
  }
  std::string symbols;
  int height = 0;
  for (; file >> line; ++height) symbols += line;
  if (height == 0) throw std::runtime_error(path + " is not a Moving AI map");
  return {name,
          core::World::Create({static_cast<int>(symbols.size()) / height, height, symbols}).value(),
          DefaultRules()};
}

template <typename Method, typename Request>
void WriteAndWait(MapCatalog& catalog, Method write, Request request) {
  const auto promise = std::make_shared<std::promise<absl::StatusOr<WriteResult>>>();
  (catalog.*write)(std::move(request), [promise](auto result) { promise->set_value(result); });
  static_cast<void>(promise->get_future().get().value());
}

int64_t ResidentBytes() {
  int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

// Gives each clone a 3x3 wall on open ground, somewhere at random.
void MakeClones(MapCatalog& catalog, const std::string& path, int count) {
  const UploadRequest level = ReadLevel(path, "level");
  WriteAndWait(catalog, &MapCatalog::Upload, level);
  const core::TerrainGrid& cells = level.world.cells(0);
  std::mt19937 random(1);
  for (int i = 0; i < count; ++i) {
    Rect tower{0, 0, 3, 3};
    do {
      tower.x = random() % (cells.width() - 2);
      tower.y = random() % (cells.height() - 2);
    } while (cells.Read({tower.x, tower.y, tower.width, tower.height}).find('.') ==
             std::string::npos);
    const std::string name = "match-" + std::to_string(i);
    WriteAndWait(catalog, &MapCatalog::Clone, CloneRequest{"level", name});
    WriteAndWait(catalog, &MapCatalog::Edit, EditRequest{name, {.cells = {{tower, "wall"}}}});
  }
}

// A clone folds its source's log, so this folds every clone's.
void FoldAllAndDropLevel(MapCatalog& catalog) {
  for (const CatalogPage page = catalog.List("", "", 1 << 30).value();
       const auto& map : page.maps) {
    if (map->name == "level") continue;
    WriteAndWait(catalog, &MapCatalog::Clone, CloneRequest{map->name, "level"});
  }
  WriteAndWait(catalog, &MapCatalog::Delete, DeleteRequest{"level"});
}

using Step = std::function<void(MapCatalog&)>;

// Loads the store, runs `before`, prints what the maps then take, and runs `after`.
bool Measure(const char* title, const std::string& store, const Step& before, const Step& after) {
  std::fflush(stdout);
  if (const pid_t child = fork(); child != 0) {
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
  }
  try {
    const int64_t resident = ResidentBytes();
    const absl::Time start = absl::Now();
    MapCatalog catalog(OpenStore(store).value(), {});
    if (const absl::Status loaded = catalog.Load(); !loaded.ok()) {
      throw std::runtime_error(loaded.ToString());
    }
    if (before) before(catalog);
    const CatalogFigures figures = catalog.Figures();
    std::printf("%-28s %6d %11.1f %12.1f %8.1f\n", title, static_cast<int>(figures.maps),
                figures.bytes / 1e6, (ResidentBytes() - resident) / 1e6,
                absl::ToDoubleSeconds(absl::Now() - start));
    std::fflush(stdout);
    if (after) after(catalog);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    _exit(1);
  }
  _exit(0);
}

bool CompareClonesWithUploads(const std::string& path, int clones, int uploads) {
  const harness::ScratchFolder folder;
  const std::string clone_store = folder.PathOf("clones.db");
  const std::string upload_store = folder.PathOf("uploads.db");
  const Step clone = [&](MapCatalog& catalog) { MakeClones(catalog, path, clones); };
  const Step upload = [&](MapCatalog& catalog) {
    for (int i = 0; i < uploads; ++i) {
      WriteAndWait(catalog, &MapCatalog::Upload, ReadLevel(path, std::to_string(i)));
    }
  };
  std::printf("%-28s %6s %11s %12s %8s\n", "", "maps", "counted MB", "resident MB", "seconds");
  if (!Measure("clones", clone_store, clone, nullptr) ||
      !Measure("restarted", clone_store, nullptr, FoldAllAndDropLevel) ||
      !Measure("folded, no source, restarted", clone_store, nullptr, nullptr) ||
      !Measure("uploads", upload_store, upload, nullptr)) {
    return false;
  }
  std::printf("store files: %.1f MB of clones, %.1f MB of uploads\n",
              std::filesystem::file_size(clone_store) / 1e6,
              std::filesystem::file_size(upload_store) / 1e6);
  return true;
}

}  // namespace
}  // namespace gridwend::server

int main(int count, char** words) {
  int clones = 500;
  int uploads = 100;
  if (count < 2 || count > 4 || (count > 2 && !absl::SimpleAtoi(words[2], &clones)) ||
      (count > 3 && !absl::SimpleAtoi(words[3], &uploads))) {
    std::fprintf(stderr, "usage: clone_memory_bench MAP [CLONES [UPLOADS]]\n");
    return 2;
  }
  return gridwend::server::CompareClonesWithUploads(words[1], clones, uploads) ? 0 : 1;
}
