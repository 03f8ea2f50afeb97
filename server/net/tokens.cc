#include "server/net/tokens.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/text.h"

namespace gridwend::server {
namespace {

TokenDigest DigestOf(absl::string_view token) {
  TokenDigest digest{};
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data());
  return digest;
}

// Null for a line that is good.
const char* FaultOfTokenLine(const std::vector<absl::string_view>& words) {
  if (!std::all_of(words[0].begin(), words[0].end(), absl::ascii_isgraph)) {
    return "has a token that is not printable ASCII; save it as UTF-8";
  }
  const bool bad =
      words.size() > 2 || words[0] == "read-only" || (words.size() == 2 && words[1] != "read-only");
  return bad ? R"(must be "TOKEN" or "TOKEN read-only")" : nullptr;
}

}  // namespace

std::optional<TokenDigest> BearerOf(std::string_view authorization) {
  constexpr absl::string_view kScheme = "Bearer ";
  const absl::string_view header(authorization.data(), authorization.size());
  if (!absl::StartsWithIgnoreCase(header, kScheme)) return std::nullopt;
  return DigestOf(absl::StripAsciiWhitespace(header.substr(kScheme.size())));
}

absl::Status Tokens::Load(std::string_view text) {
  // Whether each may write.
  std::map<TokenDigest, bool> listed;
  absl::Status status;
  int number = 0;
  const absl::string_view lines = absl::StripPrefix({text.data(), text.size()}, "\xEF\xBB\xBF");
  for (const absl::string_view line : absl::StrSplit(lines, '\n')) {
    ++number;
    const std::vector<absl::string_view> words =
        absl::StrSplit(line, absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
    if (words.empty() || words[0][0] == '#') continue;
    if (const char* fault = FaultOfTokenLine(words)) {
      status.Update(Invalid("line ", number, " ", fault));
      continue;
    }
    bool& may_write = listed.try_emplace(DigestOf(words[0]), words.size() == 1).first->second;
    if (may_write != (words.size() == 1))
      status.Update(Invalid("line ", number, " repeats an earlier token with other rights"));
    may_write &= words.size() == 1;
  }
  if (listed.empty())
    status.Update(Invalid(text.empty() ? "the file is empty" : "it holds no token"));

  auto entries = std::make_shared<std::vector<Entry>>();
  const std::scoped_lock lock(mutex_);
  if (status.ok()) {
    for (const auto& [digest, may_write] : listed) entries->push_back({digest, may_write});
  } else if (entries_) {
    for (const auto& [digest, may_write] : *entries_) {
      if (listed.contains(digest)) entries->push_back({digest, may_write && listed[digest]});
    }
  }
  entries_ = std::move(entries);
  return status;
}

absl::Status Tokens::Check(const std::optional<TokenDigest>& bearer, Access access) const {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const std::vector<Entry>> entries = entries_;
  lock.unlock();
  if (access == Access::kOpen || !entries) return absl::OkStatus();
  if (!bearer) {
    return absl::UnauthenticatedError(
        R"(this server needs a token, sent as "authorization: Bearer TOKEN")");
  }
  unsigned known = 0;
  unsigned may_write = 0;
  for (const Entry& entry : *entries) {
    const auto same = static_cast<unsigned>(
        CRYPTO_memcmp(entry.digest.data(), bearer->data(), bearer->size()) == 0);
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
