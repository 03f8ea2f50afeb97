#pragma once

#include <memory>
#include <span>
#include <string>

#include "absl/strings/string_view.h"
#include "server/net/tokens.h"

namespace gridwend::server {

class Call;

// One RPC: who may call it, and what serves it.
struct Method {
  // As on the wire: "/gridwend.v1.Pathfinder/FindPath".
  std::string path;
  // For metrics and logs: "FindPath".
  std::string name;
  Access access = Access::kRead;
  bool needs_maps = true;
  void (*serve)(const std::shared_ptr<Call>&) = nullptr;
};

// Every method of the Pathfinder and reflection services, and last the one that stands for
// all unknown paths.
std::span<const Method> AllMethods();

const Method& FindMethod(absl::string_view path);

}  // namespace gridwend::server
