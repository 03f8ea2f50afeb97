#pragma once

#include "gridwend/v1/pathfinder.pb.h"
#include "server/calls/call.h"

// One handler for each method. It runs once the call has been admitted, must not block, and sees to
// it that the call finishes.
namespace gridwend::server {

// map_reads.cc
void GetMap(const CallPtr& call, const Shared<v1::GetMapRequest>& request);
void ListMaps(const CallPtr& call, const Shared<v1::ListMapsRequest>& request);
void DownloadMap(const CallPtr& call, const Shared<v1::DownloadMapRequest>& request);

// map_writes.cc
void UploadMap(const CallPtr& call);
void DeleteMap(const CallPtr& call, const Shared<v1::DeleteMapRequest>& request);
void CloneMap(const CallPtr& call, const Shared<v1::CloneMapRequest>& request);
void EditMap(const CallPtr& call, const Shared<v1::EditMapRequest>& request);
void SetRules(const CallPtr& call, const Shared<v1::SetRulesRequest>& request);

// map_watch.cc
void WatchMap(const CallPtr& call, const Shared<v1::WatchMapRequest>& request);

// queries.cc
void FindPath(const CallPtr& call, const Shared<v1::FindPathRequest>& request);
void BatchFindPaths(const CallPtr& call, const Shared<v1::BatchFindPathsRequest>& request);
void FindRange(const CallPtr& call, const Shared<v1::FindRangeRequest>& request);
void FindFlow(const CallPtr& call, const Shared<v1::FindFlowRequest>& request);
void FindDenseFlow(const CallPtr& call, const Shared<v1::FindDenseFlowRequest>& request);
void FindCostMatrix(const CallPtr& call, const Shared<v1::FindCostMatrixRequest>& request);
void FindNearest(const CallPtr& call, const Shared<v1::FindNearestRequest>& request);
void CheckSight(const CallPtr& call, const Shared<v1::CheckSightRequest>& request);
void FindFieldOfView(const CallPtr& call, const Shared<v1::FindFieldOfViewRequest>& request);
void VerifyPath(const CallPtr& call, const Shared<v1::VerifyPathRequest>& request);
void PlanCrowd(const CallPtr& call, const Shared<v1::PlanCrowdRequest>& request);
void InspectMap(const CallPtr& call, const Shared<v1::InspectMapRequest>& request);

// path_stream.cc
void StreamPaths(const CallPtr& call);

// metrics.cc
void GetMetrics(const CallPtr& call, const Shared<v1::GetMetricsRequest>& request);

// reflection.cc
void Reflect(const CallPtr& call);

}  // namespace gridwend::server
