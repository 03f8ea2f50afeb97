#pragma once

#include "core/base/interrupt.h"

namespace gridwend::server {

struct OpenOptions {
  // False makes it NotFound, and creates nothing, where there is no store yet.
  bool create = true;
  // Once it fails, calls give up on a database that does not answer. Any thread polls it, for as
  // long as the store lasts.
  core::Interrupt interrupt;
};

}  // namespace gridwend::server
