#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace gridwend::server {

// What a method or a route asks of its caller.
enum class Access : uint8_t { kOpen, kRead, kWrite };

// The SHA-256 of a token. Comparing digests hides the tokens' lengths as well as their bytes.
using TokenDigest = std::array<unsigned char, 32>;
// The token in the value of an Authorization header, if it has one.
std::optional<TokenDigest> BearerOf(std::string_view authorization);

// The bearer tokens that a server accepts. Until some are loaded, everyone may do everything.
// No message from this class holds a token. Safe for any thread.
class Tokens {
 public:
  // Replaces the tokens with those in `text`: one a line, as "TOKEN" or "TOKEN read-only". Blank
  // lines and those that start with # are skipped. After an error no token is added, and those that
  // no good line lists are still removed.
  absl::Status Load(std::string_view text);

  // Checks a caller's token, in a time that says nothing about any token.
  // Unauthenticated for a missing or unknown one, PermissionDenied for a write by a read-only one.
  absl::Status Check(const std::optional<TokenDigest>& bearer, Access access) const;

 private:
  struct Entry {
    TokenDigest digest{};
    bool may_write = false;
  };

  mutable std::mutex mutex_;
  std::shared_ptr<const std::vector<Entry>> entries_;
};

}  // namespace gridwend::server
