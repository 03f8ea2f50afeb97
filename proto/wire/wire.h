#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "proto/wire/crowds.h"
#include "proto/wire/maps.h"
#include "proto/wire/queries.h"

// The one conversion between the plain types and the API's messages, for clients and the server.
// Each field is listed once, in queries.h, crowds.h or maps.h, and that line serves both ways.
namespace gridwend::wire {

void Write(const auto& plain, auto& message, Writer way = Writer()) { Carry(way, plain, message); }

template <typename Message>
std::string Serialise(const auto& plain, Writer way = Writer()) {
  Message message;
  Write(plain, message, way);
  return message.SerializeAsString();
}

// Adds to `plain`, as Reader says. InvalidArgument for what only a message can get wrong, such as a
// missing field or an unknown enum value. The engine checks the values themselves.
absl::Status ReadInto(const auto& message, auto& plain) {
  Reader way;
  Carry(way, plain, message);
  return way.status();
}

template <typename Plain>
absl::StatusOr<Plain> Read(const auto& message) {
  Plain plain;
  if (absl::Status status = ReadInto(message, plain); !status.ok()) return status;
  return plain;
}

}  // namespace gridwend::wire
