#pragma once

#include <horo/framework/data/graphs/metric_dataset.hpp>
#include <horo/framework/metrics/metrics.hpp>

// The scores of Gu et al. (2019), for the ratio r of a pair's distance in the embedding to its true one.
namespace horo {

/// The sum of |factor·found / wanted - 1| over the pairs whose `wanted` is above 0, divided by their number.
/// `wanted` is float32, and `factor` a scalar. An error is divided by at least `floor`.
Tensor mean_distortion(const Tensor& found, const Tensor& wanted, const Tensor& factor, double floor);
/// The floor in training, in mean distances. Without one, the nearest pairs take over their points' steps.
inline constexpr double training_floor = 0.01;

/// `distortion`, the mean of |r - 1|, with an item for each source; and `worst_distortion`, the largest r
/// over the least. Distances between the points are multiplied by `factor`.
ItemScores distortion_scores(const Tensor& points, double factor, const DistanceRows& rows);

/// The factor with the least mean distortion, and that distortion, of the pairs beyond `training_floor`.
struct BestFactor {
  BestFactor(const Tensor& points, const DistanceRows& rows);
  double factor = 1;
  double distortion = 1;
};

/// At most `count` of the rows, evenly spaced.
DistanceRows some_of(const DistanceRows& rows, Index count);

}  // namespace horo
