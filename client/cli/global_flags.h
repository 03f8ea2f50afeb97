#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "client/cli/flags.h"
#include "gridwend/client.h"

namespace gridwend::cli {

// The flags that every command takes, before or after its name.
class GlobalFlags {
 public:
  void Declare(Flags& flags);

  // Reads the files that the flags name.
  absl::StatusOr<Client> MakeClient() const;

  bool json() const { return json_; }
  std::optional<absl::Duration> timeout() const { return timeout_; }

 private:
  absl::StatusOr<std::optional<TlsOptions>> ReadTls() const;

  std::string servers_ = "127.0.0.1:50051";
  bool json_ = false;
  std::optional<absl::Duration> timeout_;
  absl::Duration retry_for_ = absl::Seconds(1);
  std::string token_file_;
  bool tls_ = false;
  std::string tls_ca_file_;
  std::string tls_certificate_file_;
  std::string tls_key_file_;
  std::string tls_server_name_;
};

}  // namespace gridwend::cli
