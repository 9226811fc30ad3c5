#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/graph_source.hpp>
#include <horo/framework/data/graphs/node_values.hpp>
#include <horo/framework/graph/generated.hpp>
#include <horo/framework/graph/hierarchy.hpp>

namespace horo {

namespace {

// The edges that stay when `wanted` are held out. Every node keeps one. Second parents go first, since the
// loss of an only parent may cut off a subtree.
Adjacency edges_that_stay(const Graph& graph, Index wanted, Random& random, const Log& log) {
  std::vector<Edge> edges = graph.parents.edges();
  random.shuffle(edges);
  const Adjacency neighbours = graph.neighbours();
  std::vector<Index> edges_taken(graph.nodes());
  std::vector<Index> parents_taken(graph.nodes());
  const auto takes = [&](Edge edge, bool may_be_only_parent) {
    const auto has_another = [&](Node node) { return neighbours.degree(node) - edges_taken[node] > 1; };
    if (wanted == 0 || !has_another(edge.from) || !has_another(edge.to) ||
        (!may_be_only_parent && graph.parents.degree(edge.from) - parents_taken[edge.from] < 2))
      return false;
    --wanted;
    ++edges_taken[edge.from];
    ++edges_taken[edge.to];
    ++parents_taken[edge.from];
    return true;
  };
  std::erase_if(edges, [&](Edge edge) { return takes(edge, false); });
  if (const auto only =
          static_cast<Index>(std::erase_if(edges, [&](Edge edge) { return takes(edge, true); }));
      only > 0)
    log.warn(fmt::format(
        "{} of the held-out edges are a node's only parent, of which the rest of a tree says nothing",
        fmt::group_digits(only)));
  return {graph.nodes(), edges};
}

// Trains on the edges `split.train`, and on the pairs of their closure that are not held out.
void adopt_split_of_edges(GraphDataset& dataset, LinkSplit split, const Log& log) {
  Graph& graph = dataset.graph;
  graph.parents = {graph.nodes(), split.train};
  if (graph.kind.closed) {
    split.train = transitive_closure(graph.parents, graph.pairs.size()).value().ancestors.edges();
    const Adjacency held_out = Adjacency(graph.nodes(), split.validation).with({graph.nodes(), split.test});
    std::erase_if(split.train, [&](Edge pair) { return held_out.contains(pair); });
  }
  std::vector<Edge> implied = graph.pairs.edges();
  adopt_split(dataset, std::move(split), log);
  std::erase_if(implied, [&](Edge pair) {
    return graph.pairs.contains(pair) || dataset.validation.contains(pair) || dataset.test.contains(pair);
  });
  dataset.implied = {graph.nodes(), implied};
  if (!implied.empty())
    log.note(fmt::format("{} of the closure only through a held-out edge: neither trained on nor scored",
                         counted(std::ssize(implied), "pair")));
}

void hold_out_direct_edges(GraphDataset& dataset, HeldOutFractions fractions, Random& random,
                           const Log& log) {
  const Graph& graph = dataset.graph;
  const auto count = [&](double fraction) {
    return std::llround(fraction * static_cast<double>(graph.parents.size()));
  };
  const Adjacency kept =
      edges_that_stay(graph, count(fractions.test) + count(fractions.validation), random, log);
  adopt_split_of_edges(
      dataset,
      split_fractions(graph.parents.edges(), kept, fractions, random, "every node keeps an edge", log), log);
  dataset.holds_out_edges = true;
}

void hold_out_pairs_of_files(GraphDataset& dataset, const Options& data, const Log& log) {
  if (data.has("validation"))
    throw InputError("{}: received a fraction as well as a file of pairs, expected data.validation_path",
                     data.where("validation"));
  const Graph& graph = dataset.graph;
  const auto read = [&](const char* key, std::vector<Edge>& non_links) {
    require_data_file(data, key);
    MarkedPairs pairs =
        data.has(key) ? read_marked_pairs(TextInput::of_setting(data, key), graph, log) : MarkedPairs();
    non_links = std::move(pairs.non_links);
    return std::move(pairs.links);
  };
  LinkSplit split{graph.parents.edges(), read("validation_path", dataset.validation_non_links),
                  read("test_path", dataset.test_non_links)};
  const Adjacency validation(graph.nodes(), split.validation);
  const Adjacency test(graph.nodes(), split.test);
  if (const auto both =
          std::ranges::find_if(split.test, [&](Edge pair) { return validation.contains(pair); });
      both != split.test.end())
    throw InputError("{}: received {} under {}, which data.validation_path has too, expected other pairs",
                     data.where("test_path"), excerpt(graph.names[both->from]),
                     excerpt(graph.names[both->to]));
  const Adjacency held_out = validation.with(test);
  require_no_cycle(graph.parents.with(held_out), graph.names,
                   "the edges with the true pairs of data.validation_path and data.test_path");
  std::erase_if(split.train, [&](Edge edge) { return held_out.contains(edge); });
  adopt_split_of_edges(dataset, std::move(split), log);

  const std::optional<Closure> closure = transitive_closure(graph.parents, most_closure_pairs);
  const auto implied_among = [&](const std::vector<Edge>& pairs) {
    return std::ranges::count_if(pairs,
                                 [&](Edge pair) { return closure && closure->ancestors.contains(pair); });
  };
  dataset.holds_out_edges = 2 * implied_among(held_out.edges()) < held_out.size();
  if (const Index wrong = implied_among(dataset.validation_non_links) + implied_among(dataset.test_non_links);
      wrong > 0)
    log.warn(fmt::format("the training edges imply {} that the files mark 0", counted(wrong, "pair")));
}

void hold_out_links(GraphDataset& dataset, const Options& data, const DataContext& context) {
  if (data.has("validation_path") || data.has("test_path"))
    return hold_out_pairs_of_files(dataset, data, context.log);
  const Graph& graph = dataset.graph;
  const auto fractions = HeldOutFractions::from(data, data.number("holdout"), data.number("holdout") / 2);
  Random random(context.seed, "split");
  if (data.has("holdout_of") && data.text("holdout_of") == "edges")
    return hold_out_direct_edges(dataset, fractions, random, context.log);
  if (graph.kind.closed && fractions.test > 0)
    context.log.note(
        "the held-out pairs all follow from the training edges; data.holdout_of=edges holds out some that do "
        "not");
  Adjacency kept;
  if (fractions.validation + fractions.test > 0)
    kept = graph.kind.is_hierarchy ? graph.as_pairs(graph.parents.edges())
                                   : spanning_forest(graph.nodes(), {}, graph.links(), random);
  const char* reason = graph.kind.is_hierarchy ? "direct parents stay unless data.holdout_of=edges"
                                               : "the others hold the graph together";
  adopt_split(dataset, split_fractions(graph.links(), kept, fractions, random, reason, context.log),
              context.log);
}

std::unique_ptr<GraphDataset> make_graph_dataset(EdgeList list, const GraphKind& kind, const Options& data,
                                                 const DataContext& context) {
  const std::vector<double> weights = list.weights;
  const std::vector<Edge> weighted_edges = weights.empty() ? std::vector<Edge>() : list.edges;
  auto dataset = std::make_unique<GraphDataset>();
  build_graph(*dataset, std::move(list), kind, context.log);
  const Graph& graph = dataset->graph;
  hold_out_links(*dataset, data, context);
  dataset->weights = weights_of_pairs(graph, weighted_edges, weights);
  require_data_file(data, "labels");
  if (data.has("labels"))
    dataset->labels =
        read_node_values(TextInput::of_setting(data, "labels"), "label", graph.names, context.log);
  return dataset;
}

std::unique_ptr<Dataset> make_hierarchy_dataset(EdgeList list, Senses senses, const Options& data,
                                                const DataContext& context) {
  const GraphKind kind{.is_hierarchy = true,
                       .closed = data.flag("closure"),
                       .directed = data.flag("directed"),
                       .reversed = data.has("reverse") && data.flag("reverse")};
  auto dataset = make_graph_dataset(std::move(list), kind, data, context);
  require_data_file(data, "graded_pairs");
  if (data.has("graded_pairs")) {
    senses.merge(senses_from_names(dataset->graph.names));
    dataset->graded_pairs = read_graded_pairs(data.path("graded_pairs"), senses, context.log);
  }
  return dataset;
}

std::vector<Option> link_options(const char* holdout, const char* directed) {
  return {
      {"directed", type::flag(), directed,
       "Whether a pair counts only in the direction in which it is given."},
      {"holdout", type::fraction(), holdout,
       "The fraction of the links held out for the final score; 0 for none."},
      {"validation", type::fraction(), Option::unset,
       "The fraction held out for choosing when to stop; half of holdout if not set."},
      {"labels", type::path(), Option::unset, "A file of `node, label` rows, which colour the pictures."},
  };
}

std::vector<Option> hierarchy_options(const char* holdout = "0", const char* holdout_of = Option::unset) {
  return std::vector<Option>{
             {"closure", type::flag(), "true", "Whether to pair each node with all of its ancestors."},
             {"holdout_of", type::choice({"pairs", "edges"}), holdout_of,
              "What holdout takes: pairs that the direct edges imply, as it does if this is not set, or "
              "direct edges of nodes that have another."},
             {"validation_path", type::path(), Option::unset,
              "In place of validation: a file of `child, parent` or `child, parent, 1 or 0` rows."},
             {"test_path", type::path(), Option::unset,
              "The same in place of holdout. With either file, nothing else is held out."},
             {"graded_pairs", type::path(), Option::unset,
              "A file of `word, word, rating` rows, such as HyperLex, to correlate is-a scores with."},
         } +
         link_options(holdout, "true");
}

void keep_under_root(EdgeList& list, const Options& data, const Log& log) {
  const Node root = list.names.find_by_either_name(data.text("root"));
  if (root == no_node) {
    throw InputError(
        "{}: received {}, expected the name of one node of {}.{}", data.where("root"),
        excerpt(data.text("root")), list.source,
        suggestion(data.text("root"),
                   list.names.display_names().empty() ? list.names.all() : list.names.display_names()));
  }
  const Adjacency listed_edges(list.names.size(), list.edges);
  const Index before = list.names.size();
  list = subgraph_under(list, data.flag("reverse") ? listed_edges : listed_edges.reversed(), root);
  log.note(fmt::format("{} of the {} lie under data.root", fmt::group_digits(list.names.size()),
                       counted(before, "node")));
}

std::vector<Option> graph_file_options(const std::string& path_help) {
  return edge_list_options(path_help) +
         std::vector<Option>{{"display_names", type::path(), Option::unset,
                              "A file of `node, name` rows, for nodes that are named by ids."}};
}

std::unique_ptr<Dataset> load_wordnet(const Options& data, const DataContext& context) {
  require_data_file(data, "folder");
  WordNet wordnet = read_wordnet(data.path("folder") / ("index." + data.text("part")),
                                 data.path("folder") / ("data." + data.text("part")),
                                 data.has("root") ? data.text("root") : "");
  if (!data.has("graded_pairs")) wordnet.senses = {};
  return make_hierarchy_dataset(std::move(wordnet.hypernyms), std::move(wordnet.senses), data, context);
}

}  // namespace

EdgeList read_edge_file(const Options& data, const Log& log) {
  for (const char* key : {"path", "display_names"}) require_data_file(data, key);
  EdgeList list = read_edge_list(data, log);
  if (data.has("display_names"))
    list.names.set_display_names(
        read_node_values(TextInput::of_setting(data, "display_names"), "name", list.names, log));
  if (data.has("root")) keep_under_root(list, data, log);
  return list;
}

std::vector<Option> hierarchy_file_options() {
  return graph_file_options(
             "An edge list of `child, parent` rows, closed transitively or not, or a hierarchy "
             "in another format.") +
         std::vector<Option>{
             {"reverse", type::flag(), "false", "Whether the rows are `parent, child`."},
             {"root", type::text(), Option::unset, "Keep only this node and what lies under it."}};
}

void register_graph_sources(Registry& registry) {
  const auto load_hierarchy = [](const Options& data, const DataContext& context) {
    return make_hierarchy_dataset(read_edge_file(data, context.log), {}, data, context);
  };
  registry.add<DataKind>("hierarchy", "A tree, forest or DAG, as `child, parent` edges.",
                         hierarchy_file_options() + hierarchy_options(), load_hierarchy);
  registry.add<DataKind>("partial_order",
                         "The same, but it holds out some direct edges unless told otherwise.",
                         hierarchy_file_options() + hierarchy_options("0.04", "edges"), load_hierarchy);
  registry.add<DataKind>(
      "network", "Any graph, as an edge list.",
      graph_file_options("An edge list, or a network in another format.") + link_options("0.1", "false"),
      [](const Options& data, const DataContext& context) {
        return make_graph_dataset(read_edge_file(data, context.log), {.directed = data.flag("directed")},
                                  data, context);
      });
  registry.add<DataKind>(
      "wordnet", "WordNet's is-a hierarchy, from its own database files.",
      std::vector<Option>{
          {"folder", type::path(), "/usr/share/wordnet", "The folder with data.noun and index.noun."},
          {"part", type::choice({"noun", "verb"}), "noun", "The part of speech."},
          {"root", type::text(), Option::unset,
           "Keep only this synset, such as mammal.n.01, and what lies under it."},
          package_option("wordnet-base")} +
          hierarchy_options(),
      load_wordnet);
  registry.add<DataKind>("generated_graph", "A tree or a grid, as a network whose geometry is known.",
                         generated_graph_options() + link_options("0", "false"),
                         [](const Options& data, const DataContext& context) {
                           return make_graph_dataset(generate_graph(data),
                                                     {.directed = data.flag("directed")}, data, context);
                         });
}

}  // namespace horo
