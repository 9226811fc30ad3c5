#pragma once

#include <horo/framework/graph/adjacency.hpp>
#include <horo/framework/tensor/tensor.hpp>

// Both searches use every thread, and give the same result on any number of them.

namespace horo {

/// For each of rows[n, d], the `count` nearest others by Euclidean distance, nearest first.
std::vector<std::vector<Node>> exact_neighbours(const Tensor& rows, Index count);

/// The same, approximately, in about n·ln n time.
std::vector<std::vector<Node>> approximate_neighbours(const Tensor& rows, Index count, std::uint64_t seed);
/// For each of `others`, its nearest among the rows, approximately.
std::vector<std::vector<Node>> approximate_neighbours(const Tensor& rows, const Tensor& others, Index count,
                                                      std::uint64_t seed);

/// From each row to each of its nearest.
std::vector<Edge> edges_to_neighbours(const std::vector<std::vector<Node>>& nearest);

}  // namespace horo
