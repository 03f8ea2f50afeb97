#pragma once

#include <string>
#include <vector>

#include "client/cli/flags.h"
#include "gridwend/options.h"
#include "gridwend/queries.h"

// The arguments that several commands share.
namespace gridwend::cli {

// --min-version.
void DeclareMinVersion(Flags& flags, uint64_t& min_version);

// --agent, --own-agent, --block, --occupied and --avoid.
void DeclareMover(Flags& flags, Mover& mover);

// Moves the areas of those flags out of the mover, for a batch to carry once.
Obstacles TakeObstacles(Mover& mover);

// --metric.
void DeclareMetric(Flags& flags, Metric& metric);

// --within and --reach.
void DeclareRadius(Flags& flags, double& radius, RadiusFrom& radius_from);

// Those three, and --away and --in-sight, for a path, a flow field or a matrix.
void DeclareTargets(Flags& flags, auto& query) {
  DeclareRadius(flags, query.radius, query.radius_from);
  flags.Option("--away R", "The goals are threats: go more than R from all of them",
               NotNegative(query.away));
  DeclareMetric(flags, query.metric);
  flags.Option("--in-sight AGENT", "End where this agent has sight to a goal cell in range",
               Into(query.in_sight));
}

// --overdraw, --stop and --pass, for a path or a range.
void DeclareTurnRules(Flags& flags, Overdraw& overdraw, std::vector<Rect>& stops,
                      std::vector<Rect>& passes);

// --exact.
void DeclareExact(Flags& flags, bool& exact);

// The flags of the mover, the targets and the turn's rules, and --exact, --partial, --max-cost,
// --snap-start, --shape, --turn and --points-left.
void DeclarePathOptions(Flags& flags, PathQuery& query);

// --why.
void DeclareWhy(Flags& flags, PathQuery& query);

// --any-angle.
void DeclareAnyAngle(Flags& flags, bool& any_angle);

// InvalidArgument unless the map has the floor that --floor names.
absl::Status CheckFloor(const Grid& grid, int floor);

// --ttl and --ephemeral.
void DeclareLifetime(Flags& flags, Lifetime& lifetime);

// --request-id. `window` is how long the server keeps one.
void DeclareRequestId(Flags& flags, std::string& request_id, const char* window = "7 days");

// --if-version and --request-id, for a write to a map that exists.
void DeclareWriteOptions(Flags& flags, WriteOptions& options, const char* window = "7 days");

// The flags of a write that makes a map under the argument `name`.
template <typename Options>
void DeclareNewMap(Flags& flags, const std::string& name, Options& options) {
  flags.Option("--if-version V",
               "Refuse unless " + name + " is at this version; with 0, unless it is free",
               Into(options.if_version));
  flags.Switch("--replace",
               "Replace a lasting map even if that discards its edits or ends its lasting",
               options.replace);
  DeclareLifetime(flags, options.lifetime);
  DeclareRequestId(flags, options.request_id);
}

}  // namespace gridwend::cli
