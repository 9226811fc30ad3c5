#pragma once

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/data/graphs/graph_dataset.hpp>
#include <horo/framework/metrics/metrics.hpp>
#include <horo/framework/metrics/ranking.hpp>

namespace horo {

/// The probability sigmoid((r - distance) / t) that two nodes are linked.
struct FermiDirac {
  double r = 0;
  double t = 1;

  /// By maximum likelihood, with links and non-links weighted alike.
  static FermiDirac fit(std::span<const double> link_distances, std::span<const double> other_distances);
  double probability(double distance) const;
  /// The cross-entropy that `fit` minimises.
  double loss(std::span<const double> link_distances, std::span<const double> other_distances) const;
};

/// The score of "u is a kind of v" (Nickel and Kiela 2017): higher for close pairs with v nearer the origin.
double is_a_score(const PointSet& points, Node u, Node v);

/// Scores points on some links of a graph. The samples that it takes depend on the seed and the graph alone.
class LinkScorer {
 public:
  /// `related` holds `links` and every other pair that must not count as a negative. Both must outlive this
  /// object. Ranking computes about `most_distances` distances, so on a large graph it samples the anchors.
  LinkScorer(const Adjacency& links, const Adjacency& related, std::uint64_t seed, double most_distances);

  /// `mean_rank`, `map` and `auc`; none if there are no links.
  Metrics operator()(const PointSet& points) const;
  /// The same, with the items of `map` and `auc`.
  ItemScores scores(const PointSet& points) const;
  ItemScores scores(const PairScore& score) const;
  /// Only `mean_rank` and `map`, with the items of `rank_targets`.
  ItemScores ranks(const PairScore& score) const;
  /// Only `auc`, which is quick; none if there are no links.
  Metrics auc_alone(const PointSet& points) const;
  FermiDirac fit(const PointSet& points) const;
  double loss(const PointSet& points, const FermiDirac& decoder) const;

  /// Replaces the pairs that `auc` compares.
  void set_pairs(std::vector<Edge> links, std::vector<Edge> non_links);
  /// Ranks fewer anchors if need be, and keeps those pairs.
  void limit_anchors(double most_distances);

  const std::vector<Edge>& non_links() const { return non_links_; }
  const std::vector<Node>& anchors() const { return anchors_; }
  Index ranked_anchors() const { return std::ssize(anchors_); }
  bool samples_anchors() const { return samples_anchors_; }

 private:
  void sample_anchors(double most_distances, Random& random);
  ItemScores scores_by(const auto& nearness) const;

  const Adjacency& links_;
  const Adjacency& related_;
  std::vector<Node> anchors_;
  bool samples_anchors_ = false;
  std::vector<Edge> sampled_links_;
  std::vector<Edge> non_links_;
};

/// Budgets for `most_distances`: one for a quick score, and one that takes a few seconds.
inline constexpr double quick_distances = 1e7;
inline constexpr double final_distances = 1e10;

/// A scorer for final scores. It logs a note if it ranks only a sample of the nodes.
LinkScorer final_scorer(const Adjacency& links, const Adjacency& related, const DataContext& context);

/// The pairs that do not count as negatives of a dataset's held-out links.
struct HeldOutLinks {
  explicit HeldOutLinks(const GraphDataset& data)
      : known_in_validation(data.graph.pairs.with(data.validation).with(data.implied)),
        known_in_test(known_in_validation.with(data.test)) {}

  Adjacency known_in_validation;
  Adjacency known_in_test;
};

/// The unlinked pairs of the final `val_auc` and `test_auc`.
NonLinks held_out_non_links(const GraphDataset& data, std::uint64_t seed);

/// The `val_` and `test_` scores of the held-out links, and a Fermi–Dirac decoder fitted on validation.
Metrics held_out_scores(const PointSet& points, const GraphDataset& data, const DataContext& context);

/// A warning if the test links are told from other pairs no better than by chance.
std::vector<std::string> link_score_warnings(const Metrics& scores, const GraphDataset& data);

/// `distortion`; for a hierarchy, `radius_depth_spearman`; and with graded pairs, `is_a_spearman`.
Metrics shape_scores(const PointSet& points, const GraphDataset& data, std::uint64_t seed);

/// Of all the scores above.
MetricDirections link_score_directions();

}  // namespace horo
