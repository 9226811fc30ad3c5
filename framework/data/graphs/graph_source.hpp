#pragma once

#include <horo/framework/data/graphs/edge_list_file.hpp>
#include <horo/framework/data/graphs/graph_dataset.hpp>
#include <horo/framework/data/graphs/text_input.hpp>
#include <horo/framework/graph/link_split.hpp>

// Internal: the steps that the sources of graphs share.

namespace horo {

/// Makes the graph and its digest, and says what is in it.
void build_graph(GraphDataset& dataset, EdgeList list, const GraphKind& kind, const Log& log);

/// One weight for each of the graph's pairs, or none if all are alike. Repeats of a line add up. The two
/// directions of an undirected edge are one edge, so the larger counts. Pairs that a closure adds get the
/// mean weight.
std::vector<double> weights_of_pairs(const Graph& graph, const std::vector<Edge>& edges,
                                     const std::vector<double>& weights);

/// The shares of the links for validation and for the test, from the options `validation` and `holdout`.
struct HeldOutFractions {
  double validation;
  double test;

  static HeldOutFractions from(const Options& data, double test, double usual_validation);
};

/// Splits `links`, none of which is held out if it is in `kept`. If too few are free, it warns that `reason`.
LinkSplit split_fractions(std::vector<Edge> links, const Adjacency& kept, HeldOutFractions shares,
                          Random& random, const std::string& reason, const Log& log);

/// Leaves the graph with the training links alone.
void adopt_split(GraphDataset& dataset, LinkSplit split, const Log& log);

/// The links of a test file, and the pairs that it marks as not linked.
struct MarkedPairs {
  std::vector<Edge> links;
  std::vector<Edge> non_links;
};

/// Reads `node, node` or `node, node, 1 or 0` rows. Where nodes are named type:id, bare ids are those of the
/// types `bare_types`, or else of the two that name the file. A pair marked 0 must not be one of `graph`'s.
MarkedPairs read_marked_pairs(TextInput input, const Graph& graph, const Log& log,
                              const std::string& bare_types = "");

/// Reads such a file, takes its links out of `links` and returns them, and gives the dataset its non-links.
std::vector<Edge> take_test_links(GraphDataset& dataset, std::vector<Edge>& links, const Path& path,
                                  const Log& log, const std::string& bare_types = "");

/// The two types in "paper-author", or in the name of a file such as paper_author.txt.
std::optional<std::array<std::string, 2>> two_types(const std::string& text);
std::string types_in_name(const Path& file);

void register_graph_sources(Registry& registry);
void register_attributed_graph(Registry& registry);
void register_typed_network(Registry& registry);

}  // namespace horo
