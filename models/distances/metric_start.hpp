#pragma once

#include <horo/framework/core/random.hpp>
#include <horo/framework/data/graphs/metric_dataset.hpp>
#include <horo/framework/geometry/manifold.hpp>

namespace horo {

/// Starting points for a metric. A tree starts from Sarkar's construction if there is a hyperbolic space or
/// factor. Others start from classical scaling, or from that construction on a spanning tree if it fits far
/// better. It may set the learned curvature of a product's sphere.
Tensor start_for_metric(const MetricDataset& data, const Manifold& manifold, Index dim, DType dtype,
                        Random& random);

/// The landmarks of classical scaling.
DistanceRows scaling_landmarks(const MetricDataset& data, Index dim);

}  // namespace horo
