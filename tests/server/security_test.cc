#include "server/security.h"

#include <csignal>
#include <set>

#include "server/calls/methods.h"
#include "server/flags.h"
#include "server/web/viewer/assets.h"
#include "tests/server/test_server.h"

namespace gridwend::server {
namespace {

// Stated here again, so that the test does not take the server's word for it.
bool ChangesAMap(const std::string& method) {
  return std::set<std::string>{"UploadMap", "DeleteMap", "CloneMap", "EditMap", "SetRules"}
      .contains(method);
}

std::vector<std::string> PathfinderMethods() {
  std::vector<std::string> names;
  const google::protobuf::ServiceDescriptor& service = *v1::Point::descriptor()->file()->service(0);
  names.reserve(service.method_count());
  for (int i = 0; i < service.method_count(); ++i) names.push_back(service.method(i)->name());
  return names;
}

class TokenTest : public testing::Test {
 protected:
  StatusCode CodeFor(const std::string& token, const std::string& method) const {
    return RpcClient(server_.address(), {.token = token}).Try(method, "").code();
  }

  HttpClient HttpWith(const std::string& token) const { return {server_.http().address, {token}}; }

  void Reload(const std::string& tokens, const std::string& logged) {
    files_.Write("tokens", tokens);
    server_.process().process().Signal(SIGHUP);
    ASSERT_TRUE(Eventually([&] { return absl::StrContains(server_.process().log(), logged); }));
  }

  const harness::ScratchFolder files_;
  TestServer server_{{"--log-level", "debug", "--token-file",
                      files_.Write("tokens", "writer-secret\nreader-secret read-only\n")},
                     {.token = "writer-secret"}};
};

TEST_F(TokenTest, GuardsEveryRpc) {
  const auto is_let_in =
      Not(testing::AnyOf(StatusCode::kUnauthenticated, StatusCode::kPermissionDenied,
                         StatusCode::kUnimplemented, StatusCode::kUnavailable));
  std::vector<std::string> methods = PathfinderMethods();
  methods.emplace_back("/grpc.reflection.v1.ServerReflection/ServerReflectionInfo");
  methods.emplace_back("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo");
  for (const std::string& method : methods) {
    SCOPED_TRACE(method);
    EXPECT_EQ(CodeFor("", method), StatusCode::kUnauthenticated);
    EXPECT_EQ(CodeFor("wrong-secret", method), StatusCode::kUnauthenticated);
    EXPECT_THAT(CodeFor("writer-secret", method), is_let_in);
    if (ChangesAMap(method)) {
      EXPECT_EQ(CodeFor("reader-secret", method), StatusCode::kPermissionDenied);
    } else {
      EXPECT_THAT(CodeFor("reader-secret", method), is_let_in);
    }
  }
  EXPECT_EQ(AllMethods().size(), methods.size() + 1) << "the unknown one is the extra";
  EXPECT_EQ(CodeFor("", "Teleport"), StatusCode::kUnauthenticated);
  EXPECT_THAT(server_.process().log(), HasSubstr("UNAUTHENTICATED"));
  EXPECT_THAT(server_.process().log(), Not(HasSubstr("secret")));
}

TEST_F(TokenTest, GuardsEveryHttpRoute) {
  const auto is_let_in = testing::AnyOf(200, 400);
  for (const std::string& method : PathfinderMethods()) {
    SCOPED_TRACE(method);
    EXPECT_EQ(HttpWith("").Rpc(method, "{}").status, 401);
    EXPECT_EQ(HttpWith("wrong-secret").Rpc(method, "{}").status, 401);
    EXPECT_THAT(HttpWith("writer-secret").Rpc(method, "{}").status, is_let_in);
    if (ChangesAMap(method)) {
      EXPECT_EQ(HttpWith("reader-secret").Rpc(method, "{}").status, 403);
    } else {
      EXPECT_THAT(HttpWith("reader-secret").Rpc(method, "{}").status, is_let_in);
    }
  }
  EXPECT_EQ(HttpWith("").Get("/metrics").headers["WWW-Authenticate"], "Bearer");
  EXPECT_EQ(HttpWith("wrong-secret").Get("/metrics").status, 401);
  EXPECT_EQ(HttpWith("reader-secret").Get("/metrics").status, 200);
  EXPECT_THAT(server_.process().log(), Not(HasSubstr("secret")));
}

TEST_F(TokenTest, HealthAndTheViewersFilesNeedNone) {
  const RpcClient stranger(server_.address());
  EXPECT_EQ(stranger.Health(), "SERVING");
  EXPECT_TRUE(stranger.Start("/grpc.health.v1.Health/Watch", "")->NextBytes());
  EXPECT_EQ(HttpWith("").Get("/healthz").status, 200);
  for (const ViewerAsset& asset : ViewerAssets()) {
    EXPECT_EQ(HttpWith("").Get(std::string(asset.path)).status, 200);
  }
}

TEST_F(TokenTest, SighupWithABadFileAddsNoTokenButStillRemovesThem) {
  const auto usable = [&] {
    std::string names;
    for (const std::string name : {"reader", "writer", "next"}) {
      if (CodeFor(name + "-secret", "ListMaps") == StatusCode::kOk) names += name + " ";
    }
    EXPECT_EQ(CodeFor("", "ListMaps"), StatusCode::kUnauthenticated);
    return names;
  };
  Reload("reader-secret read-only\nnext-secret\nwriter-secret revoked\n", "line 3");
  EXPECT_EQ(usable(), "reader ");
  Reload("", "the file is empty");
  EXPECT_EQ(usable(), "");
  Reload("next-secret\n", "read the token file again");
  EXPECT_EQ(usable(), "next ");
  Reload("this is no list\n", "line 1");
  EXPECT_EQ(usable(), "");
}

TEST_F(TokenTest, ATokenThatLosesItsRightsLosesItsOpenCalls) {
  const RpcClient reader(server_.address(), {.token = "reader-secret"});
  const auto upload = server_.rpc().Open("UploadMap");
  upload->Send("header {name: 'room' width: 2 height: 1} cells: '.'");
  const auto kept = server_.rpc().Start("WatchMap", "map: 'room'");
  const auto watch = reader.Start("WatchMap", "map: 'room'");
  const auto stream = reader.Open("StreamPaths");
  stream->Send(StrCat("queries {request {", kRoomPath, "}}"));
  ASSERT_TRUE(kept->NextBytes() && watch->NextBytes() && stream->NextBytes());

  Reload("writer-secret read-only\nnext-secret\n", "read the token file again");
  upload->Send("cells: '.'");
  upload->CloseSend();
  EXPECT_EQ(upload->Finish().code(), StatusCode::kPermissionDenied);
  EXPECT_EQ(watch->Finish().code(), StatusCode::kUnauthenticated);
  EXPECT_EQ(stream->Finish().code(), StatusCode::kUnauthenticated);
  ASSERT_THAT(
      RpcClient(server_.address(), {.token = "next-secret"}).Try("DeleteMap", "map: 'room'"),
      Succeeds());
  EXPECT_EQ(kept->Next<v1::WatchMapResponse>().value().kind(), v1::CHANGE_KIND_DELETED);
}

class TlsTest : public testing::Test {
 protected:
  TlsTest() {
    MakeCertificate("ca");
    MakeCertificate("server", "ca");
  }

  // Writes NAME.pem and NAME.key. Without an issuer, it is an authority.
  void MakeCertificate(const std::string& name, const std::string& issuer = "") const {
    std::vector<std::string> command = {"openssl",
                                        "req",
                                        "-x509",
                                        "-newkey",
                                        "ec",
                                        "-pkeyopt",
                                        "ec_paramgen_curve:P-256",
                                        "-nodes",
                                        "-days",
                                        "2",
                                        "-subj",
                                        "/CN=" + name,
                                        "-out",
                                        Pem(name),
                                        "-keyout",
                                        Key(name)};
    if (!issuer.empty()) {
      command.insert(command.end(), {"-CA", Pem(issuer), "-CAkey", Key(issuer), "-addext",
                                     "subjectAltName=IP:127.0.0.1,DNS:gridwend.test"});
    }
    const harness::RunResult made = harness::RunProgram(command);
    ASSERT_EQ(made.exit_status, 0) << made.err;
  }

  std::string Pem(const std::string& name) const { return files_.PathOf(name + ".pem"); }
  std::string Key(const std::string& name) const { return files_.PathOf(name + ".key"); }

  std::vector<std::string> TlsAnd(std::vector<std::string> flags) const {
    flags.insert(flags.end(), {"--tls-cert", Pem("server"), "--tls-key", Key("server")});
    return flags;
  }

  static void ExpectShutOut(const TestServer& server, const Credentials& credentials) {
    EXPECT_EQ(RpcClient(server.address(), credentials).Health(), "UNAVAILABLE");
    EXPECT_EQ((HttpClient{server.http().address, credentials}.Get("/metrics").status), 0);
  }

  static std::string RefusalOf(const std::vector<std::string>& flags) {
    harness::ServerProcess server({.flags = flags});
    server.Launch();
    EXPECT_EQ(server.process().Wait(), kExitBadInput);
    return server.log();
  }

  const harness::ScratchFolder files_;
};

TEST_F(TlsTest, ServesBothPortsOverTlsAlone) {
  const TestServer server(TlsAnd({}), {.authority = Pem("ca")});
  EXPECT_THAT(server.rpc().Try("FindPath", kRoomPath), Succeeds());
  EXPECT_EQ(server.http().Rpc("GetMap", R"({"map":"room"})").status, 200);
  EXPECT_EQ(server.http().Get("/metrics", {{"Host", "gridwend.test:8080"}}).status, 200);
  EXPECT_EQ(server.http().Get("/metrics", {{"Host", "other.test:8080"}}).status, 403);
  ExpectShutOut(server, {});
}

TEST_F(TlsTest, RequiresAClientCertificateFromTheRightAuthority) {
  MakeCertificate("game", "ca");
  MakeCertificate("other-ca");
  MakeCertificate("stranger", "other-ca");
  const TestServer server(TlsAnd({"--tls-client-ca", Pem("ca")}),
                          {.authority = Pem("ca"), .certificate = Pem("game"), .key = Key("game")});
  EXPECT_THAT(server.rpc().Try("FindPath", kRoomPath), Succeeds());
  EXPECT_EQ(server.http().Get("/metrics").status, 200);
  ExpectShutOut(server, {.authority = Pem("ca")});
  ExpectShutOut(server,
                {.authority = Pem("ca"), .certificate = Pem("stranger"), .key = Key("stranger")});
}

TEST_F(TlsTest, ThePlainPortServesHealthAndNothingElse) {
  const std::string plain = harness::FreeAddress();
  const TestServer server(TlsAnd({"--health-listen", plain}), {.authority = Pem("ca")});
  const RpcClient probe(plain);
  EXPECT_EQ(probe.Health(), "SERVING");
  for (const Method& method : AllMethods()) {
    if (method.path.empty()) continue;
    EXPECT_EQ(probe.Try(method.path, "").code(), StatusCode::kUnimplemented) << method.name;
  }
}

TEST_F(TlsTest, AnUnusableFileIsNamed) {
  const std::string empty = files_.Write("empty", "");
  EXPECT_THAT(RefusalOf({"--tls-cert", Pem("server"), "--tls-key", Key("ca")}),
              HasSubstr("--tls-key is not the key"));
  EXPECT_THAT(RefusalOf({"--tls-cert", Key("server"), "--tls-key", Pem("server")}),
              HasSubstr("--tls-cert holds no PEM certificate"));
  EXPECT_THAT(RefusalOf({"--tls-cert", empty, "--tls-key", empty}), HasSubstr("the file is empty"));
  EXPECT_THAT(RefusalOf(TlsAnd({"--tls-client-ca", empty})), HasSubstr("--tls-client-ca"));
  EXPECT_THAT(RefusalOf({"--token-file", empty}), HasSubstr("the file is empty"));
  EXPECT_THAT(RefusalOf({"--token-file", files_.PathOf("none")}), HasSubstr("No such file"));
}

// The server refuses before it listens, so nothing here leaves loopback.
TEST_F(TlsTest, RefusesToListenBeyondLoopbackUnguarded) {
  const std::string tokens = files_.Write("tokens", "secret\n");
  EXPECT_THAT(RefusalOf({"--listen", "0.0.0.0:0"}), HasSubstr("--insecure"));
  EXPECT_THAT(RefusalOf({"--http", "[::]:0"}), HasSubstr("--http [::]:0 reaches beyond loopback"));
  EXPECT_THAT(RefusalOf({"--listen", "0.0.0.0:0", "--token-file", tokens}),
              HasSubstr("without TLS"));
  EXPECT_THAT(RefusalOf(TlsAnd({"--listen", "0.0.0.0:0"})),
              HasSubstr("without a check of callers"));
}

TEST(ExposureTest, AllowsAGuardedOrAnInsecureListener) {
  const Address everywhere{"0.0.0.0", 1};
  EXPECT_THAT(CheckExposure({.listen = everywhere, .token_file = "t", .tls_cert_file = "c"}),
              Succeeds());
  EXPECT_THAT(
      CheckExposure({.listen = everywhere, .tls_cert_file = "c", .tls_client_ca_file = "a"}),
      Succeeds());
  EXPECT_THAT(CheckExposure({.listen = everywhere, .insecure = true}), Succeeds());
  EXPECT_THAT(CheckExposure({.health_listen = everywhere}), Succeeds());
}

}  // namespace
}  // namespace gridwend::server
