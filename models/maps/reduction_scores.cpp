#include <set>

#include <fmt/format.h>

#include <horo/framework/core/random.hpp>
#include <horo/framework/metrics/neighbour_scores.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/models/maps/reduction_scores.hpp>
#include <horo/models/maps/row_reduction.hpp>

namespace horo {
namespace {

constexpr Index most_ranked_rows = 3000;
constexpr Index most_classified_rows = 10'000;
// With more distinct labels they are measurements or names, and scoring all pairs would take minutes.
constexpr std::size_t most_scored_classes = 128;

std::vector<Index> some_rows(Index count, Index most) { return Random(0, "scored rows").subset(count, most); }

LabelledPoints with_labels(const LabelledPoints& all) {
  std::vector<Index> rows = indices(std::ssize(all.labels));
  std::erase_if(rows, [&](Index row) { return all.labels[row] == no_label; });
  return rows.size() == all.labels.size() || rows.empty() ? all : all.at(rows);
}

}  // namespace

ItemScores reduction_scores(const FeatureMatrix& features, const LabelledPoints& embedded,
                            const LabelledPoints* known, const Log& log, Detail detail) {
  const Index count = embedded.points.rows();
  const std::vector<Index> sample = some_rows(count, rows_to_make_dense(features, most_ranked_rows));
  const Tensor rows = features.gather(sample);
  const Tensor points = gather_rows(embedded.points, sample);
  ItemScores scores = neighbourhood_scores(rows, points);
  Metrics& metrics = scores.metrics;
  if (const auto curvature = detail == Detail::all ? local_curvature(rows, points) : std::nullopt)
    metrics["local_curvature"] = *curvature;

  const LabelledPoints asked = with_labels(embedded);
  const std::size_t classes = std::set<std::string_view>(asked.labels.begin(), asked.labels.end()).size();
  if (classes > most_scored_classes)
    log.note(fmt::format(
        "there are {} distinct labels, more than {}, so they only colour the picture and are not scored",
        classes, most_scored_classes));
  if (classes < 2 || classes > most_scored_classes) return scores;
  const LabelledPoints some = asked.at(some_rows(asked.points.rows(), most_classified_rows));

  metrics["knn_accuracy"] = known != nullptr ? neighbour_accuracy(with_labels(*known), asked)
                                             : cross_validated(neighbour_accuracy, some);
  if (detail == Detail::neighbours) return scores;
  if (!asked.points.manifold()->has(Ability::fused_kernels)) {
    log.note("kmeans_accuracy and linear_accuracy are left out, since they need flat or hyperbolic space");
    return scores;
  }
  if (detail == Detail::all) metrics["kmeans_accuracy"] = kmeans_accuracy(some);
  scores.add_mean(
      "linear_accuracy",
      known != nullptr
          ? linear_hits(with_labels(known->at(some_rows(known->points.rows(), most_classified_rows))), asked)
          : cross_validated_linear_hits(some));
  return scores;
}

}  // namespace horo
