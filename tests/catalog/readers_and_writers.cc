#include "tests/catalog/readers_and_writers.h"

#include <map>
#include <mutex>
#include <thread>

#include "core/query/questions.h"
#include "tests/catalog/catalog_model.h"

namespace gridwend::server {
namespace {

class Contest {
 public:
  explicit Contest(TestCatalog& catalog) : model_(ModelMap::Of(Level())) {
    model_.version = catalog.Must(Level());
  }

  void Write(TestCatalog& catalog, TestCatalog& other, uint32_t seed, int count) {
    std::mt19937 random(seed);
    for (int i = 0; i < count; ++i) {
      Written written;
      Version version = 0;
      if (i % 15 == 7) {
        written.rules = CatalogTestRules(2 + random() % 5);
        version = catalog.Must(SetRulesRequest{kName, *written.rules});
      } else {
        for (const char* terrain : {"wall", "ground", "ground", "mud"}) {
          written.edits.push_back({Rect::Of(AnyCell(random)), terrain});
        }
        version = catalog.Must(EditCells(kName, written.edits));
      }
      if (i % 10 == 0) catalog.Must(CloneRequest{kName, "copy"});
      EXPECT_GE(catalog.Get(kName).value()->version, version);
      EXPECT_GE(other.Read(kName, {.seen = version}).value()->version, version);
      const std::scoped_lock lock(mutex_);
      EXPECT_TRUE(writes_.emplace(version, written).second) << "version " << version << " twice";
    }
  }

  void Query(TestCatalog& catalog, uint32_t seed, Version last) {
    std::mt19937 random(seed);
    core::ScratchPool pool;
    core::QueryContext context{pool};
    Version version = 0;
    for (int on_this_version = 0; version < last; ++on_this_version) {
      // Enough of one version: leave the processor to the writers.
      const Version wanted = on_this_version < 3 ? version : version + 1;
      const PinnedMap map = catalog.Read(kName, {.min = wanted}).value();
      ASSERT_GE(map->version, wanted);
      if (map->version > version) on_this_version = 0;
      version = map->version;
      const PathQuery query{.start = AnyCell(random), .goals = {Rect::Of(AnyCell(random))}};
      const Path result = FindPath(map->snapshot, query, context).value();
      const std::scoped_lock lock(mutex_);
      answers_[version].emplace_back(query, result);
    }
  }

  void Follow(TestCatalog& catalog, Version last) {
    Version version = model_.version;
    ASSERT_TRUE(catalog.Read(kName, {.min = version}).ok());
    const std::unique_ptr<MapWatch> watch = catalog.Watch(kName, version).value();
    while (version < last) {
      for (const Revisions changes = NextChanges(*watch).value(); const auto& change : changes) {
        ASSERT_EQ(change->version, ++version);
        EXPECT_GE(catalog.Get(kName).value()->version, version);
      }
    }
  }

  void Verify(const std::vector<TestCatalog*>& catalogs) {
    core::ScratchPool pool;
    core::QueryContext context{pool};
    for (const auto& [version, written] : writes_) {
      ASSERT_EQ(version, ++model_.version);
      ASSERT_TRUE(model_.Apply({written.edits}));
      model_.rules = written.rules.value_or(model_.rules);
      if (!answers_.contains(version)) continue;
      const core::Snapshot fresh = model_.BuildAfresh();
      for (const auto& [query, answer] : answers_[version]) {
        const Path expected = FindPath(fresh, query, context).value();
        EXPECT_TRUE(answer.status == expected.status && answer.points == expected.points &&
                    answer.cost == expected.cost)
            << "at version " << version;
      }
    }
    EXPECT_GT(answers_.size(), 1);
    for (TestCatalog* catalog : catalogs) {
      EXPECT_EQ(AllCells(catalog->Read(kName, {.min = model_.version}).value()), model_.grid.cells);
    }
  }

  Version first_version() const { return model_.version; }

 private:
  static constexpr const char* kName = "contested";
  static constexpr int kSide = 40;

  struct Written {
    std::vector<CellEdit> edits;
    std::optional<Rules> rules;
  };

  static UploadRequest Level() {
    return {kName, ScatteredCells(kSide, kSide, 5), CatalogTestRules(), {.cluster_size = 8}};
  }
  static Point AnyCell(std::mt19937& random) {
    return {static_cast<int>(random() % kSide), static_cast<int>(random() % kSide)};
  }

  ModelMap model_;
  std::mutex mutex_;
  std::map<Version, Written> writes_;
  std::map<Version, std::vector<std::pair<PathQuery, Path>>> answers_;
};

}  // namespace

void RunReadersAndWriters(const std::vector<TestCatalog*>& catalogs, int writes_per_thread) {
  constexpr int kWriters = 4;
  Contest contest(*catalogs[0]);
  const Version last = contest.first_version() + kWriters * writes_per_thread;
  const auto catalog = [&](int i) -> TestCatalog& { return *catalogs[i % catalogs.size()]; };
  {
    std::vector<std::jthread> threads;
    for (int i = 0; i < kWriters; ++i) {
      threads.emplace_back([&, i] { contest.Query(catalog(i), 100 + i, last); });
      threads.emplace_back([&, i] { contest.Follow(catalog(i), last); });
      threads.emplace_back(
          [&, i] { contest.Write(catalog(i), catalog(i + 1), i, writes_per_thread); });
    }
  }
  contest.Verify(catalogs);
}

}  // namespace gridwend::server
