#include "server/security.h"

#include <spdlog/spdlog.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "server/store/open_store.h"

namespace gridwend::server {
namespace {

absl::Status FileError(const char* flag, const std::string& path, absl::string_view fault) {
  return Invalid(flag, " ", WithoutPassword(path), ": ", fault);
}

absl::StatusOr<std::string> ReadFlagFile(const char* flag, const std::string& path) {
  constexpr std::streamsize kMostBytes = 4 << 20;
  std::ifstream file(path, std::ios::binary);
  std::string text(kMostBytes, '\0');
  if (file.read(text.data(), kMostBytes)) return FileError(flag, path, "the file is too large");
  if (!file.eof()) return FileError(flag, path, std::generic_category().message(errno));
  return text.substr(0, file.gcount());
}

// An empty file is an error, so that it can never switch a check off.
absl::StatusOr<std::string> ReadSecretFile(const char* flag, const std::string& path) {
  if (path.empty()) return "";
  absl::StatusOr<std::string> text = ReadFlagFile(flag, path);
  return text.ok() && text->empty() ? FileError(flag, path, "the file is empty") : text;
}

absl::Status CheckListener(const char* flag, const Address& address, const Config& config) {
  GRIDWEND_ASSIGN_OR_RETURN(const bool is_loopback, address.IsLoopback());
  const bool has_tls = !config.tls_cert_file.empty();
  const bool checks_callers = !config.token_file.empty() || !config.tls_client_ca_file.empty();
  if (is_loopback || (has_tls && checks_callers)) return absl::OkStatus();
  const std::string fault =
      absl::StrCat(flag, " ", address.ToString(), " reaches beyond loopback without ",
                   has_tls ? "" : "TLS (--tls-cert and --tls-key)",
                   has_tls || checks_callers ? "" : " and without ",
                   checks_callers ? "" : "a check of callers (--token-file or --tls-client-ca)");
  if (!config.insecure) {
    return Invalid(fault + "; add what is missing, or pass --insecure");
  }
  spdlog::warn(fault);
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckExposure(const Config& config) {
  GRIDWEND_RETURN_IF_ERROR(CheckListener("--listen", config.listen, config));
  return config.http ? CheckListener("--http", *config.http, config) : absl::OkStatus();
}

absl::StatusOr<TlsIdentity> LoadTls(const Config& config) {
  TlsIdentity tls;
  GRIDWEND_ASSIGN_OR_RETURN(tls.certificates, ReadSecretFile("--tls-cert", config.tls_cert_file));
  GRIDWEND_ASSIGN_OR_RETURN(tls.private_key, ReadSecretFile("--tls-key", config.tls_key_file));
  GRIDWEND_ASSIGN_OR_RETURN(tls.client_authorities,
                            ReadSecretFile("--tls-client-ca", config.tls_client_ca_file));
  if (tls.enabled()) GRIDWEND_RETURN_IF_ERROR(tls.Validate());
  return tls;
}

absl::Status LoadTokens(const Config& config, Tokens& tokens) {
  if (config.token_file.empty()) return absl::OkStatus();
  const absl::StatusOr<std::string> text = ReadFlagFile("--token-file", config.token_file);
  const absl::Status loaded = tokens.Load(text.value_or(""));
  GRIDWEND_RETURN_IF_ERROR(text.status());
  return loaded.ok() ? loaded : FileError("--token-file", config.token_file, loaded.message());
}

}  // namespace gridwend::server
