#include "client/cli/json_writer.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/text.h"

namespace gridwend::cli {

JsonWriter& JsonWriter::Key(const std::string& key) {
  Value(key);
  std::putchar(':');
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::Value(const std::string& text) {
  return Token(nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/true,
                                         nlohmann::json::error_handler_t::replace));
}

JsonWriter& JsonWriter::Value(double number) {
  return std::isfinite(number) ? Token(ExactDigits(number)) : Null();
}

JsonWriter& JsonWriter::Value(Point point) { return Token("[" + ToString(point) + "]"); }

JsonWriter& JsonWriter::Value(const Rect& rect) {
  return Value(std::vector{rect.x, rect.y, rect.width, rect.height});
}

JsonWriter& JsonWriter::Token(const std::string& token) {
  if (needs_comma_) std::putchar(',');
  std::fputs(token.c_str(), stdout);
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::Open(const std::string& bracket) {
  Token(bracket);
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::Close(char bracket) {
  std::putchar(bracket);
  needs_comma_ = true;
  return *this;
}

}  // namespace gridwend::cli
