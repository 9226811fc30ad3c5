#include <cmath>
#include <map>
#include <set>

#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/graph_source.hpp>
#include <horo/framework/data/split.hpp>
#include <horo/framework/graph/hierarchy.hpp>

namespace horo {
namespace {

void warn_of_shape(const Graph& graph, const Log& log) {
  const Adjacency neighbours = graph.neighbours();
  std::vector<std::string> isolated;
  Index leaves = 0;
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (neighbours.degree(node) == 0) isolated.push_back(graph.names[node]);
    if (neighbours.degree(node) > 0 && neighbours.degree(node) == graph.parents.degree(node)) ++leaves;
  }
  if (!isolated.empty())
    log.warn(fmt::format("{} with no edge, of which the graph says nothing: {}",
                         counted(std::ssize(isolated), "node"), listed(isolated, 5)));
  if (const Index root_count = std::ssize(roots(graph.parents)); root_count > leaves) {
    log.warn(
        fmt::format("the hierarchy has {} and {}; if its edges go from parent to child, set data.reverse={}",
                    counted(root_count, "root"), counted(leaves, "leaf", "leaves"), !graph.kind.reversed));
  }
}

// Shapes that come from reading the wrong columns, or that leave nothing to rank.
void warn_of_empty_scores(const Graph& graph, const Log& log) {
  constexpr Index fewest_pairs = 5;
  const Adjacency neighbours = graph.neighbours();
  const auto has_several = [&](Index node) { return neighbours.degree(node) > 1; };
  if (neighbours.size() >= 2 * fewest_pairs && std::ranges::none_of(indices(graph.nodes()), has_several)) {
    log.warn(
        "no node comes twice, so the graph is separate pairs, and any score of it is perfect; are the two "
        "columns the ends of edges?");
  } else if (const Index tops = std::ssize(roots(graph.parents));
             tops > 1 && std::ranges::max(depths(graph.parents)) == 1) {
    log.warn(
        fmt::format("no node is both a child and a parent, so the hierarchy is {} with leaves; are children "
                    "and parents named alike?",
                    counted(tops, "root")));
  }
  if (graph.pairs.size() == graph.nodes() * (graph.nodes() - 1))
    log.warn(
        "the graph is complete, so it has no unrelated pairs, and the links that are held out pass for those "
        "in training");
}

std::string sample_edges(const EdgeList& list, const GraphKind& kind) {
  const std::vector<std::string> display_names = list.names.display_names();
  const auto name_of = [&](Node node) {
    return excerpt(display_names.empty() ? list.names[node] : display_names[node]);
  };
  std::vector<std::string> texts;
  const auto first_from = [&](std::size_t i) {
    while (i + 1 < list.edges.size() && list.edges[i].from == list.edges[i].to) ++i;
    return i;
  };
  for (const std::size_t i : std::set{first_from(0), first_from(list.edges.size() / 2)}) {
    const auto [from, to] = list.edges.at(i);
    texts.push_back(fmt::format("{} {} {}", name_of(kind.reversed ? to : from),
                                kind.is_hierarchy ? "is under"
                                : kind.directed   ? "→"
                                                  : "–",
                                name_of(kind.reversed ? from : to)));
  }
  return "for example, " + listed(texts, 2, ", and ");
}

}  // namespace

void build_graph(GraphDataset& dataset, EdgeList list, const GraphKind& kind, const Log& log) {
  const std::vector<double> weights = std::move(list.weights);
  if (!list.edges.empty()) log.note(sample_edges(list, kind));
  dataset.format = list.format;
  const Graph& graph = dataset.graph = Graph::from(std::move(list), kind, log);
  dataset.digest = Digest().add(graph.names.all()).add(graph.pairs.edges()).add(weights).hex();
  log.note(graph.description());
  warn_of_shape(graph, log);
  warn_of_empty_scores(graph, log);
}

std::vector<double> weights_of_pairs(const Graph& graph, const std::vector<Edge>& edges,
                                     const std::vector<double>& weights) {
  if (weights.empty() || std::ranges::min(weights) == std::ranges::max(weights)) return {};
  std::map<Edge, double> given;
  for (std::size_t i = 0; i < edges.size(); ++i)
    given[graph.kind.reversed ? Edge{edges[i].to, edges[i].from} : edges[i]] += weights[i];
  const auto weight_of = [&](Edge edge) { return given.contains(edge) ? given.at(edge) : 0.0; };
  const double mean =
      std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(given.size());
  std::vector<double> result;
  for (const Edge& pair : graph.pairs.edges()) {
    const double weight =
        std::max(weight_of(pair), graph.kind.directed ? 0 : weight_of({pair.to, pair.from}));
    result.push_back(weight > 0 ? weight : mean);
  }
  return result;
}

HeldOutFractions HeldOutFractions::from(const Options& data, double test, double default_validation) {
  const double validation = data.has("validation") ? data.number("validation") : default_validation;
  if (test + validation < 1) return {validation, test};
  throw InputError("{}: data.holdout and data.validation add up to {}, expected less than 1",
                   data.where("holdout"), test + validation);
}

LinkSplit split_fractions(std::vector<Edge> links, const Adjacency& kept, HeldOutFractions fractions,
                          Random& random, const std::string& reason, const Log& log) {
  const auto count = [total = static_cast<double>(links.size())](double fraction) {
    return std::llround(fraction * total);
  };
  const Index wanted = count(fractions.test) + count(fractions.validation);
  LinkSplit split =
      split_links(std::move(links), kept, count(fractions.validation), count(fractions.test), random);
  if (const Index held_out = std::ssize(split.validation) + std::ssize(split.test); held_out < wanted)
    log.warn(fmt::format("only {} of the {} asked for can be held out, since {}", counted(held_out, "link"),
                         wanted, reason));
  return split;
}

void adopt_split(GraphDataset& dataset, LinkSplit split, const Log& log) {
  Graph& graph = dataset.graph;
  if (split.train.empty())
    throw InputError(
        "received test links that are all of the graph's, expected some to be left for training");
  if (!split.validation.empty() || !split.test.empty()) {
    log.note(fmt::format("{} for training, {} for validation, {} for testing",
                         counted(std::ssize(split.train), "link"), fmt::group_digits(split.validation.size()),
                         fmt::group_digits(split.test.size())));
  }
  warn_if_few_to_score(std::ssize(split.test), "link", log);
  Digest digest = Digest().add(split.validation).add(split.test).add(dataset.test_non_links);
  if (!dataset.validation_non_links.empty()) digest.add(dataset.validation_non_links);
  dataset.split_digest = digest.hex();
  dataset.validation = graph.as_pairs(std::move(split.validation));
  dataset.test = graph.as_pairs(std::move(split.test));
  graph.pairs = graph.as_pairs(std::move(split.train));
}

std::optional<std::array<std::string, 2>> two_types(const std::string& text) {
  const char mark = text.find('-') == std::string::npos ? '_' : '-';
  const std::size_t cut = text.find(mark);
  if (cut == std::string::npos || cut == 0 || cut + 1 == text.size() || cut != text.rfind(mark))
    return std::nullopt;
  return std::array{text.substr(0, cut), text.substr(cut + 1)};
}

std::string types_in_name(const Path& file) {
  const std::string name = lowercase(file.filename().string());
  return name.substr(0, name.find('.'));
}

std::vector<Edge> take_test_links(GraphDataset& dataset, std::vector<Edge>& links, const Path& path,
                                  const Log& log, const std::string& bare_types) {
  MarkedPairs given = read_marked_pairs(TextInput::of_file(path), dataset.graph, log, bare_types);
  const Adjacency held_out = dataset.graph.as_pairs(given.links);
  std::erase_if(links, [&](Edge edge) { return held_out.contains(edge); });
  dataset.test_non_links = std::move(given.non_links);
  return std::move(given.links);
}

}  // namespace horo
