#pragma once

#include <horo/framework/core/log.hpp>
#include <horo/framework/data/features/feature_matrix.hpp>
#include <horo/framework/metrics/label_scores.hpp>
#include <horo/framework/metrics/metrics.hpp>

namespace horo {

/// `quick` leaves out k-means and the local curvature, and `neighbours` the linear machines too.
enum class Detail : std::uint8_t { neighbours, quick, all };

/// Scores an embedding against its input rows, and against the labels if there are any. The classifiers are
/// trained on `known`, or cross-validated if it is null. Scores of quadratic cost use a seeded sample.
ItemScores reduction_scores(const FeatureMatrix& features, const LabelledPoints& embedded,
                            const LabelledPoints* known, const Log& log, Detail detail);

}  // namespace horo
