#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "gridwend/maps.h"

namespace gridwend {

struct TlsOptions {
  // The certificates to trust. Empty means the system's.
  std::string ca_pem;
  // The client's own certificate and key, for a server that asks for one.
  std::string certificate_pem;
  std::string key_pem;
  // The name that every server's certificate must carry. Empty means the first address's host.
  std::string server_name;
};

struct ClientOptions {
  // Each is HOST:PORT. Calls go round the healthy servers. A single name may stand for many, and is
  // looked up again as they come and go; the names in a longer list are looked up once.
  std::vector<std::string> addresses = {"127.0.0.1:50051"};
  // Unset means plain text.
  std::optional<TlsOptions> tls;
  // A bearer token, sent with every call. Without TLS it goes only to loopback, unless `insecure`.
  std::string token;
  // For a call that sets none. It covers all of the call's retries.
  absl::Duration timeout = absl::Seconds(30);
  // How long a call goes on trying while no server is available.
  absl::Duration retry_for = absl::Seconds(5);
  // The streams that carry FindPathAsync, CheckSightAsync and VerifyPathAsync. Each stays on one
  // server for a few seconds. 0 means one for each address.
  int path_streams = 0;
  // Beyond this many unanswered queries on those streams, another fails with ResourceExhausted.
  int max_pending_paths = 100'000;
  // Sends the token without TLS to any address, for a network that you trust.
  bool insecure = false;
};

struct ReadOptions {
  // Unset means ClientOptions::timeout.
  std::optional<absl::Duration> timeout;
  // Waits, within the timeout, until the map has reached this version. A client needs it only for
  // others' writes: it always reads its own.
  uint64_t min_version = 0;
  // For a query that would join a stream: false makes a call of its own.
  bool pipelined = true;
  // GetMap only: MapInfo::bytes may stay 0, which spares the server a walk over the whole map.
  bool brief = false;
};

struct WriteOptions {
  // Unset means ClientOptions::timeout.
  std::optional<absl::Duration> timeout;
  // A write is applied once, however often it is sent with one id. Empty means a random id, which
  // covers the library's own retries; set it to retry a call that timed out. A server keeps
  // the id of an edit for 10 minutes, and that of any other write for 7 days.
  std::string request_id;
  // Fails with Aborted unless the map is at exactly this version.
  std::optional<uint64_t> if_version;
};

struct UploadOptions {
  // From 4 to 128. Unset leaves it to the server.
  std::optional<int> cluster_size;
  Quality quality = Quality::kHigh;
  Lifetime lifetime;
  // Called on the client's thread with the fraction of the build that is done.
  std::function<void(double)> progress;
  // Unset means ten minutes, or ClientOptions::timeout if that is longer.
  std::optional<absl::Duration> timeout;
  // As in WriteOptions.
  std::string request_id;
  // Replaces the map only if it is at exactly this version, or fails with Aborted. 0 needs the name
  // to be free, or fails with AlreadyExists.
  std::optional<uint64_t> if_version;
  // Without this or `if_version`, it fails with FailedPrecondition if it would discard the cell
  // edits of a lasting map, or end its lasting.
  bool replace = false;
};

struct CloneOptions {
  // The source's is not inherited.
  Lifetime lifetime;
  // Waits for this version of the source.
  uint64_t min_version = 0;
  // As in WriteOptions.
  std::optional<absl::Duration> timeout;
  std::string request_id;
  // As in UploadOptions, for the map that has the clone's name.
  std::optional<uint64_t> if_version;
  bool replace = false;
};

struct ListOptions {
  // Lists only the names that start with this.
  std::string prefix;
  // Up to 1000. 0 leaves it to the server.
  int page_size = 0;
  // The previous page's next_page_token.
  std::string page_token;
  // Unset means ClientOptions::timeout.
  std::optional<absl::Duration> timeout;
};

struct WatchOptions {
  // Resumes with the first change after this version. Unset starts from the current version.
  std::optional<uint64_t> after_version;
  // Once it has started, how long the watch waits for a server to come back.
  absl::Duration resume_for = absl::Minutes(1);
};

}  // namespace gridwend
