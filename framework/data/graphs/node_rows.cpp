#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/node_rows.hpp>
#include <horo/framework/data/graphs/node_values.hpp>

namespace horo {
namespace {

// Rows without names belong to the nodes 0, 1, 2 and so on, or to 1, 2, 3.
std::vector<std::string> numbers_of_rows(const EdgeList& edges, const Samples& nodes) {
  const Index rows = nodes.features.rows();
  const auto has = [&](Index number) { return edges.names.find(std::to_string(number)) != no_node; };
  const Index first = !has(0) && has(rows) ? 1 : 0;
  std::vector<std::string> names(rows);
  for (Index row = 0; row < rows; ++row) names[row] = std::to_string(first + row);
  const NodeNames known(names);
  for (const std::string& name : edges.names.all()) {
    if (known.find(name) != no_node) continue;
    throw InputError(
        "{}: received the node {}, expected a number from {} to {}, since the {} of {} have no names; "
        "data.names gives the column that holds them",
        edges.source, excerpt(name), first, first + rows - 1, counted(rows, "row"), nodes.path.string());
  }
  if (!has(0) && !has(rows)) {
    throw InputError(
        "{}: no edge has the node 0 or {}, so the rows of {} may count from 0 or from 1; give them a column "
        "of names, and set data.names",
        edges.source, rows, nodes.path.string());
  }
  return names;
}

}  // namespace

void renumber_nodes_by_rows(EdgeList& list, const Samples& nodes, const Log& log) {
  NodeNames names;
  for (const std::string& cell : nodes.names.empty() ? numbers_of_rows(list, nodes) : nodes.names) {
    const std::string name = node_name_in(cell, list.names);
    if (names.find(name) != no_node)
      throw InputError("{}: received two rows for the node {}, expected one", nodes.path.string(),
                       excerpt(name));
    names.add(name);
  }
  if (nodes.names.empty())
    log.note(fmt::format("{} has no column of names, so its rows are the nodes {} to {} in order",
                         nodes.path.filename().string(), names[0], names.all().back()));
  std::vector<Node> renumbered;
  for (const std::string& name : list.names.all()) {
    renumbered.push_back(names.find(name));
    if (renumbered.back() != no_node) continue;
    throw InputError(
        "{} has no row for the node {} of {}, expected one for each node; its rows are named like {}.{}",
        nodes.path.string(), excerpt(name), list.source, excerpt(names[0]), suggestion(name, names.all()));
  }
  for (Edge& edge : list.edges) edge = {renumbered[edge.from], renumbered[edge.to]};
  const std::vector<std::string> display_names = list.names.display_names();
  for (std::size_t node = 0; node < display_names.size(); ++node)
    names.set_display_name(renumbered[node], display_names[node]);
  list.names = std::move(names);
}

void refuse_nodes_among_features(const Samples& nodes, const TableSchema& schema, const EdgeList& edges) {
  const Tensor& features = nodes.features;
  for (Index column = 0; column < features.width(); ++column) {
    NodeNames given;
    Index in_graph = 0;
    bool repeats_row_names = true;
    for (Index row = 0; row == given.size() && row < features.rows(); ++row) {
      const double value = features.at(row * features.width() + column);
      if (value != std::floor(value)) break;
      const std::string name = fmt::format("{}", value);
      given.add(name);
      in_graph += edges.names.find(name) != no_node ? 1 : 0;
      repeats_row_names = repeats_row_names && name == nodes.name(row);
    }
    if (given.size() < features.rows() || in_graph < edges.names.size() || repeats_row_names) continue;
    throw InputError(
        "{}: {} holds each node of {} once, so it may name the rows or be a feature; set data.names to the "
        "column that names them",
        nodes.path.string(), excerpt(schema.feature_names()[column]), edges.source);
  }
}

}  // namespace horo
