#pragma once

#include <horo/framework/graph/adjacency.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// For each of rows[n, d], the `count` nearest others by Euclidean distance, nearest first.
std::vector<std::vector<Node>> exact_neighbours(const Tensor& rows, Index count);

/// The same, approximately, from an HNSW index (Malkov and Yashunin 2018), in about n·ln n time.
std::vector<std::vector<Node>> approximate_neighbours(const Tensor& rows, Index count, std::uint64_t seed);

}  // namespace horo
