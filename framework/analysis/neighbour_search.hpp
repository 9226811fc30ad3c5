#pragma once

#include <horo/framework/graph/adjacency.hpp>
#include <horo/framework/tensor/tensor.hpp>

// Both searches use every thread, and give the same result on any number of them.

namespace horo {

/// For each of rows[n, d], the `count` nearest others by Euclidean distance, nearest first.
std::vector<std::vector<Node>> exact_neighbours(const Tensor& rows, Index count);

/// The same, approximately, in about n·ln n time. If `known` is given, only rows before it are neighbours.
std::vector<std::vector<Node>> approximate_neighbours(const Tensor& rows, Index count, std::uint64_t seed);
std::vector<std::vector<Node>> approximate_neighbours(const Tensor& rows, Index count, std::uint64_t seed,
                                                      Index known);

}  // namespace horo
