// Which tables of a PostgreSQL database are a deployment's, and what a restore does to them.

#include "absl/strings/str_replace.h"
#include "tests/store/store_fixture.h"

namespace gridwend::server {
namespace {

class SchemasTest : public testing::Test {
 protected:
  void SetUp() override {
    if (!ScratchPostgres::Installed()) GTEST_SKIP() << ScratchPostgres::kMissing;
    uri_ = postgres_.emplace().Uri();
  }

  static std::vector<std::string> NamesIn(const std::string& uri) {
    return OpenCatalog(uri)->Names();
  }
  void Restore(const std::string& dump) {
    postgres_->RunTool("psql",
                       "SET client_min_messages = error; BEGIN; DROP SCHEMA public CASCADE; CREATE "
                       "SCHEMA public;\n" +
                           dump + "COMMIT;");
  }

  std::optional<ScratchPostgres> postgres_;
  std::string uri_;
};

TEST_F(SchemasTest, DeploymentsShareNoTablesLocksOrNotifications) {
  postgres_->Query(std::string("CREATE ROLE other LOGIN SUPERUSER PASSWORD '") +
                   ScratchPostgres::kPassword + "'");
  postgres_->Query("CREATE SCHEMA other");
  postgres_->Query(R"(CREATE SCHEMA "Odd;one")");
  const Catalog first = OpenCatalog(uri_);
  first->Must(OpenField("a"));
  const auto store = OpenStore(uri_).value();
  ASSERT_TRUE(store->AwaitNews({}).value().gap);
  const auto writing = store->Lock({"a"}).value();

  for (const std::string& uri : {absl::StrReplaceAll(uri_, {{"//gridwend:", "//other:"}}),
                                 uri_ + "&options=-csearch_path%3D%22Odd;one%22,public"}) {
    SCOPED_TRACE(uri);
    EXPECT_THAT(NamesIn(uri), testing::IsEmpty());
    const Catalog second = OpenCatalog(uri);
    second->Must(OpenField("a", 3, 1));
    second->Must(DeleteRequest{"a"});
    second->Must(OpenField("b"));
    EXPECT_THAT(NamesIn(uri), testing::ElementsAre("b"));
  }
  EXPECT_THAT(store->AwaitNews(std::chrono::milliseconds(100)).value().changed, testing::IsEmpty());
  EXPECT_THAT(NamesIn(uri_), testing::ElementsAre("a"));
}

TEST_F(SchemasTest, AnOwnerStillFindsItsStoreOnceAnotherSchemaComesFirst) {
  const std::string with_path = uri_ + "&options=-csearch_path%3Dlater,public";
  OpenCatalog(with_path)->Must(OpenField("a"));
  postgres_->Query("CREATE SCHEMA later");
  postgres_->Query("CREATE SCHEMA gridwend");
  EXPECT_THAT(NamesIn(with_path), testing::ElementsAre("a"));
  EXPECT_THAT(NamesIn(uri_), testing::ElementsAre("a"));
  EXPECT_THAT(OpenStore(uri_ + "&options=-csearch_path%3Dnone"),
              FailsWith(StatusCode::kFailedPrecondition, "search_path"));
}

TEST_F(SchemasTest, AFirstSchemaThatIsMissingOrClosedLeadsToNoOtherStore) {
  OpenCatalog(uri_)->Must(OpenField("a"));
  EXPECT_THAT(OpenStore(uri_ + "&options=-csearch_path%3Dmistyped,public"),
              FailsWith(StatusCode::kFailedPrecondition, "schema mistyped"));
  postgres_->Query(std::string("CREATE ROLE other LOGIN PASSWORD '") + ScratchPostgres::kPassword +
                   "'");
  postgres_->Query("GRANT ALL ON ALL TABLES IN SCHEMA public TO other");
  const std::string other = absl::StrReplaceAll(uri_, {{"//gridwend:", "//other:"}});
  EXPECT_THAT(NamesIn(other), testing::ElementsAre("a"));
  postgres_->Query("CREATE SCHEMA other");
  EXPECT_THAT(OpenStore(other), FailsWith(StatusCode::kFailedPrecondition, "schema other"));
}

TEST_F(SchemasTest, ARestoredDumpMakesNoLostVersionAgain) {
  OpenCatalog(uri_)->Must(OpenField("a", 3, 1));
  const std::string dump = postgres_->RunTool("pg_dump");
  const Version lost = OpenCatalog(uri_)->Must(WallAt("a", {0, 0}));
  EXPECT_EQ(lost, 2);
  Restore(dump);
  const Catalog running = OpenCatalog(uri_);
  const Version lost_too = running->Must(WallAt("a", {1, 0}));
  EXPECT_GT(lost_too, lost);

  Restore(dump);
  EXPECT_TRUE(Eventually([&] { return CellsOf(running, "a") == "..."; }));
  EXPECT_GT(running->Must(WallAt("a", {2, 0})), lost_too);
  EXPECT_EQ(CellsOf(OpenCatalog(uri_), "a"), "..@");
}

// It connects to nothing.
TEST(SslModeTest, IsRequiredBeyondThisMachineUnlessOneIsChosen) {
  for (const char* uri : {"db.invalid/maps", "127.0.0.1,db.invalid/maps",
                          "localhost/maps?hostaddr=192.0.2.1", "127.0.0.1.invalid/maps"}) {
    EXPECT_EQ(DefaultSslMode(std::string("postgresql://") + uri), "require") << uri;
  }
  for (const char* uri :
       {"db.invalid/maps?sslmode=disable", "db.invalid/maps?sslmode=verify-full",
        "localhost,127.0.0.2,[::1]/maps", "/maps", "/maps?host=/run/postgresql"}) {
    EXPECT_EQ(DefaultSslMode(std::string("postgresql://") + uri), "") << uri;
  }
  const harness::ScratchFolder folder;
  const std::string services = folder.Write("services",
                                            "[far]\nhost=db.invalid\n[plain]\nhost=db."
                                            "invalid\nsslmode=disable\n[near]\nhost=localhost\n");
  setenv("PGSERVICEFILE", services.c_str(), 1);
  EXPECT_EQ(DefaultSslMode("postgresql:///?service=far"), "require");
  EXPECT_EQ(DefaultSslMode("postgresql:///?service=plain"), "");
  EXPECT_EQ(DefaultSslMode("postgresql:///?service=near"), "");
}

}  // namespace
}  // namespace gridwend::server
