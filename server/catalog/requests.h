#pragma once

#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "core/base/interrupt.h"
#include "server/catalog/map_version.h"

namespace gridwend::server {

// Called exactly once, with no lock held: on a thread of the catalog, or on the caller's before
// the call returns. It may call the catalog, but must not block.
template <typename T>
using Done = std::function<void(absl::StatusOr<T>)>;

// Starts the error for a write that has more of them than memory allows.
inline constexpr const char* kLinksCause = "with these links and fences, ";

struct WriteTerms {
  // The write fails with Aborted unless the map is at this version. With 0, an upload or a clone
  // needs the name to be free, or fails with AlreadyExists.
  std::optional<Version> if_version;
  // Up to 128 bytes. A write that repeats the id of an earlier one under the same name changes
  // nothing and gets that write's version. InvalidArgument if it asks for something else.
  std::string request_id;
  // Polled on the catalog's threads until the write completes. A write that it stops has no effect.
  core::Interrupt interrupt;
  // Without this or `if_version`, an upload or a clone fails with FailedPrecondition if it would
  // discard a lasting map's edits, or end its lasting.
  bool replace = false;
};

// Creates or replaces a map. The old one keeps serving until the new one is built and stored.
struct UploadRequest {
  std::string name;
  core::World world;
  Rules rules;
  BuildOptions options;
  Lifetime lifetime;
  WriteTerms write;
  // Called now and then with the fraction built, never after the write completes.
  std::function<void(double)> progress;
  // The digest tells an origin of 0,0 from none.
  bool gives_origin = false;
};

// Creates or replaces `name` as a copy of the latest version of `source`. The names must differ.
// The copy does not take the source's lifetime.
struct CloneRequest {
  std::string source;
  std::string name;
  Lifetime lifetime;
  WriteTerms write;
};

// Applies all of the edit, or none.
struct EditRequest {
  std::string name;
  WorldEdit edit;
  WriteTerms write;
};

struct SetRulesRequest {
  std::string name;
  Rules rules;
  WriteTerms write;
};

struct DeleteRequest {
  std::string name;
  WriteTerms write;
};

struct WriteResult {
  // The version that the write made. A delete takes one too.
  Version version = 0;
  // The map at that version or a later one. Null after a delete; never null after another write.
  PinnedMap map;
  // The request id had been applied before.
  bool repeated = false;
  // For an upload or a clone that is no repeat.
  std::optional<ReplacedMap> replaced;
};

}  // namespace gridwend::server
