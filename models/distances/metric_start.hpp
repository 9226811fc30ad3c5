#pragma once

#include <horo/framework/core/random.hpp>
#include <horo/framework/data/graphs/metric_dataset.hpp>
#include <horo/framework/geometry/manifold.hpp>

namespace horo {

/// Starting points for a metric: of some layouts at several sizes, the one with the least distortion. The
/// layouts are classical scaling and, for hyperbolic space or factors, Sarkar's construction on a tree of
/// shortest paths.
Tensor start_for_metric(const MetricDataset& data, const Manifold& manifold, Index dim, DType dtype,
                        Random& random);

/// The landmarks of classical scaling.
DistanceRows scaling_landmarks(const MetricDataset& data, Index dim);

}  // namespace horo
