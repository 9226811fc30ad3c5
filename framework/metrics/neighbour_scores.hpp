#pragma once

#include <functional>
#include <optional>

#include <horo/framework/geometry/hyperbolic/point_table.hpp>
#include <horo/framework/metrics/metrics.hpp>

namespace horo {

/// How well an embedding preserves the 10 nearest neighbours of each row (Venna and Kaski 2001).
/// `trustworthiness` penalises false neighbours, and `continuity` missing ones. Both are 1 at best. The time
/// is quadratic in the rows.
ItemScores neighbourhood_scores(const Tensor& rows, const Tensor& points);

/// The mean angle, in radians, by which the embedding turns at each step of a shortest path in the graph of
/// the rows' 10 nearest neighbours (Zang et al. 2022). Nothing if no path has two steps.
std::optional<double> local_curvature(const Tensor& rows, const Tensor& points);

/// Pearson's correlation of the distances of sampled pairs of `points` with their true distances. `rows`
/// gives each point's index for `true_distance`. It is 0 if either is constant.
double distance_correlation(const Tensor& points, std::span<const Index> rows,
                            const std::function<double(Index, Index)>& true_distance);

}  // namespace horo
