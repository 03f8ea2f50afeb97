#include "client/cli/global_flags.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"

namespace gridwend::cli {
namespace {

constexpr std::streamsize kMostCredentialBytes = 4 << 20;

// Leaves `contents` alone if the flag was not given.
absl::Status ReadCredential(const char* flag, const std::string& path, std::string& contents) {
  if (path.empty()) return absl::OkStatus();
  const auto fault = [&](const char* why) { return Invalid(flag, " \"", path, "\": ", why); };
  std::ifstream file(path, std::ios::binary);
  if (!file) return fault(std::strerror(errno));
  contents.resize(kMostCredentialBytes);
  file.read(contents.data(), kMostCredentialBytes);
  contents.resize(file.gcount());
  if (file.bad()) return fault(std::strerror(errno));
  if (!file.eof()) return fault("the file is too large");
  return contents.empty() ? fault("the file is empty") : absl::OkStatus();
}

// The first word of the first line that has one, so that the server's own token file serves too.
absl::StatusOr<std::string> ReadToken(const std::string& path) {
  if (path.empty()) {
    const char* token = std::getenv("GRIDWEND_TOKEN");
    return std::string{absl::StripAsciiWhitespace(token == nullptr ? "" : token)};
  }
  std::string contents;
  GRIDWEND_RETURN_IF_ERROR(ReadCredential("--token-file", path, contents));
  for (absl::string_view line : absl::StrSplit(absl::StripPrefix(contents, "\xEF\xBB\xBF"), '\n')) {
    line = absl::StripAsciiWhitespace(line);
    if (!line.empty() && line[0] != '#')
      return std::string{line.substr(0, line.find_first_of(" \t"))};
  }
  return Invalid("--token-file \"", path, "\" has no token");
}

}  // namespace

void GlobalFlags::Declare(Flags& flags) {
  const auto option = [&](const char* usage, const char* help, Parser parser,
                          const char* variable) {
    flags.Option(usage, help, std::move(parser), Arity::kOptional, variable);
  };
  const auto parse_timeout = [this](const std::string& text) {
    GRIDWEND_RETURN_IF_ERROR(Parse(text, timeout_));
    return timeout_ == absl::ZeroDuration() ? Invalid("must be above 0, or inf for none")
                                            : absl::OkStatus();
  };
  option("--server HOST:PORT", "The server, or replicas with commas between; 127.0.0.1:50051",
         Into(servers_), "GRIDWEND_SERVER");
  flags.Switch("--json", "Print JSON, an object a line", json_, "GRIDWEND_JSON");
  option("--timeout TIME", "The deadline of each call; 30s, or 10m for an upload", parse_timeout,
         "GRIDWEND_TIMEOUT");
  option("--retry-for TIME", "How long to keep trying while no server is available; 1s",
         Into(retry_for_), "GRIDWEND_RETRY_FOR");
  option("--token-file FILE", "Send this file's first token, in place of $GRIDWEND_TOKEN",
         Into(token_file_), "GRIDWEND_TOKEN_FILE");
  flags.Switch("--insecure", "Send the token without TLS beyond loopback too", insecure_,
               "GRIDWEND_CLIENT_INSECURE");
  flags.Switch("--tls", "Use TLS, trusting the system's authorities", tls_, "GRIDWEND_TLS");
  option("--tls-ca FILE", "Use TLS, trusting these certificates", Into(tls_ca_file_),
         "GRIDWEND_TLS_CA");
  // GRIDWEND_TLS_CERT and GRIDWEND_TLS_KEY are the server's.
  option("--tls-cert FILE", "Use TLS, with this client certificate", Into(tls_certificate_file_),
         "GRIDWEND_CLIENT_TLS_CERT");
  option("--tls-key FILE", "The client certificate's key", Into(tls_key_file_),
         "GRIDWEND_CLIENT_TLS_KEY");
  option("--tls-server-name NAME", "Use TLS, expecting this name on the certificate",
         Into(tls_server_name_), "GRIDWEND_TLS_SERVER_NAME");
  flags.Example("path ./level.tmx 1,1 9,4 --draw");
  flags.Example("upload arena arena.map");
  flags.Example("path arena 1,1 40,25 --draw");
}

absl::StatusOr<Client*> GlobalFlags::Connect() {
  ClientOptions options = {
      .addresses = absl::StrSplit(servers_, ','), .retry_for = retry_for_, .insecure = insecure_};
  GRIDWEND_ASSIGN_OR_RETURN(options.tls, ReadTls());
  GRIDWEND_ASSIGN_OR_RETURN(options.token, ReadToken(token_file_));
  for (std::string& address : options.addresses) absl::StripAsciiWhitespace(&address);
  if (timeout_) options.timeout = *timeout_;
  GRIDWEND_ASSIGN_OR_RETURN(client_, Client::Create(std::move(options)));
  return &*client_;
}

absl::StatusOr<std::optional<TlsOptions>> GlobalFlags::ReadTls() const {
  if (!tls_ && (tls_ca_file_ + tls_certificate_file_ + tls_key_file_ + tls_server_name_).empty()) {
    return std::nullopt;
  }
  TlsOptions tls = {.server_name = tls_server_name_};
  absl::Status status = ReadCredential("--tls-ca", tls_ca_file_, tls.ca_pem);
  status.Update(ReadCredential("--tls-cert", tls_certificate_file_, tls.certificate_pem));
  status.Update(ReadCredential("--tls-key", tls_key_file_, tls.key_pem));
  if (!status.ok()) return status;
  return tls;
}

}  // namespace gridwend::cli
