#pragma once

#include <concepts>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "gridwend/queries.h"

namespace gridwend::cli {

struct JsonStyle {
  // Points and rectangles end with their floor even if that is 0, as on a map of several floors.
  bool floors = false;
  // Break starts a new line, for people.
  bool breaks = false;
};

// Prints one JSON object on one line of standard output as it is written, so that a list of
// millions of cells takes no memory. The line ends when the writer is destroyed.
//
//   JsonWriter().Field("name", name).Field("version", version);
class JsonWriter {
 public:
  explicit JsonWriter(JsonStyle style = {}) : style_(style) { BeginObject(); }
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
  // [x,y] and [x,y,width,height], each with Floor last.
  JsonWriter& Value(Point point);
  JsonWriter& Value(const Rect& rect);
  // These two are as in a links file.
  JsonWriter& Value(const Link& link);
  JsonWriter& Value(const Fence& fence) { return Value(std::vector{fence.a, fence.b}); }
  // [index,name].
  JsonWriter& Value(const LinkUse& use) {
    return BeginArray().Value(use.index).Value(use.name).EndArray();
  }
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
  // [x,y] of what lies on no floor, such as a step.
  JsonWriter& Pair(int x, int y) { return Value(std::vector{x, y}); }
  // The last number of an entry, if the style asks for it or it is not 0.
  JsonWriter& Floor(int floor) { return style_.floors || floor != 0 ? Value(floor) : *this; }
  // Before a key or an item.
  JsonWriter& Break();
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

  const JsonStyle style_;
  int depth_ = 0;
  bool needs_comma_ = false;
};

}  // namespace gridwend::cli
