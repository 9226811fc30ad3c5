#include <cmath>

#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/metrics/regression.hpp>

namespace horo {

ItemScores regression_scores(std::span<const double> predictions, std::span<const double> targets) {
  const auto count = static_cast<double>(targets.size());
  const double mean = mean_of(targets);
  std::vector<double> squares;
  double absolute = 0;
  double variance = 0;
  for (std::size_t row = 0; row < targets.size(); ++row) {
    const double error = predictions[row] - targets[row];
    squares.push_back(error * error);
    absolute += std::abs(error) / count;
    variance += (targets[row] - mean) * (targets[row] - mean) / count;
  }
  if (!std::isfinite(absolute)) throw NumericalError("the predictions for some rows are not finite");
  ItemScores scores{{{"rmse", std::sqrt(mean_of(squares))}, {"mae", absolute}}};
  if (std::ranges::min(targets) == std::ranges::max(targets)) return scores;
  for (double& square : squares) square = 1 - square / variance;
  scores.add_mean("r2", std::move(squares));
  return scores;
}

}  // namespace horo
