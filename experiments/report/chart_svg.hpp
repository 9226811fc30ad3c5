#pragma once

#include <horo/experiments/report/markup.hpp>
#include <horo/models/picture.hpp>

namespace horo {

/// Lines with their bands. An axis whose values are positive and span a wide range is logarithmic.
Markup chart_svg(const Chart& chart, const std::string& title);

}  // namespace horo
