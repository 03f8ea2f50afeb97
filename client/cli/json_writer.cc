#include "client/cli/json_writer.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>

namespace gridwend::cli {
namespace {

constexpr size_t kMostUnprintedBytes = size_t{64} << 10;

}  // namespace

JsonWriter::~JsonWriter() {
  unprinted_ += "}\n";
  std::fputs(unprinted_.c_str(), stdout);
}

JsonWriter& JsonWriter::Key(const std::string& key) {
  Value(key);
  unprinted_ += ':';
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::Value(const std::string& text) {
  return Token(nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/true,
                                         nlohmann::json::error_handler_t::replace));
}

JsonWriter& JsonWriter::Value(double number) {
  if (!std::isfinite(number)) return Null();
  std::array<char, 32> digits{};
  return Token({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr});
}

JsonWriter& JsonWriter::Value(Point point) { return Token("[" + ToString(point) + "]"); }

JsonWriter& JsonWriter::Value(const Rect& rect) {
  return Value(std::vector{rect.x, rect.y, rect.width, rect.height});
}

JsonWriter& JsonWriter::Token(const std::string& token) {
  if (unprinted_.size() > kMostUnprintedBytes) {
    std::fputs(unprinted_.c_str(), stdout);
    unprinted_.clear();
  }
  if (needs_comma_) unprinted_ += ',';
  unprinted_ += token;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::Open(const std::string& bracket) {
  Token(bracket);
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::Close(char bracket) {
  unprinted_ += bracket;
  needs_comma_ = true;
  return *this;
}

}  // namespace gridwend::cli
