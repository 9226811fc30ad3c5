#pragma once

#include <functional>
#include <span>

#include <horo/framework/ops/shape.hpp>

namespace horo {

/// Applies `function` to the rows in batches and concatenates the results, so that the hidden activations of
/// only one batch are in memory.
inline Tensor in_batches(const Tensor& table, std::span<const Index> rows,
                         const std::function<Tensor(const Tensor&)>& function, std::size_t batch_rows = 256) {
  std::vector<Tensor> parts;
  for (std::size_t begin = 0; begin < rows.size(); begin += batch_rows)
    parts.push_back(
        function(gather_rows(table, rows.subspan(begin, std::min(batch_rows, rows.size() - begin)))));
  return concatenate(parts, 0);
}

inline Tensor in_batches(const Tensor& table, const std::function<Tensor(const Tensor&)>& function,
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
