#pragma once

#include <horo/framework/formats/graph_file.hpp>
#include <horo/framework/formats/matrix_file.hpp>

// The formats of networks.

namespace horo {

GraphFile read_graphml(InputStream& in, const GraphRequest& request);
GraphFile read_gml(InputStream& in, const GraphRequest& request);
GraphFile read_konect(InputStream& in, const GraphRequest& request);

/// Whether a file starts with KONECT's line, such as "% sym unweighted".
bool is_konect(std::string_view start);

/// The graph in a matrix: an adjacency matrix, or a dense array of edges as E × 2 or 2 × E, with a third line
/// of weights or without. The shape decides, unless the request names adjacency_matrix, edges or edge_index.
GraphFile graph_of_matrix(MatrixFile matrix, const Path& path, const GraphRequest& request);

}  // namespace horo
