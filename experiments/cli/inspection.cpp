#include <horo/experiments/cli/inspection.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/analysis/graph_shape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/graph_source.hpp>
#include <horo/framework/data/graphs/metric_dataset.hpp>
#include <horo/framework/data/readers.hpp>
#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/framework/data/text/tokens.hpp>
#include <horo/framework/graph/hierarchy.hpp>
#include <horo/framework/graph/named_graph.hpp>
#include <horo/framework/io/text/text_table.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {

namespace {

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
    const std::vector<std::string> shown = names.display_names();
    for (const Node node : nodes) texts.push_back(shown.empty() ? names[node] : shown[node]);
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

TextRows edge_list_facts(const Options& data, const Log& log, Random& random, std::string& format) {
  const EdgeList list = read_edge_file(data, log);
  format = list.format;
  const bool is_reversed = data.has("reverse") && data.flag("reverse");
  const Graph graph = Graph::from(list, {.directed = true, .reversed = is_reversed}, {});
  // The notes and warnings of the run that would take it.
  const bool is_hierarchy = data.has("closure") && find_cycle(graph.pairs).empty();
  GraphDataset as_in_run;
  build_graph(as_in_run, list,
              {.is_hierarchy = is_hierarchy, .directed = is_hierarchy, .reversed = is_reversed}, log);
  const Adjacency neighbours = graph.neighbours();
  const auto parts = components(neighbours);
  TextRows rows{{"nodes", std::to_string(graph.nodes())},
                {"edges", fmt::format("{} ({} if undirected)", graph.pairs.size(), neighbours.size() / 2)},
                {"components", fmt::format("{} (the largest has {})", parts.size(),
                                           counted(std::ssize(parts.front()), "node"))}};
  // In a closure all nodes are within two hops through the root, so δ is measured on its direct edges.
  constexpr Index most_pairs = 20'000'000;
  const bool is_acyclic = data.has("closure") && add_hierarchy_shape(graph.pairs, graph.names, rows);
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

TextRows metric_facts(const MetricDataset& metric) {
  return {{"nodes", std::to_string(metric.nodes())},
          {"typical distance", fmt::format("{:.4g}", metric.unit)},
          {"longest distance", fmt::format("{:.4g}{}", metric.unit * largest_magnitude(metric.training.table),
                                           metric.has_all_pairs() ? "" : ", from a landmark")},
          {"a tree", metric.is_tree ? "yes" : "no"}};
}

TextRows table_facts(const TableDataset& table, Random& random) {
  const FeatureMatrix features = table.samples.matrix();
  TextRows rows{{"rows", std::to_string(features.rows())}};
  for (const std::vector<std::string>& texts : table.samples.texts) {
    std::vector<Index> lengths(texts.size());
    std::ranges::transform(texts, lengths.begin(),
                           [](const std::string& text) { return std::ssize(tokenise(text)); });
    std::ranges::sort(lengths);
    rows.push_back(
        {"tokens in a text",
         fmt::format("{} to {}, with a median of {}; the first row's are: {}", lengths.front(),
                     lengths.back(), lengths[lengths.size() / 2], listed(tokenise(texts.front()), 12, " "))});
  }
  if (features.width() > 0)
    rows.push_back({"features", fmt::format("{} ({})", features.width(),
                                            listed(table.encoding.schema.feature_names(), 6))});
  if (const auto& classes = table.encoding.classes; !classes.empty())
    rows.push_back({"classes", fmt::format("{} ({})", classes.size(), listed(classes, 10))});
  if (features.width() == 0) return rows;
  const std::vector<Node> sample = sample_of(
      all_nodes(features.rows()), std::clamp<Index>(10'000'000 / features.width(), 20, 1000), random);
  add_hyperbolicity(
      hyperbolicity(PointSet(features.gather(std::vector<Index>(sample.begin(), sample.end()))), random),
      rows);
  return rows;
}

// A setting that only one kind of source has decides. Otherwise the file does.
std::string source_for(const Path& file, const std::vector<std::string>& overrides,
                       const Registry& registry) {
  const auto settings_as = [&](const char* type) -> std::optional<Options> {
    try {
      return data_settings(type, file, overrides, registry);
    } catch (const InputError&) {
      return std::nullopt;
    }
  };
  const std::optional<Options> hierarchy = settings_as("hierarchy");
  const std::optional<Options> network = settings_as("network");
  if (!hierarchy)
    return network ? "network" : !settings_as("table") && settings_as("text") ? "text" : "table";
  if (!network || !hierarchy->has("closure")) return "hierarchy";
  const NodeNames none;
  const Contents contents = likely_contents(file, {*hierarchy, FileFormat::from(*hierarchy), none},
                                            {*network, FileFormat::from(*network), none});
  return contents == Contents::network                         ? "network"
         : contents == Contents::table && settings_as("table") ? "table"
                                                               : "hierarchy";
}

}  // namespace

std::string inspection_text(const Path& file, const std::vector<std::string>& overrides,
                            const Registry& registry) {
  const auto read_as = [&](const std::string& type) {
    return data_settings(type, file, overrides, registry);
  };
  const Options data = read_as(source_for(file, overrides, registry));

  std::string notes;
  const Log log{[&](const std::string& note) { notes += note + "\n"; },
                [&](const std::string& warning) { notes += "warning: " + warning + "\n"; }};
  Random random(0, "inspection");
  if (data.config().find("from") != nullptr && data.text("type") != "metric") {
    std::string format;
    const std::string facts = aligned(edge_list_facts(data, log, random, format), "  ");
    return fmt::format("A graph, as data.type={} data.format={} reads it.\n{}{}", data.text("type"), format,
                       notes, facts);
  }
  const DataContext context{
      .needs_labels = data.has("label") || data.has("labels"), .log = log, .takes_sparse_rows = true};
  const std::unique_ptr<Dataset> dataset = registry.make<DataKind>(data, context);
  if (const auto* metric = dynamic_cast<const MetricDataset*>(dataset.get()))
    return fmt::format("Distances, as data.type=metric data.format={} reads them.\n{}{}", metric->format,
                       notes, aligned(metric_facts(*metric), "  "));
  const auto* table = dynamic_cast<const TableDataset*>(dataset.get());
  if (table == nullptr)
    throw InputError("{}: received {}, expected a source that reads a table or a graph", data.where("type"),
                     data.text("type"));
  return fmt::format(
      "A table, as data.type={} data.format={} reads it; data.type=network reads a graph.\n{}{}",
      data.text("type"), table->format, notes, aligned(table_facts(*table, random), "  "));
}

}  // namespace horo
