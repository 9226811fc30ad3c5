#include <algorithm>
#include <cmath>

#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/graph_source.hpp>
#include <horo/framework/data/graphs/node_features.hpp>
#include <horo/framework/data/graphs/node_rows.hpp>
#include <horo/framework/data/tables/table_source.hpp>
#include <horo/framework/graph/hierarchy.hpp>
#include <horo/framework/io/text/columns.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {

namespace {

// Such as the vectors of a sentence encoder, whose cosines scaling would change.
bool have_one_length(const Tensor& rows) {
  const Tensor lengths = norm(rows);
  return max(lengths).item() < 1.01 * min(lengths).item();
}

// A few are usual in a DAG, and many mean a closure.
void warn_of_implied_edges(const Adjacency& parents, const Log& log) {
  const std::optional<Closure> closure = transitive_closure(parents, most_closure_pairs / 10);
  if (const Index implied = closure ? parents.size() - closure->parents.size() : 0;
      20 * implied > parents.size())
    log.warn(
        fmt::format("{} of the {} follow from others, and still count as parents; list direct parents alone",
                    fmt::group_digits(implied), counted(parents.size(), "edge")));
}

// `labelled` gets the nodes that have an edge, and the held-out leaves lose theirs.
void hold_out_leaves(AttributedGraph& dataset, const Options& data, const DataContext& context) {
  Graph& graph = dataset.graph;
  const Adjacency children = graph.parents.reversed();
  const std::vector<Index> leaves = leaves_of(graph.parents);
  const auto fractions = HeldOutFractions::from(data, data.number("holdout"), data.number("holdout") / 2);
  Random random(context.seed, "split");
  const Split rows =
      split_rows(std::vector<Index>(leaves.size()), fractions.validation, fractions.test, random);
  Split& split =
      dataset.labelled = {indices(graph.nodes()), picked(leaves, rows.validation), picked(leaves, rows.test)};
  const auto edges_of = [&](const std::vector<Index>& nodes) {
    std::vector<Edge> edges = graph.parents.edges();
    std::erase_if(edges, [&](Edge edge) { return !std::ranges::binary_search(nodes, edge.from); });
    return Adjacency(graph.nodes(), edges);
  };
  dataset.validation = edges_of(split.validation);
  dataset.test = edges_of(split.test);
  std::erase_if(split.train, [&](Index node) {
    return dataset.validation.degree(node) + dataset.test.degree(node) > 0 ||
           graph.parents.degree(node) + children.degree(node) == 0;
  });
  graph.pairs = graph.parents = edges_of(split.train);
  dataset.split_digest = Digest().add(split.validation).add(split.test).hex();
  warn_if_few_to_score(std::ssize(split.test), "node", context.log);
  context.log.note(fmt::format(
      "{} for training, {} for validation, {} for testing", counted(std::ssize(rows.train), "leaf", "leaves"),
      fmt::group_digits(split.validation.size()), fmt::group_digits(split.test.size())));
}

std::unique_ptr<Dataset> load_attributed_hierarchy(const Options& data, const DataContext& context) {
  EdgeList edges = read_edge_file(data, context.log);
  if (!data.has("features"))
    throw InputError(
        "{}: received a hierarchy alone, expected data.features=FILE too: a table with a row for each "
        "node, such as a sentence embedding of its name",
        data.where("path"));
  require_data_file(data, "features");
  auto dataset = std::make_unique<AttributedGraph>();
  const Samples nodes = read_training_features(data, edges, dataset->encoding.schema, context.log);
  renumber_nodes_by_rows(edges, nodes, context.log);
  build_graph(*dataset, std::move(edges),
              {.is_hierarchy = true, .directed = true, .reversed = data.flag("reverse")}, context.log);
  warn_of_implied_edges(dataset->graph.parents, context.log);
  dataset->features = nodes.features;
  dataset->digest = Digest().add(std::vector{dataset->digest}).add(dataset->features.bytes()).hex();
  hold_out_leaves(*dataset, data, context);
  scale_features(*dataset,
                 data.text("scale") == "auto" && have_one_length(nodes.features)
                     ? Scaler::Method::none
                     : scaling_of_features(data, nodes.features, dataset->encoding.schema),
                 data, context.dtype);
  return dataset;
}

}  // namespace

void register_attributed_hierarchy(Registry& registry) {
  std::vector<Option> columns = table_file_options("");
  std::erase_if(columns, [](const Option& option) {
    return !is_one_of(option.name, {"names", "ignore", "categories"});
  });
  std::vector<Option> scaling = scaling_options();
  scaling.front().help =
      "How features are scaled, as for a graph. auto is none if all rows have the same length.";
  const std::vector<Option> held_out{
      {"holdout", type::fraction(), "0.1", "The fraction of the leaves held out for the final score."},
      {"validation", type::fraction(), Option::unset,
       "The fraction held out for choosing when to stop; half of holdout if not set."}};
  registry.add<DataKind>("attributed_hierarchy", "A hierarchy, with features for each of its nodes.",
                         hierarchy_file_options() + feature_file_options(Option::unset) + columns +
                             cell_options() + held_out + scaling,
                         load_attributed_hierarchy);
}

}  // namespace horo
