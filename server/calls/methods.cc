#include "server/calls/methods.h"

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "server/calls/call.h"
#include "server/handlers/handlers.h"

namespace gridwend::server {
namespace {

// Reads the call's one request, and passes it to `handler`.
template <typename Request>
void ReadAndHandle(const CallPtr& call, void (*handler)(const CallPtr&, const Shared<Request>&)) {
  call->ReadFirst<Request>(
      [call, handler](const Shared<Request>& request) { handler(call, request); });
}

template <auto kHandler>
void Unary(const CallPtr& call) {
  ReadAndHandle(call, kHandler);
}

void ServeUnknown(const CallPtr& call) {
  call->Finish(absl::UnimplementedError("this server has no such method"));
}

Method Pathfinder(const std::string& name, Access access, void (*serve)(const CallPtr&)) {
  return {"/gridwend.v1.Pathfinder/" + name, name, access, /*needs_maps=*/true, serve};
}

std::vector<Method> ListMethods() {
  constexpr Access kRead = Access::kRead;
  constexpr Access kWrite = Access::kWrite;
  return {
      Pathfinder("UploadMap", kWrite, UploadMap),
      Pathfinder("GetMap", kRead, Unary<GetMap>),
      Pathfinder("ListMaps", kRead, Unary<ListMaps>),
      Pathfinder("DownloadMap", kRead, Unary<DownloadMap>),
      Pathfinder("DeleteMap", kWrite, Unary<DeleteMap>),
      Pathfinder("CloneMap", kWrite, Unary<CloneMap>),
      Pathfinder("EditMap", kWrite, Unary<EditMap>),
      Pathfinder("SetRules", kWrite, Unary<SetRules>),
      Pathfinder("WatchMap", kRead, Unary<WatchMap>),
      Pathfinder("FindPath", kRead, Unary<FindPath>),
      Pathfinder("BatchFindPaths", kRead, Unary<BatchFindPaths>),
      Pathfinder("StreamPaths", kRead, StreamPaths),
      Pathfinder("FindRange", kRead, Unary<FindRange>),
      Pathfinder("FindFlow", kRead, Unary<FindFlow>),
      Pathfinder("FindDenseFlow", kRead, Unary<FindDenseFlow>),
      Pathfinder("FindCostMatrix", kRead, Unary<FindCostMatrix>),
      Pathfinder("FindNearest", kRead, Unary<FindNearest>),
      Pathfinder("CheckSight", kRead, Unary<CheckSight>),
      Pathfinder("FindFieldOfView", kRead, Unary<FindFieldOfView>),
      Pathfinder("VerifyPath", kRead, Unary<VerifyPath>),
      Pathfinder("PlanCrowd", kRead, Unary<PlanCrowd>),
      Pathfinder("InspectMap", kRead, Unary<InspectMap>),
      {"/gridwend.v1.Pathfinder/GetMetrics", "GetMetrics", kRead, false, Unary<GetMetrics>},
      {"/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", "Reflection", kRead, false,
       Reflect},
      {"/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", "Reflection.v1alpha",
       kRead, false, Reflect},
      {"", "Unknown", kRead, false, ServeUnknown},
  };
}

}  // namespace

std::span<const Method> AllMethods() {
  static const std::vector<Method> methods = ListMethods();
  return methods;
}

const Method& FindMethod(absl::string_view path) {
  static const auto by_path = [] {
    absl::flat_hash_map<std::string, const Method*> index;
    for (const Method& method : AllMethods()) index[method.path] = &method;
    return index;
  }();
  const auto found = by_path.find(path);
  return found == by_path.end() ? AllMethods().back() : *found->second;
}

}  // namespace gridwend::server
