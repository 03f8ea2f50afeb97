#pragma once

#include <concepts>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "gridwend/types.h"

namespace gridwend::cli {

// Prints one JSON object on one line of standard output as it is written, so that a list of
// millions of cells takes no memory. The line ends when the writer is destroyed.
//
//   JsonWriter().Field("name", name).Field("version", version);
class JsonWriter {
 public:
  JsonWriter() { BeginObject(); }
  JsonWriter(const JsonWriter&) = delete;
  JsonWriter& operator=(const JsonWriter&) = delete;
  ~JsonWriter() { std::puts("}"); }

  template <typename T>
  JsonWriter& Field(const std::string& key, const T& value) {
    return Key(key).Value(value);
  }
  JsonWriter& Key(const std::string& key);

  JsonWriter& Value(const std::string& text);
  JsonWriter& Value(const char* text) { return Value(std::string(text)); }
  JsonWriter& Value(bool value) { return Token(value ? "true" : "false"); }
  JsonWriter& Value(std::integral auto number) { return Token(std::to_string(number)); }
  // Null unless it is finite.
  JsonWriter& Value(double number);
  // [x,y] and [x,y,width,height].
  JsonWriter& Value(Point point);
  JsonWriter& Value(const Rect& rect);
  template <typename T>
  JsonWriter& Value(const std::vector<T>& items) {
    BeginArray();
    for (const T& item : items) Value(item);
    return EndArray();
  }
  // Null if there is none.
  template <typename T>
  JsonWriter& Value(const std::optional<T>& value) {
    return value ? Value(*value) : Null();
  }
  JsonWriter& Null() { return Token("null"); }
  // A value that is JSON already.
  JsonWriter& Token(const std::string& token);

  JsonWriter& BeginArray() { return Open("["); }
  JsonWriter& EndArray() { return Close(']'); }
  JsonWriter& BeginObject() { return Open("{"); }
  JsonWriter& EndObject() { return Close('}'); }

 private:
  JsonWriter& Open(const std::string& bracket);
  JsonWriter& Close(char bracket);

  bool needs_comma_ = false;
};

}  // namespace gridwend::cli
