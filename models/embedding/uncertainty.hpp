#pragma once

#include <horo/framework/data/frame.hpp>
#include <horo/framework/distributions/mixture.hpp>
#include <horo/framework/graph/named_graph.hpp>
#include <horo/framework/metrics/metrics.hpp>
#include <horo/models/pairs/examples.hpp>
#include <horo/models/picture.hpp>

namespace horo {

/// A concentration for each node, which makes its point the centre of a law: its variational posterior. The
/// pair loss is taken on draws from those laws, and a KL term pulls each s to that of the prior. A node whose
/// pairs pin it down gains a high s; one that could lie anywhere nearby keeps the prior's.
class Uncertainty {
 public:
  static std::vector<Option> options();
  /// `points` are the centres, and `pairs` is the number of examples in an epoch.
  Uncertainty(const Options& options, Tensor points, Index pairs);

  const Tensor& parameter() const { return log_gains_; }
  /// The share of the negative ELBO that falls to examples begin ... end - 1.
  Tensor loss(const PairLoss& pair_loss, const Examples& examples, Index begin, Index end,
              Random& random) const;

  /// How s goes with the degree and, in a hierarchy, with the depth: as rank correlations, and as charts.
  Metrics scores(const Graph& graph) const;
  std::vector<Picture> charts(const Graph& graph) const;
  /// The radius about each point that holds this share of its law.
  std::vector<double> radii(double share) const;
  /// What uncertainty.tsv holds.
  Frame table(const Graph& graph) const;

 private:
  Tensor s_of(const Tensor& log_gains) const;

  Tensor points_;
  /// ln of how many times more concentrated than the prior each law is.
  Tensor log_gains_;
  double prior_deviation_;
  Index pairs_;
};

}  // namespace horo
