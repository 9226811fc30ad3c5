#pragma once

#include <horo/experiments/report/plane.hpp>

namespace horo {

/// Edges as geodesics, points in their colours, names that do not overlap, and a legend.
Markup plane_svg(Plane plane, const std::string& title);

}  // namespace horo
