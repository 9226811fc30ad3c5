#pragma once

#include <horo/framework/data/graphs/edge_list_file.hpp>
#include <horo/framework/data/graphs/graph_dataset.hpp>
#include <horo/framework/data/graphs/text_input.hpp>
#include <horo/framework/graph/link_split.hpp>

// Internal: the steps that the sources of graphs share.

namespace horo {

/// The edges at data.path, with data.display_names and under data.root where the source has those.
EdgeList read_edge_file(const Options& data, const Log& log);
/// The options that it reads for a hierarchy.
std::vector<Option> hierarchy_file_options();

/// Builds the graph and its digest, and logs a summary.
void build_graph(GraphDataset& dataset, EdgeList list, const GraphKind& kind, const Log& log);

/// One weight for each of the graph's pairs, or none if all are equal. Repeated lines add up. An undirected
/// edge given in both directions takes the larger weight. Pairs that a closure adds get the mean.
std::vector<double> weights_of_pairs(const Graph& graph, const std::vector<Edge>& edges,
                                     const std::vector<double>& weights);

/// The fractions of the links for validation and testing, from the options `validation` and `holdout`.
struct HeldOutFractions {
  double validation;
  double test;

  static HeldOutFractions from(const Options& data, double test, double default_validation);
};

/// Splits `links`, holding out none that is in `kept`. If too few are free, it warns, giving `reason`.
LinkSplit split_fractions(std::vector<Edge> links, const Adjacency& kept, HeldOutFractions fractions,
                          Random& random, const std::string& reason, const Log& log);

/// Stores the held-out links in the dataset, and leaves only the training links in its graph.
void adopt_split(GraphDataset& dataset, LinkSplit split, const Log& log);

/// The links of a test file, and the pairs that it marks as not linked.
struct MarkedPairs {
  std::vector<Edge> links;
  std::vector<Edge> non_links;
};

/// Reads `node, node` or `node, node, 1 or 0` rows. Where nodes are named type:id, ids without a type take
/// theirs from `bare_types`, or else from the file's name. A pair marked 0 must not be an edge of `graph`.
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
void register_attributed_hierarchy(Registry& registry);
void register_typed_network(Registry& registry);

}  // namespace horo
