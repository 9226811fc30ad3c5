#pragma once

#include <functional>
#include <string>

#include <horo/framework/geometry/point_table.hpp>

namespace horo {

/// The share of the queries whose label is the commonest among their 10 nearest known points. Of equally
/// common labels, the one with the nearest point wins.
double neighbour_accuracy(const Tensor& known, const std::vector<std::string>& known_labels,
                          const Tensor& queries, const std::vector<std::string>& query_labels);

/// Pearson's correlation of the distances of sampled pairs of `points` with their true distances. `rows`
/// gives the number by which `true_distance` knows each point. It is 0 if either is constant.
double distance_correlation(const Tensor& points, std::span<const Index> rows,
                            const std::function<double(Index, Index)>& true_distance);

}  // namespace horo
