#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "core/base/text.h"
#include "gridwend/types.h"

// The two ways in which a list of fields is run: a Writer fills a message from a plain type, and a
// Reader does the reverse. They leave all but single values to an overload of Carry.

// Inside a Carry(way, plain, message): pairs the message's field `name` with the plain `value`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define GRIDWEND_FIELD(name, value) way.Pair(value, message, GRIDWEND_ACCESSORS(name, false))
// The same for a field that a message must have.
#define GRIDWEND_REQUIRED(name, value) way.Pair(value, message, GRIDWEND_ACCESSORS(name, true))
#define GRIDWEND_ACCESSORS(name, required)                                                \
  Field {                                                                                 \
    #name, required, [](auto& m) -> decltype(auto) { return m.name(); },                  \
        [](auto& m) -> decltype(m.has_##name()) { return m.has_##name(); },               \
        [](auto& m, auto v) -> decltype(m.set_##name(v)) { m.set_##name(std::move(v)); }, \
        [](auto& m) -> decltype(*m.mutable_##name()) { return *m.mutable_##name(); }      \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace gridwend::wire {

// A field's generated accessors. Those that it lacks cannot be called.
template <typename Get, typename Has, typename Set, typename Open>
struct Field {
  const char* name;
  bool required;
  Get get;
  Has has;
  Set set;
  Open open;
};
template <typename... Accessors>
Field(const char*, bool, Accessors...) -> Field<Accessors...>;

// A U, const or not.
template <typename T, typename U>
concept Is = std::same_as<std::remove_const_t<T>, U>;

// Protobuf strings must be UTF-8, and one that is not would fail its whole batch or stream. Such
// text is escaped, so that the server refuses just that name, and can quote it.
inline std::string ToWireText(const std::string& text) {
  return IsUtf8(text) ? text : Printable(text);
}

class Writer {
 public:
  // Packed points come with their floors if any is off floor 0, or else `with_floors`.
  explicit Writer(bool with_floors = false) : with_floors_(with_floors) {}
  bool with_floors() const { return with_floors_; }

  template <typename T>
  void Pair(const std::optional<T>& value, auto& message, const auto& field) {
    if (value) Pair(*value, message, field);
  }

  // Fences are a list that travels as a message, and an empty list takes no bytes.
  void Pair(const std::vector<Fence>& fences, auto& message, const auto& field) {
    if (!fences.empty()) Carry(*this, fences, field.open(message));
  }

  template <typename T>
  void Pair(const T& value, auto& message, const auto& field) {
    if constexpr (std::is_enum_v<T>) {
      for (const auto& [plain, wire] : Spellings(*this, value)) {
        if (plain == value) field.set(message, wire);
      }
    } else if constexpr (std::is_arithmetic_v<T>) {
      field.set(message, value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      if (!value.empty()) field.set(message, ToWireText(value));
    } else if constexpr (requires { field.set(message, absl::ToDoubleSeconds(value)); }) {
      field.set(message, absl::ToDoubleSeconds(value));
    } else {
      Carry(*this, value, field.open(message));
    }
  }

 private:
  bool with_floors_;
};

// A field that is unset leaves its value alone, and a list is appended to. So the pieces of a long
// answer are joined by reading each in turn.
class Reader {
 public:
  void Pair(auto& value, const auto& message, const auto& field) {
    bool is_set = true;
    if constexpr (requires { field.has(message); }) {
      is_set = field.has(message);
    } else if constexpr (std::is_enum_v<std::remove_reference_t<decltype(value)>>) {
      is_set = !field.required || field.get(message) != 0;
    }
    if (is_set) return Take(field.get(message), value, field.name);
    if (field.required) Fail(message.GetDescriptor()->name(), ".", field.name, " is required");
  }

  void Fail(const auto&... words) { status_.Update(Invalid(words...)); }
  // The first fault.
  const absl::Status& status() const { return status_; }

 private:
  template <typename Wire, typename T>
  void Take(const Wire& given, std::optional<T>& value, const char* name) {
    Take(given, value.emplace(), name);
  }

  template <typename Wire, typename T>
  void Take(const Wire& given, T& value, const char* name) {
    if constexpr (std::is_enum_v<T>) {
      for (const auto& [plain, wire] : Spellings(*this, value)) {
        if (given != wire && given != 0) continue;
        value = plain;
        return;
      }
      Fail(name, " has the value ", given, ", which this version of gridwend does not know");
    } else if constexpr (std::is_same_v<T, Wire>) {
      value = given;
    } else if constexpr (std::is_same_v<Wire, double>) {
      value = absl::Seconds(given);
    } else {
      Carry(*this, value, given);
    }
  }

  absl::Status status_;
};

}  // namespace gridwend::wire
