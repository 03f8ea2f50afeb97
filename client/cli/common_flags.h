#pragma once

#include <string>

#include "client/cli/flags.h"
#include "gridwend/options.h"
#include "gridwend/queries.h"

// The arguments that several commands share.
namespace gridwend::cli {

// --min-version.
void DeclareMinVersion(Flags& flags, uint64_t& min_version);

// --agent, --own-agent, --block and --avoid.
void DeclareMover(Flags& flags, Mover& mover);

// The mover's flags, and --exact, --partial, --max-cost, --within, --reach, --snap-start, --shape.
void DeclarePathOptions(Flags& flags, PathQuery& query);

// --ttl and --ephemeral.
void DeclareLifetime(Flags& flags, Lifetime& lifetime);

// --request-id.
void DeclareRequestId(Flags& flags, std::string& request_id);

// --if-version and --request-id, for a write to a map that exists.
void DeclareWriteOptions(Flags& flags, WriteOptions& options);

}  // namespace gridwend::cli
