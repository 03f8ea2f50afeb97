#pragma once

#include <span>
#include <vector>

#include "server/catalog/transaction.h"

namespace gridwend::server {

struct QueuedEdit {
  EditRequest request;
  RequestKey key;
  Done<WriteResult> done;
};

using EditResults = std::vector<absl::StatusOr<WriteResult>>;

// Applies edits to the transaction's map with one rebuild and one commit. Each gets its own
// version, or its own error. An error for the whole means that none of them was applied.
absl::StatusOr<EditResults> ApplyEdits(CatalogState& state, Transaction& transaction,
                                       std::span<const QueuedEdit> edits);

}  // namespace gridwend::server
