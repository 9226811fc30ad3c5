#pragma once

#include <horo/framework/data/graph_dataset.hpp>
#include <horo/framework/graph/link_split.hpp>

// Internal: the steps that the sources of graphs share.

namespace horo {

/// Makes the graph and its digest, and says what is in it.
void build_graph(GraphDataset& dataset, EdgeList list, const GraphKind& kind, const Log& log);

/// The shares of the links for validation and for the test, from the options `validation` and `holdout`.
struct HeldOutShares {
  double validation;
  double test;

  static HeldOutShares from(const Options& data, double test, double usual_validation);
};

/// Splits `links`, none of which is held out if it is in `kept`. If too few are free, it warns that `reason`.
LinkSplit split_shares(std::vector<Edge> links, const Adjacency& kept, HeldOutShares shares, Random& random,
                       const std::string& reason, const Log& log);

/// Leaves the graph with the training links alone.
void adopt_split(GraphDataset& dataset, LinkSplit split, const Log& log);

/// The rows of a `node, node` or `node, node, 1 or 0` file: the links, and the pairs that are not linked.
struct MarkedPairs {
  std::vector<Edge> links;
  std::vector<Edge> non_links;
};
MarkedPairs read_marked_pairs(const Path& path, const NodeNames& names, const Log& log);

void register_graph_sources(Registry& registry);
void register_typed_network(Registry& registry);

}  // namespace horo
