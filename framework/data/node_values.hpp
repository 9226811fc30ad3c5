#pragma once

#include <horo/framework/core/log.hpp>
#include <horo/framework/data/files.hpp>
#include <horo/framework/graph/node_names.hpp>

namespace horo {

/// The rows of a `node, value` file: one value for each of `names`, empty for a node that it does not list.
/// Among more columns, the values are those under `heading`, which is in lower case.
std::vector<std::string> read_node_values(const Path& path, const std::string& heading,
                                          const NodeNames& names, const Log& log);

}  // namespace horo
