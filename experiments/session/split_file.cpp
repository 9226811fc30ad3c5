#include <horo/experiments/session/split_file.hpp>
#include <horo/framework/data/graphs/attributed_graph.hpp>
#include <horo/framework/graph/hierarchy.hpp>
#include <horo/framework/io/text/table_writer.hpp>

namespace horo {
namespace {

// In the order of the input. A node without a label is in no part.
void write_parts_of_rows(TableWriter& table, const std::vector<std::string>& names, const Split& split) {
  std::vector<std::string_view> parts(names.size());
  for (const Index row : split.train) parts[row] = "train";
  for (const Index row : split.validation) parts[row] = "validation";
  for (const Index row : split.test) parts[row] = "test";
  table.text("name").text("part").end_row();
  for (std::size_t row = 0; row < names.size(); ++row) {
    if (!parts[row].empty()) table.text(names[row]).text(parts[row]).end_row();
  }
}

void write_parts_of_links(TableWriter& table, const GraphDataset& data, const NonLinks& non_links) {
  const Graph& graph = data.graph;
  const bool is_weighted = !data.weights.empty();
  const auto write = [&](Edge pair, std::string_view is_link, std::string_view part, std::size_t index = 0) {
    table.text(graph.names[pair.from]).text(graph.names[pair.to]).text(is_link);
    if (is_weighted) part == "train" ? table.number(data.weights[index]) : table.text("");
    table.text(part).end_row();
  };
  const auto write_links = [&](const Adjacency& links, std::string_view part) {
    std::size_t index = 0;
    for (Node from = 0; from < links.nodes(); ++from) {
      for (const Node to : links[from]) {
        if (graph.kind.directed || from < to) write({from, to}, "1", part, index);
        ++index;
      }
    }
  };
  table.text("from").text("to").text("link");
  if (is_weighted) table.text("weight");
  table.text("part").end_row();
  const bool is_closure_implied =
      graph.kind.closed && !is_weighted && data.validation.size() + data.test.size() == 0;
  if (is_closure_implied && graph.pairs.size() > most_written_pairs) {
    write_links(graph.as_pairs(graph.parents.edges()), "train");
  } else {
    write_links(graph.pairs, "train");
  }
  write_links(data.validation, "validation");
  for (const Edge pair : non_links.validation) write(pair, "0", "validation");
  write_links(data.test, "test");
  for (const Edge pair : non_links.test) write(pair, "0", "test");
}

}  // namespace

std::function<void(std::ostream&)> split_writer(const Dataset& dataset, const Model& model) {
  const auto* rows = dynamic_cast<const TableDataset*>(&dataset);
  const auto* graph = dynamic_cast<const GraphDataset*>(&dataset);
  const auto* nodes = dynamic_cast<const AttributedGraph*>(&dataset);
  if (rows == nullptr && graph == nullptr) return nullptr;
  return [=, &model](std::ostream& out) {
    TableWriter table(out);
    if (rows != nullptr) {
      write_parts_of_rows(table, rows->samples.all_names(), rows->split);
      for (Index row = 0; rows->test_samples && row < rows->test_samples->rows(); ++row)
        table.text((rows->test_samples->names.empty() ? "test:" : "") + rows->test_samples->name(row))
            .text("test")
            .end_row();
    } else if (nodes != nullptr && !nodes->labelled.train.empty()) {
      write_parts_of_rows(table, nodes->graph.names.all(), nodes->labelled);
    } else {
      write_parts_of_links(table, *graph, model.non_links());
    }
  };
}

}  // namespace horo
