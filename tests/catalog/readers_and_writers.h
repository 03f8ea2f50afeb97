#pragma once

#include <vector>

#include "tests/catalog/test_catalog.h"

namespace gridwend::server {

// Edits, re-rules, clones, watches and queries one map from many threads, spread over `catalogs`,
// which must share a store. Then holds each answer to a fresh build of the version that it named.
void RunReadersAndWriters(const std::vector<TestCatalog*>& catalogs, int writes_per_thread);

}  // namespace gridwend::server
