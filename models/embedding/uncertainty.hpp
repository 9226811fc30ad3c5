#pragma once

#include <horo/framework/data/frame.hpp>
#include <horo/framework/distributions/mixture.hpp>
#include <horo/framework/graph/named_graph.hpp>
#include <horo/framework/metrics/metrics.hpp>
#include <horo/models/pairs/examples.hpp>
#include <horo/models/picture.hpp>

namespace horo {

/// Gives each node a concentration s, so that its point is the centre of a variational posterior. The pair
/// loss is evaluated on draws from the posteriors, and a KL term pulls each s towards the prior's. A node
/// whose pairs constrain its position gets a high s; a loosely constrained one keeps the prior's.
class Uncertainty {
 public:
  static std::vector<Option> options();
  /// `points` are the centres, and `pairs` is the number of examples in an epoch.
  Uncertainty(const Options& options, Tensor points, Index pairs);

  const Tensor& parameter() const { return log_gains_; }
  /// The part of the negative ELBO that belongs to examples begin ... end - 1.
  Tensor loss(const PairLoss& pair_loss, const Examples& examples, Index begin, Index end,
              Random& random) const;

  /// How s varies with the degree and, in a hierarchy, with the depth: as rank correlations, and as charts.
  Metrics scores(const Graph& graph) const;
  std::vector<Picture> charts(const Graph& graph) const;
  /// The radius about each point within which its distribution has this probability.
  std::vector<double> radii(double probability) const;
  /// The contents of uncertainty.tsv.
  Frame table(const Graph& graph) const;

 private:
  Tensor s_of(const Tensor& log_gains) const;

  Tensor points_;
  /// For each node, ln of the ratio of its concentration to the prior's.
  Tensor log_gains_;
  double prior_deviation_;
  Index pairs_;
};

}  // namespace horo
