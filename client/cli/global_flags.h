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

  // The client for the server that the flags name. Call it once. It lives as long as this does.
  absl::StatusOr<Client*> Connect();

  // Print JSON in place of text for people.
  bool json() const { return json_; }
  // If it was given. It is the client's default already, for all but uploads.
  std::optional<absl::Duration> timeout() const { return timeout_; }

 private:
  absl::StatusOr<std::optional<TlsOptions>> ReadTls() const;

  std::string servers_ = "127.0.0.1:50051";
  bool json_ = false;
  std::optional<absl::Duration> timeout_;
  absl::Duration retry_for_ = absl::Seconds(1);
  std::string token_file_;
  bool insecure_ = false;
  bool tls_ = false;
  std::string tls_ca_file_;
  std::string tls_certificate_file_;
  std::string tls_key_file_;
  std::string tls_server_name_;
  std::optional<Client> client_;
};

}  // namespace gridwend::cli
