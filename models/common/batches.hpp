#pragma once

#include <functional>
#include <span>

#include <horo/framework/ops/shape.hpp>

namespace horo {

/// function(some of the rows), joined up, so that memory does not grow with a network's hidden layers.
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

}  // namespace horo
