#pragma once

#include <horo/framework/data/graphs/graph_dataset.hpp>
#include <horo/framework/data/tables/table_dataset.hpp>

namespace horo {

/// A graph whose nodes may have features and labels. A model that trains on labels holds out labelled nodes;
/// any other model holds out links. An unlabelled node has the label "".
struct AttributedGraph : GraphDataset {
  /// [nodes, features], scaled. It has no columns if there is no file of features.
  Tensor features;
  TableEncoding encoding;
  Split labelled;
};

/// What a run is scored on in another graph: nothing, all of its labelled nodes, or links that are held out.
enum class GraphTest : std::uint8_t { none, labels, links };

/// Another graph, with its features read and scaled by a run's `encoding`.
AttributedGraph read_other_graph(const Options& data, const TableEncoding& encoding, GraphTest test,
                                 const DataContext& context);

}  // namespace horo
