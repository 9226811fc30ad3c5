#pragma once

#include <horo/framework/data/graphs/metric_dataset.hpp>

// Multidimensional scaling from the distances to some landmarks (de Silva and Tenenbaum 2004). All results
// are float64 [nodes, dim], in the unit of the rows.
namespace horo {

/// Classical scaling in the space of curvature k, as tangent vectors at its origin. It is exact for distances
/// of that space. The curved forms are those of Wilson et al. (2014) and Keller-Ressel and Nargang (2020).
Tensor classical_scaling(const DistanceRows& landmarks, Index dim, double k = 0);

/// Flat points, improved by localised stress majorisation with weights 1 / distance² (Gansner, Koren and
/// North 2004). Each sweep takes other rows, if there are many.
Tensor majorised(Tensor points, const DistanceRows& rows, Index sweeps);

}  // namespace horo
