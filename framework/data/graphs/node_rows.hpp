#pragma once

#include <horo/framework/data/graphs/edge_list_file.hpp>
#include <horo/framework/data/tables/table_schema.hpp>

// Internal: matching the rows of a table to the nodes of an edge list.

namespace horo {

/// Numbers the nodes as their rows come. A row without an edge becomes a lone node.
void follow_rows(EdgeList& list, const Samples& nodes, const Log& log);

/// Taken for a feature, a column of numbered nodes would leave each row with the wrong node.
void refuse_nodes_among_features(const Samples& nodes, const TableSchema& schema, const EdgeList& edges);

}  // namespace horo
