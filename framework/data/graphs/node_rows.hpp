#pragma once

#include <horo/framework/data/graphs/edge_list_file.hpp>
#include <horo/framework/data/tables/table_schema.hpp>

// Internal: matching the rows of a table to the nodes of an edge list.

namespace horo {

/// Renumbers the nodes in the order of their rows. A row without an edge becomes an isolated node.
void renumber_nodes_by_rows(EdgeList& list, const Samples& nodes, const Log& log);

/// Throws if a feature column seems to hold the node ids: the rows would then be matched to the wrong nodes.
void refuse_nodes_among_features(const Samples& nodes, const TableSchema& schema, const EdgeList& edges);

}  // namespace horo
