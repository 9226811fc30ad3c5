// From the edges that a file gives to a graph with lengths, or to a matrix of distances.
#include <algorithm>
#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/memory.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/edge_list_file.hpp>
#include <horo/framework/data/graphs/metric_dataset.hpp>

namespace horo {
namespace {

std::vector<double> lengths_of(const EdgeList& list, const Options& data, const Log& log) {
  const bool are_left_out = data.has("length") && lowercase(data.text("length")) == "none";
  if (list.lengths.empty() || are_left_out) {
    if (!list.weights.empty()) return list.weights;
    log.note("every edge has length 1; data.length names a column or attribute of lengths");
    return std::vector<double>(list.edges.size(), 1);
  }
  const auto bad = std::ranges::find_if(list.lengths, [](double length) { return !(length >= 0); });
  if (bad == list.lengths.end()) return list.lengths;
  throw InputError(
      "{}: the branch above {}: received {}, expected a length from 0 on every branch; data.length=none "
      "counts the "
      "branches instead",
      list.source, excerpt(list.names[list.edges[bad - list.lengths.begin()].from]),
      std::isnan(*bad) ? "no length" : fmt::to_string(*bad));
}

// A matrix of distances fills at least one triangle, apart from a few equal points. That of a graph's edges
// is mostly 0, or has one value.
bool holds_distances(const EdgeList& list, const Options& data) {
  const std::string& asked = data.text("matrix");
  if (asked != "auto") return asked == "distances";
  if (!list.is_matrix || list.weights.empty()) return false;
  std::vector<Edge> pairs = list.edges;
  for (Edge& pair : pairs) pair = {std::min(pair.from, pair.to), std::max(pair.from, pair.to)};
  const auto nodes = static_cast<double>(list.names.size());
  return static_cast<double>(Adjacency(list.names.size(), pairs).size()) > 0.75 * nodes * (nodes - 1) / 2;
}

Tensor symmetric_matrix(const EdgeList& list, const std::vector<double>& lengths, const Log& log) {
  // Loose enough for two halves that were computed apart in float32.
  constexpr double tolerance = 1e-5;
  const Index nodes = list.names.size();
  require_memory(fmt::format("a matrix of distances between {}", counted(nodes, "node")),
                 12 * std::pow(nodes, 2));
  Tensor matrix = Tensor::zeros({nodes, nodes}, DType::float64);
  const std::span<double> cells = matrix.values<double>();
  const double largest = std::ranges::max(lengths);
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    const auto [from, to] = list.edges[i];
    const double other = cells[to * nodes + from];
    if (from == to && lengths[i] > tolerance * largest)
      throw InputError(
          "{}: received {:g} from {} to itself, expected 0; a matrix of similarities must be turned into "
          "distances first",
          list.source, lengths[i], excerpt(list.names[from]));
    if (other > 0 && std::abs(other - lengths[i]) > tolerance * largest)
      throw InputError(
          "{}: received {:g} from {} to {} and {:g} back, expected one distance; average the matrix with its "
          "transpose",
          list.source, other, excerpt(list.names[to]), excerpt(list.names[from]), lengths[i]);
    if (from != to && other == 0) cells[from * nodes + to] = cells[to * nodes + from] = lengths[i];
  }
  log.note(fmt::format("a matrix of the distances between {}; data.matrix=edges takes shortest paths instead",
                       counted(nodes, "node")));
  return matrix;
}

}  // namespace

GivenMetric GivenMetric::read(const Options& data, const Log& log, const NodeNames& known) {
  EdgeList list = read_edge_list(data, log, known);
  const std::vector<double> lengths = lengths_of(list, data, log);
  const Index nodes = list.names.size();
  if (known.size() == 0 && holds_distances(list, data)) {
    const Tensor matrix = symmetric_matrix(list, lengths, log);
    return {std::move(list.names), LengthGraph(nodes, {}, {}), matrix, list.format};
  }
  LengthGraph graph(nodes, list.edges, lengths);
  if (graph.edge_count() == 0)
    throw InputError("{} has only edges from a node to itself, expected some between two", list.source);
  const Index dropped = std::ssize(list.edges) - graph.edge_count();
  log.note(fmt::format("{} and {}; distances are those of shortest paths, in either direction{}",
                       counted(nodes, "node"), counted(graph.edge_count(), "edge"),
                       dropped > 0 ? fmt::format(", which leave out {}",
                                                 counted(dropped, "repeat or loop", "repeats or loops"))
                                   : ""));
  const bool lacks_lengths = list.weights.empty() && list.lengths.empty() &&
                             (list.format == "edges" || list.format.empty()) && !data.has("length");
  return {std::move(list.names), std::move(graph), {}, list.format, lacks_lengths};
}

}  // namespace horo
