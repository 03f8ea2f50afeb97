#pragma once

#include <variant>

#include "gridwend/queries.h"
#include "gridwend/v1/pathfinder.pb.h"

// The kinds of query that batches and streams carry, and where each lies in their messages.
namespace gridwend::wire {

// It points into a request.
using AnyQuery = std::variant<const v1::PathQuery*, const v1::SightQuery*, const v1::VerifyQuery*>;
using AnyAnswer = std::variant<Path, Sight, PathVerdict>;

template <typename Query>
struct Kind;

template <>
struct Kind<PathQuery> {
  using Answer = Path;
  static auto& AddTo(v1::BatchFindPathsRequest& batch) { return *batch.add_queries(); }
  static auto& AddTo(v1::StreamedQuery& query) { return *query.mutable_request()->mutable_query(); }
};

template <>
struct Kind<SightQuery> {
  using Answer = Sight;
  static auto& AddTo(v1::BatchFindPathsRequest& batch) { return *batch.add_sights(); }
  static auto& AddTo(v1::StreamedQuery& query) { return *query.mutable_sight(); }
};

template <>
struct Kind<VerifyQuery> {
  using Answer = PathVerdict;
  static auto& AddTo(v1::BatchFindPathsRequest& batch) { return *batch.add_verifies(); }
  static auto& AddTo(v1::StreamedQuery& query) { return *query.mutable_verify(); }
};

template <typename Query>
using AnswerTo = typename Kind<Query>::Answer;

inline int CountQueries(const v1::BatchFindPathsRequest& batch) {
  return batch.queries_size() + batch.sights_size() + batch.verifies_size();
}

// By the id of its answer.
inline AnyQuery QueryOf(const v1::BatchFindPathsRequest& batch, int index) {
  if (index < batch.queries_size()) return &batch.queries(index);
  index -= batch.queries_size();
  if (index < batch.sights_size()) return &batch.sights(index);
  return &batch.verifies(index - batch.sights_size());
}

inline AnyQuery QueryOf(const v1::StreamedQuery& query) {
  if (query.has_sight()) return &query.sight();
  if (query.has_verify()) return &query.verify();
  return &query.request().query();
}

}  // namespace gridwend::wire
