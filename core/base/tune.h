#pragma once
#include <cstdlib>
namespace gridwend::core {
inline int Tune(const char* name, int value) {
  const char* v = std::getenv(name);
  return v ? std::atoi(v) : value;
}
}  // namespace gridwend::core
