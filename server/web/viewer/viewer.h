#pragma once

#include <vector>

#include "server/web/route.h"

namespace gridwend::server {

// The viewer's page and files. They hold no data, and so need no token: the page gets its data from
// POST /v1/rpc/METHOD.
std::vector<Route> ViewerRoutes();

}  // namespace gridwend::server
