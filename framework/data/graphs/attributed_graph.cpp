#include <cmath>

#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/columns/word_encoder.hpp>
#include <horo/framework/data/graphs/attributed_graph.hpp>
#include <horo/framework/data/graphs/graph_source.hpp>
#include <horo/framework/data/graphs/node_features.hpp>
#include <horo/framework/data/graphs/node_rows.hpp>
#include <horo/framework/data/graphs/node_values.hpp>
#include <horo/framework/data/readers.hpp>
#include <horo/framework/data/tables/table_checks.hpp>
#include <horo/framework/data/tables/table_source.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {

namespace {

// The edges, with one row of `nodes` for each of their names.
struct GraphFiles {
  EdgeList edges;
  Samples nodes;
};

// The features of a child are a random step from its parent's, and its label is its branch.
GraphFiles generated_tree(Index count) {
  constexpr Index columns = 16;
  constexpr Node branches = 4;
  constexpr double noise = 0.5;
  Random random(0, "attributed tree");
  GraphFiles files{{"the generated tree", {}, {}, {}}, {}};
  std::vector<double> positions(count * columns);
  for (Node node = 0; node < count; ++node) {
    files.edges.names.add(std::to_string(node));
    // Parents are among the older third of the nodes, and branches start at the root.
    const auto parent =
        static_cast<Node>(node <= branches ? 0 : 1 + random.below(std::max(branches, node / 3)));
    files.nodes.labels.push_back(node == 0     ? ""
                                 : parent == 0 ? fmt::format("branch {}", node)
                                               : files.nodes.labels[parent]);
    if (node == 0) continue;
    files.edges.edges.push_back({node, parent});
    for (Index k = 0; k < columns; ++k)
      positions[node * columns + k] = positions[parent * columns + k] + random.normal();
  }
  for (double& value : positions) value += noise * random.normal();
  files.nodes.features = Tensor({count, columns}, positions);
  return files;
}

GraphFiles read_graph_files(const Options& data, const std::function<Samples(const EdgeList&)>& read_features,
                            const Log& log) {
  for (const char* key : {"path", "features", "labels", "split", "test_path"}) require_data_file(data, key);
  GraphFiles files{read_edge_list(data, log), {}};
  if (!data.has("features")) {
    files.nodes.features = Tensor::empty({files.edges.names.size(), 0}, DType::float64);
    return files;
  }
  files.nodes = read_features(files.edges);
  renumber_nodes_by_rows(files.edges, files.nodes, log);
  return files;
}

Split split_in_file(const Path& path, const AttributedGraph& dataset, const Log& log) {
  const std::vector<std::string> parts =
      read_node_values(TextInput::of_file(path), "split", dataset.graph.names, log);
  Split split;
  for (Index node = 0; node < std::ssize(parts); ++node) {
    const std::string& part = parts[node];
    if (part.empty()) continue;
    std::vector<Index>* nodes = is_one_of(part, {"train", "training"})                   ? &split.train
                                : is_one_of(part, {"val", "valid", "validation", "dev"}) ? &split.validation
                                : is_one_of(part, {"test", "testing"})                   ? &split.test
                                                                                         : nullptr;
    const std::string name = excerpt(dataset.graph.names[node]);
    if (nodes == nullptr)
      throw InputError("{}: received {} for the node {}, expected train, val or test", path.string(),
                       excerpt(part), name);
    if (dataset.labels[node].empty())
      throw InputError("{}: received the node {}, which has no label, expected labelled nodes alone",
                       path.string(), name);
    nodes->push_back(node);
  }
  if (split.train.empty()) throw InputError("{} has no node marked train, expected some", path.string());
  return split;
}

void refuse_option(const Options& data, const char* key, const char* reason) {
  if (data.has(key)) throw InputError("{}: {}", data.where(key), reason);
}

void load_labels(AttributedGraph& dataset, const Options& data, const Log& log) {
  if (data.has("labels"))
    dataset.labels =
        read_node_values(TextInput::of_setting(data, "labels"), "label", dataset.graph.names, log);
  respell_whole_numbers(dataset.labels);
}

std::vector<Index> labelled_nodes(const AttributedGraph& dataset) {
  std::vector<Index> nodes = indices(std::ssize(dataset.labels));
  std::erase_if(nodes, [&](Index node) { return dataset.labels[node].empty(); });
  return nodes;
}

void test_all_labels(AttributedGraph& other, const Options& data, const std::vector<std::string>& classes,
                     const Log& log) {
  for (const char* key : {"split", "test_path"})
    refuse_option(data, key,
                  "received a file of what to test, expected none, since every labelled node of another "
                  "graph is scored");
  load_labels(other, data, log);
  other.labelled.test = labelled_nodes(other);
  if (other.labelled.test.empty())
    throw InputError(
        "{}: received a graph without labels, expected data.labels=FILE, or the label column of training in "
        "data.features",
        data.where("path"));
  for (const Index node : other.labelled.test) {
    const std::string& label = other.labels[node];
    if (std::ranges::find(classes, label) != classes.end()) continue;
    throw InputError("{}: received the label {} for the node {}, expected one from training: {}.{}",
                     data.path(data.has("labels") ? "labels" : "features").string(), excerpt(label),
                     excerpt(other.graph.names[node]), listed(classes), suggestion(label, classes));
  }
}

void hold_out_nodes(AttributedGraph& dataset, const Options& data, const DataContext& context) {
  refuse_option(data, "test_path",
                "received test links, expected them only with model.task=links; data.split holds out nodes");
  const std::vector<Index> nodes = labelled_nodes(dataset);
  const Samples labelled{{}, {}, {}, picked(dataset.labels, nodes)};
  const std::vector<std::string>& classes = dataset.encoding.classes =
      distinct_labels(labelled.labels, context.log);
  if (classes.size() < 2) {
    throw InputError(
        "{}: received {}, expected at least 2 to classify the nodes; data.labels names a file of `node, "
        "label` rows, and data.label a column of the features",
        data.where(), counted(std::ssize(classes), "class", "classes"));
  }
  Split& split = dataset.labelled;
  if (data.has("split")) {
    refuse_option(
        data, "validation",
        "received a fraction as well as data.split, expected one of them; mark the nodes val in that file");
    split = split_in_file(data.path("split"), dataset, context.log);
  } else {
    const auto fractions = HeldOutFractions::from(data, data.number("holdout"), data.number("holdout") / 2);
    Random random(context.seed, "split");
    const Split rows =
        split_rows(dataset.encoding.class_numbers(labelled), fractions.validation, fractions.test, random);
    split = {picked(nodes, rows.train), picked(nodes, rows.validation), picked(nodes, rows.test)};
  }
  warn_if_few_to_score(std::ssize(split.test), "node", context.log);
  dataset.digest = Digest().add(std::vector{dataset.digest}).add(dataset.labels).hex();
  dataset.split_digest = Digest().add(split.train).add(split.validation).add(split.test).hex();
  context.log.note(fmt::format("{} for training, {} for validation, {} for testing; {}: {}",
                               counted(std::ssize(split.train), "labelled node"),
                               fmt::group_digits(split.validation.size()),
                               fmt::group_digits(split.test.size()),
                               counted(std::ssize(classes), "class", "classes"), listed(classes, 10)));
}

// Any link may be held out, even of a tree, since a node that is cut off still has its features.
void hold_out_any_links(AttributedGraph& dataset, const Options& data, const DataContext& context) {
  refuse_option(data, "split",
                "received a split of the nodes, expected one only with model.task=nodes; data.test_path "
                "holds out links");
  const Graph& graph = dataset.graph;
  std::vector<Edge> links = graph.links();
  const std::vector<Edge> given = data.has("test_path")
                                      ? take_test_links(dataset, links, data.path("test_path"), context.log)
                                      : std::vector<Edge>();
  const auto fractions =
      HeldOutFractions::from(data, given.empty() ? data.number("holdout") : 0, data.number("holdout") / 2);
  Random random(context.seed, "split");
  LinkSplit split =
      split_fractions(std::move(links), Adjacency(graph.nodes(), {}), fractions, random, "", context.log);
  if (!given.empty()) split.test = given;
  adopt_split(dataset, std::move(split), context.log);
}

// `hold_out` may take links out of the graph, so the weights are matched to those that are left.
void assemble(AttributedGraph& dataset, GraphFiles files, const Log& log,
              const std::function<void()>& hold_out) {
  const std::vector<double> weights = files.edges.weights;
  const std::vector<Edge> weighted_edges = weights.empty() ? std::vector<Edge>() : files.edges.edges;
  build_graph(dataset, std::move(files.edges), {}, log);
  dataset.features = files.nodes.features;
  dataset.labels = std::move(files.nodes.labels);
  dataset.digest = Digest().add(std::vector{dataset.digest}).add(dataset.features.bytes()).hex();
  hold_out();
  dataset.weights = weights_of_pairs(dataset.graph, weighted_edges, weights);
}

std::unique_ptr<Dataset> load_attributed_graph(const Options& data, const DataContext& context) {
  if (data.has("path") == data.has("tree_nodes"))
    throw InputError("{}: received {} of data.path and data.tree_nodes, expected one", data.where(),
                     data.has("path") ? "both" : "neither");
  for (const char* key : {"features", "labels", "split", "test_path"}) {
    if (!data.has("path"))
      refuse_option(data, key, "received this file without edges, expected data.path too");
  }
  if (!data.has("features"))
    refuse_option(
        data, "label",
        "received a label column without data.features, expected both; data.labels names a file of labels");
  if (data.has("label"))
    refuse_option(data, "labels", "received both data.label and data.labels, expected one of them");
  auto dataset = std::make_unique<AttributedGraph>();
  TableEncoding& encoding = dataset->encoding;
  GraphFiles files = data.has("path")
                         ? read_graph_files(
                               data,
                               [&](const EdgeList& edges) {
                                 return read_training_features(data, edges, encoding.schema, context.log);
                               },
                               context.log)
                         : generated_tree(data.integer("tree_nodes"));
  if (!data.has("path")) {
    std::vector<std::string> names;
    for (Index k = 1; k <= files.nodes.features.width(); ++k) names.push_back(fmt::format("x{}", k));
    encoding.schema = TableSchema::of_numbers(names, false);
  }
  assemble(*dataset, std::move(files), context.log, [&] {
    load_labels(*dataset, data, context.log);
    (context.needs_labels ? hold_out_nodes : hold_out_any_links)(*dataset, data, context);
  });
  // Training sees the features of every node, held out or not.
  scale_features(*dataset, scaling_of_features(data, dataset->features, encoding.schema), data,
                 context.dtype);
  return dataset;
}

}  // namespace

AttributedGraph read_other_graph(const Options& data, const TableEncoding& encoding, GraphTest test,
                                 const DataContext& context) {
  const bool has_features = !encoding.schema.feature_names().empty();
  if (data.has("features") != has_features) {
    throw InputError("{}: received {}, expected {}, as in training", data.where("path"),
                     has_features ? "edges alone" : "data.features",
                     has_features ? "data.features=FILE too" : "edges alone");
  }
  const auto read_features = [&](const EdgeList& /*edges*/) {
    Samples nodes = read_rows(encoding.schema.with_settings(data), data, "features", format_of_features(data),
                              test == GraphTest::labels ? Labels::partial : Labels::ignored, context.log);
    if (nodes.names.empty() && encoding.schema.names_rows())
      throw InputError("{}: received no column of node names, expected one headed as in training",
                       nodes.path.string());
    scale_new_rows(nodes, encoding, context);
    nodes.make_dense();
    return nodes;
  };
  AttributedGraph other;
  assemble(other, read_graph_files(data, read_features, context.log), context.log, [&] {
    if (test == GraphTest::labels) test_all_labels(other, data, encoding.classes, context.log);
    if (test == GraphTest::links) hold_out_any_links(other, data, context);
  });
  return other;
}

void register_attributed_graph(Registry& registry) {
  std::vector<Option> edges = edge_list_options("An edge list. Its direction is not used.");
  edges.front().fallback = Option::unset;
  std::vector<Option> columns = table_file_options("");
  std::erase_if(columns, [](const Option& option) {
    return !is_one_of(option.name, {"label", "names", "ignore", "categories"});
  });
  columns.front().help = "The label column of the features: its name, or its number from 1 (-1 is the last).";
  std::vector<Option> scaling = scaling_options();
  scaling.front().help =
      "How features are scaled, as for a table. auto is shared if all are 0 or 1, and by column otherwise.";
  const std::vector<Option> files =
      std::vector<Option>{
          {"tree_nodes", type::integer(10, 100'000'000), Option::unset,
           "In place of files: a generated tree of this many nodes, with features and labels."}} +
      feature_file_options(Option::unset) +
      std::vector<Option>{
          {"labels", type::path(), Option::unset, "A file of `node, label` rows. Nodes may be left out."}};
  const std::vector<Option> held_out{
      {"holdout", type::fraction(), "0.1",
       "The fraction of the links, or of the labelled nodes, held out for the final score."},
      {"validation", type::fraction(), Option::unset,
       "The fraction held out for choosing when to stop; half of holdout if not set."},
      {"split", type::path(), Option::unset,
       "For nodes, in place of those fractions: a file of `node, part` rows, with train, val or test."},
      {"test_path", type::path(), Option::unset,
       "For links, in place of holdout: a file of `node, node` test links, or of `node, node, 1 or 0`."},
  };
  registry.add<DataKind>(
      "attributed_graph", "An edge list, with features and labels for its nodes or without.",
      edges + files + columns + cell_options() + held_out + scaling, load_attributed_graph);
}

}  // namespace horo
