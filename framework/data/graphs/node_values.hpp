#pragma once

#include <horo/framework/core/log.hpp>
#include <horo/framework/data/graphs/text_input.hpp>
#include <horo/framework/graph/node_names.hpp>
#include <horo/framework/io/text/records.hpp>

namespace horo {

/// Whether a column is a saved row index, beside at least two other columns.
bool is_row_index(const RecordReader& reader, Index column);

/// The name that a cell of another file stands for. It may be a display name, and 7.0 is the node 7 unless
/// there is a node 7.0.
std::string node_name_in(const std::string& cell, const NodeNames& names);

/// Reads a `node, value` file: one value for each of `names`, empty for a node that it does not list. If it
/// has more columns, the values are those under `heading`, which is given in lower case.
std::vector<std::string> read_node_values(TextInput input, const std::string& heading, const NodeNames& names,
                                          const Log& log);

}  // namespace horo
