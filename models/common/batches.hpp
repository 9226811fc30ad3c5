#pragma once

#include <functional>
#include <span>

#include <horo/framework/data/features/feature_matrix.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {

inline void for_each_batch(const FeatureMatrix& table, std::span<const Index> rows,
                           const std::function<void(const Tensor&)>& visit, std::size_t batch_rows = 256) {
  for (std::size_t begin = 0; begin < rows.size(); begin += batch_rows)
    visit(table.gather(rows.subspan(begin, std::min(batch_rows, rows.size() - begin))));
}

/// Applies `function` to the rows in batches and concatenates the results, so that the hidden activations of
/// only one batch are in memory.
inline Tensor in_batches(const FeatureMatrix& table, std::span<const Index> rows,
                         const std::function<Tensor(const Tensor&)>& function, std::size_t batch_rows = 256) {
  std::vector<Tensor> parts;
  for_each_batch(table, rows, [&](const Tensor& batch) { parts.push_back(function(batch)); }, batch_rows);
  return concatenate(parts, 0);
}

inline Tensor in_batches(const FeatureMatrix& table, const std::function<Tensor(const Tensor&)>& function,
                         std::size_t batch_rows = 256) {
  return in_batches(table, indices(table.rows()), function, batch_rows);
}

/// `count` rows, made by calls of make(size) for at most `batch_rows` at a time.
inline Tensor in_batches_of(Index count, Index batch_rows, const std::function<Tensor(Index)>& make) {
  std::vector<Tensor> parts;
  for (Index first = 0; first < count; first += batch_rows)
    parts.push_back(make(std::min(batch_rows, count - first)));
  return concatenate(parts, 0);
}

}  // namespace horo
