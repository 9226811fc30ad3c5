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

MetricDirections classification_directions() {
  return {
      {"loss", Direction::minimise}, {"accuracy", Direction::maximise}, {"macro_f1", Direction::maximise}};
}

}  // namespace horo
