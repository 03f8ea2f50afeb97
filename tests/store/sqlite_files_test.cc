// What happens to a SQLite store's files from outside: copies, cuts, removals and a full disk.

#include <sched.h>
#include <sys/mount.h>
#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "absl/strings/str_cat.h"
#include "tests/store/store_fixture.h"

namespace gridwend::server {
namespace {

namespace fs = std::filesystem;

class SqliteFilesTest : public testing::Test {
 protected:
  static constexpr int kEdits = 8;
  using Files = std::map<std::string, std::string>;

  // What a server leaves if it is killed after an upload and some edits, which are all in the log.
  // There is no catalog, whose upkeep would move them.
  static Files FilesOfAKilledServer(size_t& log_before_last_edit) {
    const harness::ScratchFolder running;
    const auto store = OpenStore(running.PathOf("maps.db")).value();
    const UploadRequest map = OpenField("a");
    EXPECT_TRUE(store->Lock({"a"}).value()->Put({.name = "a"}, map.world, map.rules).ok());
    for (Version version = 2; version <= kEdits + 1; ++version) {
      log_before_last_edit = running.Read("maps.db-wal").size();
      const LoggedChange edit{BareChange(version, Cause::kEdited)};
      EXPECT_TRUE(store->Lock({"a"}).value()->Append("a", {&edit, 1}).ok());
    }
    Files files;
    for (const char* name : {"maps.db", "maps.db-wal", "maps.db-guard"})
      files[name] =
          running.Read(name).substr(0, name == std::string("maps.db-guard") ? 28 : SIZE_MAX);
    return files;
  }

  static absl::StatusOr<Version> VersionIn(const Files& files) {
    const harness::ScratchFolder folder;
    for (const auto& [name, bytes] : files) folder.Write(name, bytes);
    if (auto store = OpenStore(folder.PathOf("maps.db")); store.ok())
      return (*store)->ListHeads().value().at(0).version;
    for (const auto& [name, bytes] : files) EXPECT_TRUE(folder.Read(name) == bytes) << name;
    return OpenStore(folder.PathOf("maps.db")).status();
  }

  // Uploads until the disk is full, and then holds the store to what it has acknowledged.
  void FillAndDelete(const std::function<void()>& take_all_free_room) {
    Catalog catalog = OpenCatalog(path_);
    const auto level = [](int number) {
      return UploadRequest{
          std::to_string(number),
          ScatteredCells(200, 200, number),
          {.terrains = CatalogTestRules().terrains, .agents = {{"mole", 1, {{"wall", 1}}}}},
          {32, Quality::kCompact}};
    };
    int end = 100;
    absl::Status status;
    while (end < 900 && (status = catalog->Do(level(end)).status()).ok()) ++end;
    ASSERT_TRUE(absl::IsResourceExhausted(status)) << status;
    ASSERT_GT(end, 106);
    take_all_free_room();
    catalog->Must(DeleteRequest{"100", {.request_id = "r"}});
    catalog.reset();
    take_all_free_room();
    catalog = OpenCatalog(path_);
    take_all_free_room();
    for (const char* name : {"101", "102", "103"})
      catalog->Must(DeleteRequest{name, {.request_id = "r"}});
    catalog->Must(level(end));
    catalog.reset();
    EXPECT_EQ(OpenCatalog(path_)->Names().size(), end + 1 - 104);
  }

  harness::ScratchFolder folder_;
  const std::string path_ = folder_.PathOf("maps.db");
};

TEST_F(SqliteFilesTest, ANewStoreIsPrivateAndItsPathIsLogged) {
  std::vector<std::string> lines;
  const OpenOptions options{.log = [&](const std::string& line) { lines.push_back(line); }};
  for (int start = 0; start < 2; ++start) {
    const auto store = OpenStore(fs::relative(path_), options).value();
    for (const auto& file : fs::directory_iterator(folder_.path())) {
      EXPECT_EQ(file.status().permissions(), fs::perms::owner_read | fs::perms::owner_write)
          << file;
    }
  }
  EXPECT_THAT(lines, testing::ElementsAre("created the store " + fs::canonical(path_).string()));
}

TEST_F(SqliteFilesTest, ALogThatHasLostAnAcknowledgedCommitIsRefusedUntouched) {
  size_t before_last = 0;
  const Files whole = FilesOfAKilledServer(before_last);
  const std::string& log = whole.at("maps.db-wal");
  EXPECT_EQ(VersionIn(whole).value(), kEdits + 1);
  const auto refused = FailsWith(StatusCode::kDataLoss, "write-ahead log");
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    Files files = whole;
    const size_t at = round == 0 ? log.size() - 1 : round == 1 ? 5 : random() % log.size();
    files["maps.db-wal"][at] ^= 1;
    EXPECT_THAT(VersionIn(files), refused) << at;
    files["maps.db-wal"].resize(at);
    EXPECT_THAT(VersionIn(files), refused) << at;
  }
  Files files = whole;
  files.erase("maps.db-wal");
  EXPECT_THAT(VersionIn(files), refused);

  files["maps.db-wal"] = log.substr(0, before_last + 100);
  files["maps.db-guard"] = absl::StrCat("running ", absl::Dec(kEdits, absl::kZeroPad19), "\n");
  EXPECT_EQ(VersionIn(files).value(), kEdits) << "a torn commit was never acknowledged";
  files.erase("maps.db-guard");
  EXPECT_EQ(VersionIn(files).value(), kEdits) << "as the error says";
}

TEST_F(SqliteFilesTest, TheFileAloneIsSoonAWholeStore) {
  const Catalog catalog = OpenCatalog(path_);
  catalog->Must(OpenField("a"));
  const Version version = catalog->Must(WallAt("a", {0, 0}));
  EXPECT_TRUE(Eventually([&] {
    const harness::ScratchFolder elsewhere;
    // By another process, since closing the file here would drop SQLite's locks.
    harness::RunProgram({"cp", path_, elsewhere.path()});
    const auto copy = OpenStore(elsewhere.PathOf("maps.db"));
    return copy.ok() && (*copy)->Read("a", {}).value().value_or(StoredMap{}).version == version;
  }));
}

TEST_F(SqliteFilesTest, AnOlderFilePutBackMakesNoLostVersionAgain) {
  OpenCatalog(path_)->Must(OpenField("a"));
  const std::string older = folder_.Read("maps.db");
  const Version lost = OpenCatalog(path_)->Must(WallAt("a", {0, 0}));
  EXPECT_EQ(lost, 2);
  folder_.Write("maps.db", older);
  EXPECT_GT(OpenCatalog(path_)->Must(WallAt("a", {1, 0})), lost);
}

TEST_F(SqliteFilesTest, OnceAFileIsRemovedNoWriteIsAcknowledgedAndTheMapsAreSaved) {
  for (const char* removed : {"maps.db", "maps.db-wal", "maps.db-shm"}) {
    SCOPED_TRACE(removed);
    const harness::ScratchFolder folder;
    const Catalog catalog = OpenCatalog(folder.PathOf("maps.db"));
    catalog->Must(OpenField("a", 3, 1));
    catalog->Must(WallAt("a", {0, 0}));
    fs::remove(folder.PathOf(removed));
    EXPECT_THAT(catalog->Do(WallAt("a", {1, 0})),
                FailsWith(StatusCode::kFailedPrecondition, "are saved in"));
    EXPECT_TRUE(catalog->StoreIsGone());
    std::string rescued;
    for (const auto& file : fs::directory_iterator(folder.path())) {
      if (file.path().string().find("/rescued-") != std::string::npos) rescued = file.path();
    }
    EXPECT_EQ(CellsOf(OpenCatalog(rescued), "a"), "@..");
  }
}

TEST_F(SqliteFilesTest, ANewStoreBesideARescueNamesItAndMakesNoVersionAgain) {
  Catalog catalog = OpenCatalog(path_);
  const Version lost = catalog->Must(OpenField("a"));
  for (const char* suffix : {"", "-wal", "-shm", "-guard"}) fs::remove(path_ + suffix);
  catalog.reset();
  std::string log;
  ASSERT_TRUE(OpenStore(path_, {.log = [&](const std::string& line) { log += line; }}).ok());
  EXPECT_THAT(log, testing::HasSubstr("/rescued-"));
  EXPECT_GT(OpenCatalog(path_)->Must(OpenField("a")), lost);
}

TEST_F(SqliteFilesTest, OnceTheFileIsWrittenOverNoWriteIsAcknowledged) {
  const Catalog catalog = OpenCatalog(path_);
  catalog->Must(OpenField("old"));
  const std::string backup = folder_.PathOf("backup.db");
  QueryStore(path_, "VACUUM INTO '" + backup + "'");
  catalog->Must(OpenField("a"));
  QueryStore(path_, "PRAGMA wal_checkpoint(TRUNCATE)");
  catalog->Must(WallAt("a", {0, 0}));
  QueryStore(path_, "PRAGMA wal_checkpoint(TRUNCATE)");
  // Files' times move in steps of up to 10 ms.
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  harness::RunProgram({"cp", backup, path_});
  EXPECT_THAT(catalog->Do(WallAt("a", {1, 0})),
              FailsWith(StatusCode::kFailedPrecondition, "written over"));
  EXPECT_TRUE(catalog->StoreIsGone());
}

TEST_F(SqliteFilesTest, AnEmptiedFileOrAStrangeGuardIsRefusedUntouched) {
  OpenCatalog(path_)->Must(OpenField("a"));
  folder_.Write("maps.db", "");
  EXPECT_THAT(OpenStore(path_), FailsWith(StatusCode::kDataLoss, "the file is empty"));
  folder_.Write("castle-guard", "level 3");
  EXPECT_THAT(OpenStore(folder_.PathOf("castle")),
              FailsWith(StatusCode::kFailedPrecondition, "castle-guard"));
  EXPECT_EQ(folder_.Read("castle-guard"), "level 3");
}

TEST_F(SqliteFilesTest, ADeleteMakesRoomAtALimitOnTheSizeOfFiles) {
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, SIG_IGN);
  const rlimit small = {400'000, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  FillAndDelete([] {});
  setrlimit(RLIMIT_FSIZE, &usual);
}

TEST_F(SqliteFilesTest, ADeleteMakesRoomOnADiskThatOthersKeepFull) {
  if (unshare(CLONE_NEWNS) != 0 ||
      mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0 ||
      mount("tmpfs", folder_.path().c_str(), "tmpfs", 0, "size=3500k") != 0) {
    GTEST_SKIP() << "mounting a small disk needs root";
  }
  FillAndDelete(
      [&] { std::ofstream(folder_.PathOf("other"), std::ios::app) << std::string(4 << 20, 'x'); });
  umount(folder_.path().c_str());
}

}  // namespace
}  // namespace gridwend::server
