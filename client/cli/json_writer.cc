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

// In one token, since a plan has millions.
JsonWriter& JsonWriter::Value(Point point) {
  return Token(style_.floors || point.floor != 0
                   ? absl::StrCat("[", point.x, ",", point.y, ",", point.floor, "]")
                   : absl::StrCat("[", point.x, ",", point.y, "]"));
}

JsonWriter& JsonWriter::Value(const Rect& rect) {
  BeginArray().Value(rect.x).Value(rect.y).Value(rect.width).Value(rect.height);
  return Floor(rect.floor).EndArray();
}

JsonWriter& JsonWriter::Value(const Link& link) {
  BeginObject().Field("name", link.name).Field("from", link.from).Field("to", link.to);
  Field("cost", link.cost).Field("two_way", link.two_way);
  if (!link.agents.empty()) Field("agents", link.agents);
  return EndObject();
}

JsonWriter& JsonWriter::Break() {
  if (!style_.breaks) return *this;
  Token("\n" + std::string(depth_, ' '));
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::Token(const std::string& token) {
  if (needs_comma_) std::putchar(',');
  std::fputs(token.c_str(), stdout);
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::Open(const std::string& bracket) {
  Token(bracket);
  ++depth_;
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::Close(char bracket) {
  std::putchar(bracket);
  --depth_;
  needs_comma_ = true;
  return *this;
}

}  // namespace gridwend::cli
