#pragma once

#include <horo/experiments/compare/comparison.hpp>
#include <horo/experiments/report/page.hpp>

namespace horo {

/// The verdict and its table, then charts of the scores, the curves, and the embeddings side by side.
Page comparison_page(const Comparison& comparison);

}  // namespace horo
