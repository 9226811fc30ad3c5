#pragma once

#include <horo/framework/core/log.hpp>
#include <horo/framework/metrics/label_scores.hpp>
#include <horo/framework/metrics/metrics.hpp>

namespace horo {

/// The scores of rows and their embedded points; those of classes too, if there are labels. The classifiers
/// learn from `known`, or by cross-validation without it. Scores whose cost is quadratic are of a seeded
/// sample.
Metrics reduction_scores(const std::function<Tensor(std::span<const Index>)>& rows_at,
                         const LabelledPoints& embedded, const LabelledPoints* known, const Log& log);

}  // namespace horo
