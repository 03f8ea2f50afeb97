#include "core/search/query.h"

#include "core/search/scratch_parts.h"

namespace gridwend::core {

SearchScratch::SearchScratch() : parts_(std::make_unique<Parts>()) {}
SearchScratch::~SearchScratch() = default;

}  // namespace gridwend::core
