#pragma once

#include <horo/framework/distributions/fitting.hpp>
#include <horo/framework/distributions/point_cloud.hpp>

// Internal: the two halves of a weighted fit, for a single distribution and for mixtures.

namespace horo {

/// Descends from `start` towards the barycentre for at most `most_steps`, and returns
/// the View where it stops.
PointCloud::View descend_to_barycentre(const PointCloud& cloud, const PointCloud::Point& start,
                                       const double* weights, double total, FitSettings::Method method,
                                       int most_steps);

/// The best s for points of this total weight and mean energy.
double best_concentration(const PointCloud& cloud, double total, double energy, const FitSettings& settings);

void check_fit_settings(const PointCloud& cloud, const FitSettings& settings);

}  // namespace horo
