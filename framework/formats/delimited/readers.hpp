#pragma once

#include <set>

#include <horo/framework/formats/graph_file.hpp>

// Graphs in plain text, which has no signature. Each reader takes the whole text.

namespace horo {

/// The columns of a table with an edge in each row. The reader chooses those that are not set.
struct EdgeColumns {
  std::optional<bool> has_header = std::nullopt;
  std::optional<Index> from = std::nullopt;
  std::optional<Index> to = std::nullopt;
  /// Of the node in `from`.
  std::optional<Index> display_name = std::nullopt;
  std::optional<Index> relation = std::nullopt;
  /// Cells of `to` that mean that there is no parent.
  std::set<std::string> root_marks = {};
  /// Whether the other columns describe the node in `from`, so that a count among them is no weight.
  bool has_row_for_each_node = false;
};

GraphFile read_edge_rows(const Path& path, std::string text, const GraphRequest& request,
                         const EdgeColumns& columns = {});
/// The two columns that it takes for the ends.
std::pair<Index, Index> ends_of_edge_rows(const Path& path, std::string text, const GraphRequest& request);
/// A database's table of ids, names and parents.
GraphFile read_parent_table(const Path& path, std::string text, const GraphRequest& request);
GraphFile read_triples(const Path& path, std::string text, const GraphRequest& request);
/// A table with one column for each level.
GraphFile read_levels(const Path& path, std::string text, const GraphRequest& request);
/// Lines such as A > B > C.
GraphFile read_paths(const Path& path, std::string text, const GraphRequest& request);
/// Lines of a node and its neighbours.
GraphFile read_adjacency_list(const Path& path, std::string text, const GraphRequest& request);

/// The data.format of a graph in plain text, by the rules of docs/formats.md. Throws if two are plausible.
std::string choose_layout(const Path& path, const std::string& text, const GraphRequest& request,
                          const Log& log = {});

/// Whether text that has this layout is more likely a graph than a table of features.
bool is_likely_graph(const std::string& layout, const Path& path, const std::string& text,
                     const TextFormat& format);

}  // namespace horo
