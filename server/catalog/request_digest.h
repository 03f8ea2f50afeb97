#pragma once

#include <cstdint>

#include "server/catalog/requests.h"

namespace gridwend::server {

// What a write asks for, in 32 bits, to catch a request id that is used for something else.
// Digests are stored, so a request must keep its digest in every release. So a part
// that an older release lacks adds nothing unless it is used.
uint32_t DigestOf(const UploadRequest& request);
uint32_t DigestOf(const CloneRequest& request);
uint32_t DigestOf(const EditRequest& request);
uint32_t DigestOf(const SetRulesRequest& request);
uint32_t DigestOf(const DeleteRequest& request);

}  // namespace gridwend::server
