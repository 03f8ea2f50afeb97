#include "server/store/sql.h"

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"

namespace gridwend::server {

int64_t IntOf(const SqlValue& value) {
  const auto* number = std::get_if<int64_t>(&value);
  return number != nullptr ? *number : 0;
}

const std::string& BytesOf(const SqlValue& value) {
  static const std::string kNothing;
  if (const auto* blob = std::get_if<Blob>(&value)) return blob->bytes;
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : kNothing;
}

std::string Placeholders(size_t first, size_t count) {
  std::string list;
  for (size_t i = 0; i < count; ++i) absl::StrAppend(&list, i == 0 ? "$" : ", $", first + i);
  return list;
}

absl::Status SqlDatabase::Write(std::span<const std::string> names, const SqlWork& work) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::unique_ptr<SqlSession> session, Lock(names));
  return session->Commit(work);
}

}  // namespace gridwend::server
