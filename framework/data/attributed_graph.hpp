#pragma once

#include <horo/framework/data/graph_dataset.hpp>
#include <horo/framework/data/table_dataset.hpp>

namespace horo {

/// A graph whose nodes may have features and labels. For a model that trains on labels, some labelled nodes
/// are held out, and for any other some links. A node without a label has an empty one.
struct AttributedGraph : GraphDataset {
  /// [nodes, features], scaled. It has no columns if there is no file of features.
  Tensor features;
  TableEncoding encoding;
  Split labelled;
};

/// Another graph, whole, with its features read and scaled by `encoding`; null if the run had no features.
AttributedGraph read_other_graph(const Options& data, const TableEncoding* encoding,
                                 const DataContext& context);

}  // namespace horo
