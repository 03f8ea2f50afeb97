#pragma once

#include <string>

#include "server/calls/backend.h"

namespace gridwend::server {

// All of a backend's metrics, in Prometheus' text format. No label holds a caller's text, so the
// number of series is bounded.
std::string PrometheusText(Backend& backend);

}  // namespace gridwend::server
