#pragma once

#include <horo/framework/data/graphs/attributed_graph.hpp>
#include <horo/framework/graph/edge_list.hpp>

// Internal: the table of features of a graph's nodes.

namespace horo {

/// The options `features`, whose default is `fallback`, and `feature_format`.
std::vector<Option> feature_file_options(const std::string& fallback);
FileFormat format_of_features(const Options& data);

/// Reads data.features, unscaled, and sets the roles of its columns in `schema`.
Samples read_training_features(const Options& data, const EdgeList& edges, TableSchema& schema,
                               const Log& log);

/// What data.scale means for these features.
Scaler::Method scaling_of_features(const Options& data, const Tensor& features, const TableSchema& schema);
/// Fits the dataset's scaler on all of its nodes, and scales them.
void scale_features(AttributedGraph& dataset, Scaler::Method method, const Options& data, DType dtype);

}  // namespace horo
