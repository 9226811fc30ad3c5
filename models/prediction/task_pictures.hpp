#pragma once

#include <horo/framework/metrics/probability_scores.hpp>
#include <horo/models/picture.hpp>

// The report's pictures of held-out predictions. `rows` is "test" or "validation".

namespace horo {

/// For many classes, the commonest mistakes instead.
Picture confusion_picture(const std::vector<std::string>& classes, std::span<const Index> predictions,
                          std::span<const Index> labels, std::string_view rows);
/// A curve for each of `ranked`, or for the first few. Nothing if none is defined.
std::optional<Picture> roc_picture(const std::vector<std::string>& classes, std::span<const Index> ranked,
                                   const std::function<BinaryRanking(Index label)>& ranking,
                                   std::string_view rows);
/// `event` is what the probabilities are of.
Picture calibration_picture(const Reliability& reliability, const std::string& event, std::string_view rows);
Picture predicted_against_true(std::string name, const std::string& target,
                               const std::vector<double>& predictions, const std::vector<double>& truth,
                               std::string_view rows);

}  // namespace horo
