#include <array>
#include <cmath>
#include <optional>
#include <ranges>

#include <fmt/format.h>

#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/metrics/classification.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/framework/ops/sparse.hpp>
#include <horo/models/baselines/class_baselines.hpp>
#include <horo/models/baselines/logistic_regression.hpp>
#include <horo/models/common/batches.hpp>

namespace horo {
namespace {

constexpr Index most_dense_elements = 12'000'000;

std::vector<Index> sampled_rows(const ClassRows& rows, Index most) {
  return Random(0, "baselines").subset(rows.features.rows(), most);
}

std::string sample_text(const char* verb, const ClassRows& some, const ClassRows& all) {
  return some.labels.size() == all.labels.size()
             ? ""
             : fmt::format(", {} a sample of {}", verb, counted(std::ssize(some.labels), "row"));
}

// Each class counts once more, so that none is impossible.
Tensor class_frequencies(const ClassTask& task) {
  std::vector<double> counts(task.classes, 1);
  for (const Index label : task.train.labels) ++counts[label];
  return Tensor({task.classes}, counts) / static_cast<double>(std::ssize(task.train.labels) + task.classes);
}

// For each query, the labels of its `count` nearest known rows, nearest first. Wide rows need the matrix
// product.
std::vector<std::vector<Index>> nearest_labels(const Tensor& known, const Tensor& centre,
                                               std::span<const Index> labels, const FeatureMatrix& queries,
                                               Index count) {
  constexpr std::size_t queries_at_once = 96;
  const Tensor offsets = -0.5 * dot(known, known);
  std::vector<std::vector<Index>> nearest;
  const auto visit = [&](const Tensor& batch) {
    const Tensor closeness = linear(cast(batch - centre, DType::float32), known, offsets);
    const Index first = std::ssize(nearest);
    nearest.resize(first + batch.rows());
    parallel_for(batch.rows(), 8, [&](Index begin, Index end) {
      for (Index query = begin; query < end; ++query) {
        const float* row = closeness.data<float>() + query * known.rows();
        std::vector<const float*> best(std::min(count, known.rows()));
        std::ranges::partial_sort_copy(std::views::iota(row, row + known.rows()), best,
                                       [](const float* a, const float* b) { return *a > *b; });
        for (const float* found : best) nearest[first + query].push_back(labels[found - row]);
      }
    });
  };
  for_each_batch(queries, indices(queries.rows()), visit, queries_at_once);
  return nearest;
}

Tensor votes_of_nearest(const std::vector<std::vector<Index>>& nearest, std::size_t voters, Index classes) {
  Tensor votes = Tensor::zeros({std::ssize(nearest), classes}, DType::float64);
  for (std::size_t row = 0; row < nearest.size(); ++row) {
    for (const Index label : nearest[row] | std::views::take(voters))
      ++votes.data<double>()[row * classes + label];
  }
  return votes;
}

}  // namespace

ItemScores scores_of_votes(const Tensor& votes, std::span<const Index> labels) {
  ItemScores scores = classification_scores(votes, labels);
  scores.metrics.erase("loss");
  return scores;
}

Baseline majority_baseline(const ClassTask& task) {
  const Tensor logits =
      broadcast_to(log(class_frequencies(task)), {std::ssize(task.scored.labels), task.classes});
  return {"majority", "the largest class",
          prefixed(task.prefix, classification_scores(logits, task.scored.labels))};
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
  const ClassRows train = task.train.at(sampled_rows(task.train, most_rows));
  const ClassRows validation = task.validation.at(sampled_rows(task.validation, most_rows));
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
          fmt::format("logistic regression, C = {}{}", best_c, sample_text("fitted on", train, task.train)),
          prefixed(task.prefix, classification_scores(logits_of(*best, task.scored), task.scored.labels)),
          train.labels.size() < task.train.labels.size()};
}

Baseline neighbours_baseline(const ClassTask& task) {
  // In multiplications. Choosing the nearest costs as much as 40 features.
  constexpr Index work = 12'000'000'000;
  constexpr Index fewest_queries = 1000;
  constexpr std::array<std::size_t, 4> choices{10, 30, 3, 1};
  const Index width = task.train.features.width();
  const Index most_pairs = work / (width + 40);
  const ClassRows train = task.train.at(sampled_rows(
      task.train, std::max<Index>(std::min(most_pairs / fewest_queries, most_dense_elements / width), 100)));
  const Index most_queries = std::max(most_pairs / std::ssize(train.labels), fewest_queries);
  const ClassRows validation = task.validation.at(sampled_rows(task.validation, most_queries / 2));
  const std::vector<Index> rows = sampled_rows(task.scored, most_queries);
  const ClassRows scored = task.scored.at(rows);

  // Far from the origin, the products would cancel in float32.
  const Tensor centre = mean(train.features.gather(sampled_rows(train, 100)), 0);
  const Tensor known = Tensor::empty({train.features.rows(), width}, DType::float32);
  for (Index row = 0; row < known.rows(); ++row)
    scatter_rows(known, {&row, 1}, cast(train.features.gather({&row, 1}) - centre, DType::float32));
  const auto of_validation =
      nearest_labels(known, centre, train.labels, validation.features, std::ranges::max(choices));
  const std::size_t voters =
      validation.labels.empty() ? choices.front() : std::ranges::max(choices, {}, [&](std::size_t count) {
        return classification_metrics(votes_of_nearest(of_validation, count, task.classes), validation.labels)
            .at("accuracy");
      });
  const auto nearest =
      nearest_labels(known, centre, train.labels, scored.features, static_cast<Index>(voters));
  ItemScores scores = scores_of_votes(votes_of_nearest(nearest, voters, task.classes), scored.labels);
  std::vector<double> hits(task.scored.labels.size(), NAN);
  for (std::size_t i = 0; i < rows.size(); ++i) hits[rows[i]] = scores.items["accuracy"][i];
  scores.items["accuracy"] = std::move(hits);
  return {"nearest_neighbours",
          fmt::format("k = {}{}{}", voters, sample_text("among", train, task.train),
                      sample_text("scored on", scored, task.scored)),
          prefixed(task.prefix, scores), train.labels.size() < task.train.labels.size()};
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
          prefixed(task.prefix, scores_of_votes(decided, task.scored.labels))};
}

}  // namespace horo
