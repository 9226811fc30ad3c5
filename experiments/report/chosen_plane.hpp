#pragma once

#include <horo/experiments/report/plane.hpp>
#include <horo/models/model.hpp>

// What `horo plot` draws.
namespace horo {

/// The first picture of points of a model that has its data, and must outlive it. `run` names it in messages.
Picture first_scatter(Model& model, const std::string& run);

/// Coloured by a column or by pseudotime, and centred on a row or a label. Either name may be empty.
Plane chosen_plane(const Scatter& scatter, const std::string& colour, const std::string& centre);

}  // namespace horo
