#include "client/transport/connection.h"
#include "client/transport/target.h"
#include "tests/client/fixtures.h"

namespace gridwend {
namespace {

using absl::StatusCode;

TEST(ClientTargetTest, AddressesBecomeGrpcNames) {
  const auto uri = [](const std::vector<std::string>& addresses) {
    return Must(internal::MakeTarget(addresses)).uri;
  };
  EXPECT_EQ(uri({"127.0.0.1:1"}), "ipv4:127.0.0.1:1");
  EXPECT_EQ(uri({"localhost:1"}), "dns:///localhost:1");
  EXPECT_EQ(uri({"127.0.0.2:2", "127.0.0.1:1", "127.0.0.2:2"}), "ipv4:127.0.0.1:1,127.0.0.2:2");
  EXPECT_EQ(uri({"127.0.0.1:1", "[::1]:2"}), "ipv6:[::ffff:127.0.0.1]:1,[::1]:2");
}

// It makes no client, and so no connection.
TEST(ClientTargetTest, ATokenLeavesTheMachineWithoutTlsOnlyIfThatIsMeant) {
  const auto passes = [](const ClientOptions& options) {
    return internal::CheckTokenStaysSecret(options).ok();
  };
  EXPECT_TRUE(passes({.addresses = {"localhost:1", "127.8.9.1:1", "[::1]:1"}, .token = "t"}));
  for (const char* far : {"192.0.2.1:1", "[2001:db8::1]:1", "paths.invalid:1",
                          "127.0.0.1.invalid:1", "localhost.invalid:1"}) {
    SCOPED_TRACE(far);
    const std::vector<std::string> addresses = {"127.0.0.1:1", far};
    EXPECT_FALSE(passes({.addresses = addresses, .token = "t"}));
    EXPECT_FALSE(internal::CheckCredentials({.addresses = addresses, .token = "t"}).ok());
    EXPECT_TRUE(passes({.addresses = addresses}));
    EXPECT_TRUE(passes({.addresses = addresses, .tls = TlsOptions{}, .token = "t"}));
    EXPECT_TRUE(passes({.addresses = addresses, .token = "t", .insecure = true}));
  }
}

TEST(ClientOptionsTest, FaultyOptionsAreRefusedByName) {
  for (const char* address : {"", "localhost", "localhost:", ":1", "::1:1", "localhost:65536",
                              "http://localhost:1", "localhost:1,localhost:2"}) {
    EXPECT_THAT(Client::Create({.addresses = {address}}),
                FailsWith(StatusCode::kInvalidArgument, "HOST:PORT"));
  }
  EXPECT_THAT(Client::Create({.addresses = {}}),
              FailsWith(StatusCode::kInvalidArgument, "address"));
  EXPECT_THAT(Client::Create({.token = "a\nb"}), FailsWith(StatusCode::kInvalidArgument, "token"));
  EXPECT_THAT(Client::Create({.tls = TlsOptions{.ca_pem = "ca.pem"}}),
              FailsWith(StatusCode::kInvalidArgument, "PEM"));
  EXPECT_THAT(Client::Create({.tls = TlsOptions{.key_pem = "x"}}),
              FailsWith(StatusCode::kInvalidArgument, "together"));
}

TEST(ClientConnectionTest, EveryKindOfCallNamesAServerThatIsNotThere) {
  const std::string address = harness::FreeAddress();
  Client client = Must(Client::Create({.addresses = {address}, .retry_for = absl::ZeroDuration()}));
  for (const absl::Status& status :
       {client.GetMap("m").status(), client.DownloadMap("m").status(),
        client.CheckHealth().status(), client.FindPathAsync("m", Trip({}, {})).Get().status(),
        client.WatchMap("m").Next().status()}) {
    EXPECT_TRUE(IsUnreachable(status)) << status;
    EXPECT_THAT(std::string{status.message()}, testing::HasSubstr(address));
  }
}

TEST(ClientConnectionTest, ServerIsFoundByName) {
  harness::ServerProcess server;
  ASSERT_EQ(server.Start(), absl::OkStatus());
  const std::string named = "localhost" + server.address().substr(server.address().find(':'));
  EXPECT_TRUE(PatientClient({.addresses = {named}}).ListMaps().ok());
  EXPECT_TRUE(PatientClient({.addresses = {harness::FreeAddress(), named}}).ListMaps().ok());
}

// A server that wants TLS, a client certificate and a token. Both certificates sign themselves.
class SecureClientTest : public testing::Test {
 protected:
  void SetUp() override {
    for (const std::string name : {"server", "client"}) {
      const harness::RunResult made =
          harness::RunProgram({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                               "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=" + name,
                               "-addext", "subjectAltName=IP:127.0.0.1,DNS:paths.test", "-keyout",
                               name + ".key", "-out", name + ".pem"},
                              {.working_directory = server.folder().path()});
      ASSERT_EQ(made.exit_status, 0) << made.err;
    }
    server.folder().Write("tokens",
                          "# for the test\r\n" + writer + "\r\n" + reader + " read-only\r\n");
    server.setup() = {.flags = {"--tls-cert", "server.pem", "--tls-key", "server.key",
                                "--tls-client-ca", "client.pem", "--token-file", "tokens"},
                      .cli_flags = {"--tls-ca", "server.pem", "--tls-cert", "client.pem",
                                    "--tls-key", "client.key", "--token-file", "tokens"}};
    ASSERT_EQ(server.Start(), absl::OkStatus());
    tls = {.ca_pem = server.folder().Read("server.pem"),
           .certificate_pem = server.folder().Read("client.pem"),
           .key_pem = server.folder().Read("client.key")};
  }

  Client ClientWith(const std::string& token, const std::optional<TlsOptions>& security) {
    return Must(Client::Create({.addresses = {harness::FreeAddress(), server.address()},
                                .tls = security,
                                .token = token,
                                .retry_for = absl::ZeroDuration()}));
  }

  const std::string writer = "writer-0123456789abcdef";
  const std::string reader = "reader-0123456789abcdef";
  harness::ServerProcess server;
  TlsOptions tls;
};

TEST_F(SecureClientTest, TokenTravelsWithEveryKindOfCall) {
  const Grid grid = GridOf({".."});
  const PathQuery query = Trip({0, 0}, {1, 0});
  Must(ClientWith(writer, tls).UploadMap("m", grid, DefaultRules()));
  EXPECT_EQ(Must(ClientWith(reader, tls).FindPathAsync("m", query).Get()).cost, 1);
  EXPECT_EQ(ClientWith(reader, tls).DeleteMap("m").status().code(), StatusCode::kPermissionDenied);
  EXPECT_EQ(ClientWith("wrong", tls).FindPathAsync("m", query).Get().status().code(),
            StatusCode::kUnauthenticated);
  EXPECT_EQ(server.Cli({"delete", "m"}).exit_status, 0);
}

TEST_F(SecureClientTest, BothSidesCheckCertificates) {
  const auto reaches = [&](const std::optional<TlsOptions>& security) {
    return !IsUnreachable(ClientWith(writer, security).ListMaps().status());
  };
  EXPECT_FALSE(reaches(std::nullopt));
  EXPECT_FALSE(reaches(TlsOptions{.ca_pem = tls.ca_pem}));
  EXPECT_FALSE(reaches(TlsOptions{tls.certificate_pem, tls.certificate_pem, tls.key_pem}));
  tls.server_name = "other.test";
  EXPECT_FALSE(reaches(tls));
  tls.server_name = "paths.test";
  EXPECT_TRUE(ClientWith(writer, tls).ListMaps().ok());
}

}  // namespace
}  // namespace gridwend
