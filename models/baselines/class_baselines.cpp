#include <cmath>
#include <optional>
#include <ranges>

#include <fmt/format.h>

#include <horo/framework/core/text.hpp>
#include <horo/framework/metrics/classification.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/framework/ops/sparse.hpp>
#include <horo/models/baselines/class_baselines.hpp>
#include <horo/models/baselines/logistic_regression.hpp>
#include <horo/models/baselines/nearest_rows.hpp>
#include <horo/models/common/batches.hpp>

namespace horo {
namespace {

// Each class counts once more, so that none is impossible.
Tensor class_frequencies(const ClassTask& task) {
  std::vector<double> counts(task.classes, 1);
  for (const Index label : task.train.labels) ++counts[label];
  return Tensor({task.classes}, counts) / static_cast<double>(std::ssize(task.train.labels) + task.classes);
}

Tensor votes_of_nearest(const NearestRows::Found& nearest, const std::vector<Index>& labels,
                        std::size_t voters, Index classes) {
  Tensor votes = Tensor::zeros({std::ssize(nearest), classes}, DType::float64);
  for (std::size_t row = 0; row < nearest.size(); ++row) {
    for (const Index other : nearest[row] | std::views::take(voters))
      ++votes.data<double>()[row * classes + labels[other]];
  }
  return votes;
}

}  // namespace

ItemScores ClassTask::score_votes(const Tensor& votes, std::span<const Index> labels) const {
  ItemScores scores = score(votes, labels);
  scores.metrics.erase("calibration_error");
  scores.metrics.erase("loss");
  return scores;
}

Baseline majority_baseline(const ClassTask& task) {
  const Tensor logits =
      broadcast_to(log(class_frequencies(task)), {std::ssize(task.scored.labels), task.classes});
  return {"majority", "the largest class", prefixed(task.prefix, task.score(logits, task.scored.labels))};
}

Baseline linear_baseline(const ClassTask& task) {
  // In multiplications. The softmax costs as much as 20 features, and a product has at least 8 lanes.
  constexpr Index work_of_step = 150'000'000;
  constexpr Index work_of_fit = 2'000'000'000;
  constexpr Index fewest_rows_of_class = 20;
  // An entry of a sparse matrix takes about as much time and memory as six of a dense one.
  const UsualValues usual(task.train.features);
  const Index width = usual.is_sparse() ? 6 * (usual.others_in_row + 1) : task.train.features.width();
  const Index work_of_row = (width + 20) * std::max<Index>(task.classes, 8);
  const Index most_rows =
      std::max<Index>(std::min(std::max(work_of_step / work_of_row, fewest_rows_of_class * task.classes),
                               most_dense_elements / width),
                      100);
  const ClassRows train = task.train.at(sampled_rows(task.train.features, most_rows));
  const ClassRows validation = task.validation.at(sampled_rows(task.validation.features, most_rows));
  const Index work_of_weights = 300 * task.classes * task.train.features.width();
  const Index steps =
      std::clamp<Index>(work_of_fit / (work_of_row * std::ssize(train.labels) + work_of_weights), 25, 400);

  LogisticFit model(train.features, usual, train.labels, task.classes);
  const auto logits_of = [](const LogisticFit& fit, const ClassRows& rows) {
    return in_batches(rows.features, [&](const Tensor& some) { return fit.logits(some); });
  };
  std::optional<LogisticFit> best;
  double best_c = 0;
  double least_loss = INFINITY;
  for (const double c :
       validation.labels.empty() ? std::vector{1.0} : std::vector{0.001, 0.01, 0.1, 1.0, 10.0, 100.0}) {
    model.fit(c, steps);
    const double loss =
        validation.labels.empty() ? 0 : cross_entropy(logits_of(model, validation), validation.labels).item();
    if (best && !(loss < least_loss)) break;
    std::tie(best, best_c, least_loss) = std::tuple(model, c, loss);
  }
  return {"linear",
          fmt::format("logistic regression, C = {}{}", best_c,
                      sample_text("fitted on", train.features.rows(), task.train.features)),
          prefixed(task.prefix, task.score(logits_of(*best, task.scored), task.scored.labels)),
          train.labels.size() < task.train.labels.size()};
}

Baseline neighbours_baseline(const ClassTask& task) {
  const NearestRows nearest(task.train.features, task.validation.features, task.scored.features);
  const std::size_t voters = nearest.best_count([&](std::size_t count) {
    return classification_metrics(
               votes_of_nearest(nearest.of_validation(), task.train.labels, count, task.classes),
               picked(task.validation.labels, nearest.validated_rows()))
        .at("accuracy");
  });
  // The logarithm makes the softmax of the votes their share.
  const Tensor votes =
      log(votes_of_nearest(nearest.of_scored(), task.train.labels, voters, task.classes) + 1e-9);
  return nearest.baseline(
      voters,
      prefixed(task.prefix, task.score_votes(votes, picked(task.scored.labels, nearest.scored_rows()))));
}

Baseline propagation_baseline(const ClassTask& task, const Adjacency& graph, std::span<const Index> train,
                              std::span<const Index> scored) {
  constexpr int rounds = 30;
  std::vector<SparseMatrix::Entry> entries;
  for (const auto& [from, to] : graph.edges())
    entries.push_back({from, to, 1 / static_cast<double>(graph.degree(from))});
  const SparseMatrix mean_of_neighbours(graph.nodes(), graph.nodes(), entries);
  const Tensor known = Tensor::zeros({std::ssize(train), task.classes}, DType::float64);
  for (Index i = 0; i < known.rows(); ++i) known.set(i * task.classes + task.train.labels[i], 1);
  Tensor votes = Tensor::zeros({graph.nodes(), task.classes}, DType::float64);
  for (int round = 1; round < rounds; ++round) {
    scatter_rows(votes, train, known);
    votes = matmul(mean_of_neighbours, votes);
  }
  // A node that no label reaches takes the largest class.
  const Tensor decided = gather_rows(votes, scored) + 1e-300 * class_frequencies(task);
  return {"label_propagation", fmt::format("the harmonic function, after {} rounds", rounds),
          prefixed(task.prefix, task.score_votes(decided, task.scored.labels))};
}

}  // namespace horo
