#pragma once

#include <horo/framework/config/options.hpp>
#include <horo/framework/graph/edge_list.hpp>

namespace horo {

std::vector<Option> generated_graph_options();

/// A tree, whose edges point to the parents and whose root is node 0, or a square grid.
EdgeList generate_graph(const Options& options);

}  // namespace horo
