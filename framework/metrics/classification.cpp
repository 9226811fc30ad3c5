#include <algorithm>
#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/metrics/classification.hpp>
#include <horo/framework/ops/losses.hpp>
#include <horo/framework/ops/reduction.hpp>

namespace horo {

Metrics classification_metrics(const Tensor& logits, std::span<const Index> labels) {
  if (!std::isfinite(largest_magnitude(logits)))
    throw NumericalError("the class scores of some rows are not finite");
  const double loss = cross_entropy(logits.detach(), labels).item();
  const std::vector<Index> predictions = argmax(logits);
  std::vector<double> hits(logits.width());
  std::vector<double> mentions(logits.width());
  for (std::size_t row = 0; row < labels.size(); ++row) {
    ++mentions[labels[row]];
    ++mentions[predictions[row]];
    if (predictions[row] == labels[row]) ++hits[labels[row]];
  }
  double f1_sum = 0;
  double classes = 0;
  for (std::size_t k = 0; k < hits.size(); ++k) {
    if (mentions[k] == 0) continue;
    f1_sum += 2 * hits[k] / mentions[k];
    ++classes;
  }
  return {{"accuracy", std::accumulate(hits.begin(), hits.end(), 0.0) / static_cast<double>(labels.size())},
          {"macro_f1", f1_sum / classes},
          {"loss", loss}};
}

ItemScores classification_scores(const Tensor& logits, std::span<const Index> labels) {
  std::vector<double> hits(labels.size());
  std::ranges::transform(argmax(logits), labels, hits.begin(), std::equal_to());
  return {classification_metrics(logits, labels), {{"accuracy", std::move(hits)}}};
}

MetricDirections classification_directions() {
  return {
      {"loss", Direction::minimise}, {"accuracy", Direction::maximise}, {"macro_f1", Direction::maximise}};
}

std::vector<std::string> accuracy_warnings(const Metrics& scores, std::span<const Index> labels) {
  if (labels.empty() || !scores.contains("test_accuracy")) return {};
  std::vector<double> sizes(std::ranges::max(labels) + 1);
  for (const Index label : labels) ++sizes[label];
  const auto count = static_cast<double>(labels.size());
  const double majority = std::ranges::max(sizes) / count;
  const double accuracy = scores.at("test_accuracy");
  // Two standard errors. A perfect score on several classes is no guess, however few the rows.
  if (accuracy > majority + 2 * std::sqrt(majority * (1 - majority) / count) ||
      (accuracy == 1 && majority < 1))
    return {};
  return {
      fmt::format("test_accuracy is {:.3f}, not clearly above the {:.3f} of always naming the largest class",
                  accuracy, majority)};
}

}  // namespace horo
