#include "server/net/tokens.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/text.h"

namespace gridwend::server {
namespace {

// Comparing digests hides the tokens' lengths as well as their bytes.
std::array<unsigned char, SHA256_DIGEST_LENGTH> DigestOf(absl::string_view token) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data());
  return digest;
}

absl::Status TokenLineError(int line, const char* fault) {
  return Invalid("line ", line, " ", fault);
}

}  // namespace

absl::Status Tokens::Load(std::string_view text) {
  auto entries = std::make_shared<std::vector<Entry>>();
  int number = 0;
  const absl::string_view lines = absl::StripPrefix({text.data(), text.size()}, "\xEF\xBB\xBF");
  for (const absl::string_view line : absl::StrSplit(lines, '\n')) {
    ++number;
    const std::vector<absl::string_view> words =
        absl::StrSplit(line, absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
    if (words.empty() || words[0][0] == '#') continue;
    if (!std::all_of(words[0].begin(), words[0].end(), absl::ascii_isgraph)) {
      return TokenLineError(number, "has a token that is not printable ASCII; save it as UTF-8");
    }
    if (words.size() > 2 || words[0] == "read-only" ||
        (words.size() == 2 && words[1] != "read-only")) {
      return TokenLineError(number, R"(must be "TOKEN" or "TOKEN read-only")");
    }
    const Entry entry{.digest = DigestOf(words[0]), .may_write = words.size() == 1};
    if (std::any_of(entries->begin(), entries->end(), [&](const Entry& earlier) {
          return earlier.digest == entry.digest && earlier.may_write != entry.may_write;
        })) {
      return TokenLineError(number, "repeats an earlier token with other rights");
    }
    entries->push_back(entry);
  }
  if (entries->empty()) return Invalid("it holds no token");
  const std::scoped_lock lock(mutex_);
  entries_ = std::move(entries);
  return absl::OkStatus();
}

absl::Status Tokens::Check(std::string_view authorization, Access access) const {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const std::vector<Entry>> entries = entries_;
  lock.unlock();
  if (access == Access::kOpen || !entries) return absl::OkStatus();

  constexpr absl::string_view kScheme = "Bearer ";
  const absl::string_view header(authorization.data(), authorization.size());
  if (!absl::StartsWithIgnoreCase(header, kScheme)) {
    return absl::UnauthenticatedError(
        R"(this server needs a token, sent as "authorization: Bearer TOKEN")");
  }
  const auto digest = DigestOf(absl::StripAsciiWhitespace(header.substr(kScheme.size())));
  unsigned known = 0;
  unsigned may_write = 0;
  for (const Entry& entry : *entries) {
    const auto same = static_cast<unsigned>(
        CRYPTO_memcmp(entry.digest.data(), digest.data(), digest.size()) == 0);
    known |= same;
    may_write |= same & static_cast<unsigned>(entry.may_write);
  }
  if (known == 0) return absl::UnauthenticatedError("the token is not one that this server knows");
  if (access == Access::kWrite && may_write == 0) {
    return absl::PermissionDeniedError("the token is read-only, and this request changes a map");
  }
  return absl::OkStatus();
}

}  // namespace gridwend::server
