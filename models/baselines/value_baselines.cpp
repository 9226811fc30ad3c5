#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include <horo/framework/ops/ops.hpp>
#include <horo/models/baselines/nearest_rows.hpp>
#include <horo/models/baselines/value_baselines.hpp>
#include <horo/models/common/batches.hpp>

namespace horo {
namespace {

// Targets in small units count as much as those in large ones.
double relative_error(const Tensor& predictions, const Tensor& values, const Tensor& variances) {
  return mean(square(predictions - values) / where(variances > 0, variances, 1)).item();
}

// scikit-learn's objective, on features of mean variance 1. With more features than rows it solves the dual.
Baseline ridge_baseline(const ValueTask& task) {
  constexpr Index work = 4'000'000'000;
  constexpr Index widest_system = 1000;
  const Index width = task.train.features.width();
  const Index most_rows = width > widest_system ? widest_system : work / (width * width);
  const std::vector<Index> rows = sampled_rows(
      task.train.features, std::max<Index>(std::min(most_rows, most_dense_elements / 2 / width), 100));
  Tensor x = cast(task.train.features.gather(rows), DType::float64);
  const Tensor centre = mean(x, 0);
  x = x - centre;
  const double variance = mean(dot(x, x)).item() / static_cast<double>(width);
  const Tensor y = gather_rows(task.train.values, rows);
  const Tensor offset = mean(y, 0);
  const Tensor columns = transpose(x);
  const bool is_dual = width > x.rows();
  const Tensor products = is_dual ? matmul(x, columns) : matmul(columns, x);
  const auto weights_at = [&](double alpha) {
    const Tensor system =
        products + alpha * (variance > 0 ? variance : 1) * Tensor::identity(products.rows(), DType::float64);
    return is_dual ? matmul(columns, solve(system, y - offset)) : solve(system, matmul(columns, y - offset));
  };
  const auto predict = [&](const Tensor& weights, const FeatureMatrix& features) {
    return in_batches(features, [&](const Tensor& some) {
      return matmul(cast(some, DType::float64) - centre, weights) + offset;
    });
  };

  const std::vector<Index> validated = sampled_rows(task.validation.features, most_rows);
  double best_alpha = 1;
  double least_error = INFINITY;
  for (const double alpha : {0.01, 0.1, 1.0, 10.0, 100.0, 1000.0, 10000.0}) {
    if (validated.empty()) break;
    const double error =
        relative_error(predict(weights_at(alpha), task.validation.features.subset(validated)),
                       gather_rows(task.validation.values, validated), var(y, {0}));
    if (error < least_error) std::tie(best_alpha, least_error) = std::pair(alpha, error);
  }
  return {"linear",
          fmt::format("ridge regression, alpha = {}{}", best_alpha,
                      sample_text("fitted on", x.rows(), task.train.features)),
          task.score(predict(weights_at(best_alpha), task.scored.features), task.scored.values),
          x.rows() < task.train.features.rows()};
}

Baseline neighbours_baseline(const ValueTask& task) {
  const NearestRows nearest(task.train.features, task.validation.features, task.scored.features);
  const auto means_of = [&](const NearestRows::Found& found, std::size_t count) {
    std::vector<Tensor> means;
    for (const std::vector<Index>& rows : found)
      means.push_back(
          mean(gather_rows(task.train.values, std::span(rows).first(std::min(count, rows.size()))), 0));
    return stack(means);
  };
  const std::size_t count = nearest.best_count([&](std::size_t each) {
    return -relative_error(means_of(nearest.of_validation(), each),
                           gather_rows(task.validation.values, nearest.validated_rows()),
                           var(task.train.values, {0}));
  });
  return nearest.baseline(count, task.score(means_of(nearest.of_scored(), count),
                                            gather_rows(task.scored.values, nearest.scored_rows())));
}

}  // namespace

std::vector<Baseline> value_baselines(const ValueTask& task) {
  const Tensor means = broadcast_to(mean(task.train.values, 0), task.scored.values.shape());
  const Baseline constant{"mean", "the mean of the training rows", task.score(means, task.scored.values)};
  if (task.train.features.width() == 0) return {constant};
  return {constant, ridge_baseline(task), neighbours_baseline(task)};
}

}  // namespace horo
