#include <horo/experiments/cli/inspection.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/analysis/graph_shape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/edge_list_file.hpp>
#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/framework/graph/hierarchy.hpp>
#include <horo/framework/graph/named_graph.hpp>
#include <horo/framework/io/arrays.hpp>
#include <horo/framework/io/text/text_table.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {

namespace {

// Nodes are names or whole numbers that recur from row to row; measurements have fractional parts.
bool looks_like_edge_list(const Path& file, const TextFormat& format) {
  std::string bytes = read_file(file);
  if (decode_array(bytes, file)) return false;
  const RecordReader reader(file, std::move(bytes), format);
  if (std::ranges::count_if(reader.sample().front().cells, is_node_heading) >= 2) return true;
  if (reader.width() != 2 && reader.width() != 3) return false;
  return reader.looks_numeric(0) == reader.looks_numeric(1) &&
         std::ranges::none_of(reader.sample(), [&](const Record& record) {
           return reader.looks_numeric(0) &&
                  std::ranges::any_of(std::span(record.cells).first(2), [&](const std::string& cell) {
                    return reader.number(cell) && !parse_integer(cell);
                  });
         });
}

void add_hyperbolicity(const Hyperbolicity& delta, TextRows& rows) {
  const double relative = delta.diameter > 0 ? 2 * delta.largest / delta.diameter : 0;
  rows.push_back(
      {"δ-hyperbolicity", fmt::format("largest {:.3g}, mean {:.3g}, in a sample of diameter {:.3g}",
                                      delta.largest, delta.mean, delta.diameter)});
  rows.push_back({"2δ / diameter", fmt::format("{:.2f} (0 for a tree, near 1 for a grid)", relative)});
}

// Whether the edges, read as child → parent, make a hierarchy.
bool add_hierarchy_shape(const Adjacency& edges, const NodeNames& names, TextRows& rows) {
  const auto named = [&](const std::vector<Node>& nodes, std::string_view separator) {
    std::vector<std::string> texts;
    texts.reserve(nodes.size());
    for (const Node node : nodes) texts.push_back(names[node]);
    return listed(texts, 5, separator);
  };
  if (const std::vector<Node> cycle = find_cycle(edges); !cycle.empty()) {
    rows.push_back({"roots, depth", "none, since it has the cycle " + named(cycle, " → ")});
    return false;
  }
  const std::vector<Node> root_nodes = roots(edges);
  const Index leaves = std::ssize(roots(edges.reversed()));
  rows.push_back({"roots", fmt::format("{} ({})", root_nodes.size(), named(root_nodes, ", "))});
  rows.push_back(
      {"leaves", fmt::format("{}{}", leaves,
                             std::ssize(root_nodes) > leaves
                                 ? "; fewer than the roots, so a hierarchy would need data.reverse=true"
                                 : "")});
  rows.push_back({"depth", std::to_string(std::ranges::max(depths(edges)))});
  return true;
}

TextRows edge_list_facts(const Options& data, const Log& log, Random& random) {
  EdgeList list = read_edge_list(data, log);
  const Graph graph = Graph::from(
      std::move(list), {.directed = true, .reversed = data.has("reverse") && data.flag("reverse")}, log);
  const Adjacency neighbours = graph.neighbours();
  const auto parts = components(neighbours);
  TextRows rows{{"nodes", std::to_string(graph.nodes())},
                {"edges", fmt::format("{} ({} if undirected)", graph.pairs.size(), neighbours.size() / 2)},
                {"components", fmt::format("{} (the largest has {})", parts.size(),
                                           counted(std::ssize(parts.front()), "node"))}};
  // In a closure all nodes are within two hops through the root, so δ is measured on its direct edges.
  constexpr Index most_pairs = 20'000'000;
  const bool is_acyclic = add_hierarchy_shape(graph.pairs, graph.names, rows);
  const std::optional<Closure> closure =
      is_acyclic ? transitive_closure(graph.pairs, most_pairs) : std::nullopt;
  const bool is_closed = closure && closure->ancestors.size() == graph.pairs.size();
  if (closure)
    rows.push_back({"closure", fmt::format("{}, from {}", counted(closure->ancestors.size(), "pair"),
                                           counted(closure->parents.size(), "direct edge"))});
  add_hyperbolicity(
      hyperbolicity(is_closed ? Adjacency::undirected(graph.nodes(), closure->parents.edges()) : neighbours,
                    random),
      rows);
  return rows;
}

TextRows table_facts(const TableDataset& table, Random& random) {
  const Tensor& features = table.samples.features;
  TextRows rows{{"rows", std::to_string(features.rows())},
                {"features",
                 fmt::format("{} ({})", features.width(), listed(table.encoding.schema.feature_names(), 6))}};
  if (const auto& classes = table.encoding.classes; !classes.empty())
    rows.push_back({"classes", fmt::format("{} ({})", classes.size(), listed(classes, 10))});
  const std::vector<Node> sample = sample_of(all_nodes(features.rows()), 1000, random);
  add_hyperbolicity(
      hyperbolicity(PointSet(gather_rows(features, std::vector<Index>(sample.begin(), sample.end()))),
                    random),
      rows);
  return rows;
}

}  // namespace

std::string inspection_text(const Path& file, const std::vector<std::string>& overrides,
                            const Registry& registry) {
  const auto read_as = [&](const std::string& type) {
    return data_settings(type, file, overrides, registry);
  };
  std::vector<std::string> layout = overrides;
  std::erase_if(layout, [](const std::string& argument) {
    return std::ranges::none_of(TextFormat::options(), [&](const Option& option) {
      return argument.starts_with("data." + option.name + "=");
    });
  });
  const Options data =
      read_as(looks_like_edge_list(file, TextFormat::from(data_settings("table", file, layout, registry)))
                  ? "hierarchy"
                  : "table");

  std::string notes;
  const Log log{[&](const std::string& note) { notes += note + "\n"; },
                [&](const std::string& warning) { notes += "warning: " + warning + "\n"; }};
  Random random(0, "inspection");
  if (data.text("type") != "table") {
    const std::string facts = aligned(edge_list_facts(data, log, random), "  ");
    return fmt::format("An edge list; data.type=table reads it as a table.\n{}{}", notes, facts);
  }
  const std::unique_ptr<Dataset> table = registry.make<DataKind>(data, DataContext{.log = log});
  return fmt::format("A table; data.type=network reads it as an edge list.\n{}{}", notes,
                     aligned(table_facts(dynamic_cast<TableDataset&>(*table), random), "  "));
}

}  // namespace horo
