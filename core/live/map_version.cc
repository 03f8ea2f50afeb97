#include "core/live/map_version.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace gridwend::core {

absl::Status ValidateMapName(const std::string& name) {
  const auto allowed = [](unsigned char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-';
  };
  if (!name.empty() && name.size() <= kMaxMapNameLength &&
      std::all_of(name.begin(), name.end(), allowed)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat("map name ", Quoted(name), " must be 1 to ",
                                                 kMaxMapNameLength, " of A-Z a-z 0-9 . _ -"));
}

absl::Status NoSuchMap(const std::string& name) {
  return absl::NotFoundError(absl::StrCat("there is no map named ", Quoted(name)));
}

}  // namespace gridwend::core
