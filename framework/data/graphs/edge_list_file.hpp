#pragma once

#include <array>

#include <horo/framework/core/log.hpp>
#include <horo/framework/graph/edge_list.hpp>
#include <horo/framework/graph/node_names.hpp>
#include <horo/framework/io/text/records.hpp>

namespace horo {

/// The options that say how an edge list is read, `path` first.
std::vector<Option> edge_list_options(const std::string& path_help);

/// Reads data.path, in any format of graphs. New names are numbered after those in `known`.
EdgeList read_edge_list(const Options& data, const Log& log, NodeNames known = {});
/// Reads another file, as the other options of `data` say.
EdgeList read_edge_list(const Path& path, const Options& data, const Log& log, NodeNames known = {});

/// Whether the cell is a common heading for a column of nodes.
// NOLINTNEXTLINE(readability-redundant-declaration): an internal header declares it too
bool is_node_heading(std::string_view cell);

}  // namespace horo
