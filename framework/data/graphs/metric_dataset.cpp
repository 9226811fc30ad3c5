#include <algorithm>
#include <cmath>
#include <numeric>

#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/memory.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/edge_list_file.hpp>
#include <horo/framework/data/graphs/metric_dataset.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {
namespace {

using Reach = LengthGraph::Reach;

float in_units(double length, double unit, Index nodes) {
  return std::isinf(length) || length < unit * DistanceRows::least_distance(nodes)
             ? 0
             : static_cast<float>(length / unit);
}

std::vector<double> distances_from(const GivenMetric& metric, Index source) {
  if (metric.matrix.defined()) return slice(metric.matrix, 0, source, source + 1).to_vector();
  return metric.graph.paths_from(static_cast<Node>(source)).lengths;
}

std::vector<Reach> nearest_to(const GivenMetric& metric, Index source, Index count) {
  if (!metric.matrix.defined()) return metric.graph.nearest(static_cast<Node>(source), count);
  std::vector<Reach> all;
  for (Node node = 0; const double length : distances_from(metric, source)) {
    if (length > 0) all.push_back({length, node});
    ++node;
  }
  const auto end = all.begin() + std::min(count, std::ssize(all));
  std::partial_sort(all.begin(), end, all.end());
  return {all.begin(), end};
}

// The mean of the distances from the first node that has any.
double unit_of(const GivenMetric& metric) {
  for (Index source = 0; source < metric.names.size(); ++source) {
    if (!metric.matrix.defined() && (metric.graph[source].empty() || metric.graph[source].back().length == 0))
      continue;
    std::vector<double> lengths = distances_from(metric, source);
    std::erase_if(lengths, [](double length) { return length == 0 || std::isinf(length); });
    double mean = 0;
    for (const double length : lengths) mean += length / static_cast<double>(lengths.size());
    if (mean > 0) return mean;
  }
  throw InputError("received distances that are all 0, expected some above it");
}

void add_near_pairs(MetricDataset& dataset, const GivenMetric& metric) {
  const Index nodes = metric.names.size();
  dataset.near_nodes = Tensor::zeros({MetricDataset::near_count, nodes}, DType::int64);
  dataset.near_distances = Tensor::zeros({MetricDataset::near_count, nodes}, DType::float32);
  parallel_for(nodes, 64,
               [&, others = dataset.near_nodes.data<Index>(), lengths = dataset.near_distances.data<float>()](
                   Index begin, Index end) {
                 for (Index node = begin; node < end; ++node) {
                   for (Index at = node;
                        const Reach& near : nearest_to(metric, node, MetricDataset::near_count)) {
                     others[at] = near.node;
                     lengths[at] = in_units(near.length, dataset.unit, nodes);
                     at += nodes;
                   }
                 }
               });
}

// Prim's algorithm, on a table of all pairs. If they are the distances in a tree, this is that tree.
LengthGraph spanning_tree(const Tensor& table, double unit) {
  std::vector<Reach> nearest(table.rows(), {INFINITY, 0});
  std::vector<Node> outside(table.rows() - 1);
  std::iota(outside.begin(), outside.end(), 1);
  std::vector<Edge> edges;
  std::vector<double> lengths;
  for (Node last = 0; !outside.empty(); outside.pop_back()) {
    const float* row = table.data<const float>() + last * table.width();
    for (const Node node : outside) nearest[node] = std::min(nearest[node], Reach{unit * row[node], last});
    std::swap(*std::ranges::min_element(outside, {}, [&](Node node) { return nearest[node].length; }),
              outside.back());
    last = outside.back();
    edges.push_back({last, nearest[last].node});
    lengths.push_back(nearest[last].length);
  }
  return {table.rows(), edges, lengths};
}

void add_skeleton(MetricDataset& dataset) {
  constexpr Index checked_sources = 8;
  constexpr double tolerance = 1e-3;
  const Index nodes = dataset.nodes();
  const LengthGraph& graph = dataset.given->graph;
  const bool is_dense = graph.edge_count() == 0 || graph.edge_count() > std::max(nodes, nodes * nodes / 4);
  dataset.skeleton = is_dense && dataset.has_all_pairs()
                         ? std::make_shared<LengthGraph>(spanning_tree(dataset.training.table, dataset.unit))
                         : std::shared_ptr<const LengthGraph>(dataset.given, &graph);
  dataset.is_tree = dataset.skeleton->edge_count() == nodes - 1;
  const Index rows = std::ssize(dataset.training.sources);
  for (Index row = 0; row < rows && dataset.is_tree; row += divide_up(rows, checked_sources)) {
    dataset.is_tree = std::ranges::equal(
        dataset.skeleton->paths_from(static_cast<Node>(dataset.training.sources[row])).lengths,
        dataset.training.table.values<const float>().subspan(row * nodes, nodes),
        [&](double along, double given) {
          return std::abs(along / dataset.unit - given) <=
                 tolerance * given + (given == 0 ? DistanceRows::least_distance(nodes) : 0);
        });
  }
}

void warn_of_pairs_left_out(const GivenMetric& metric, const DistanceRows& rows, double unit,
                            const Log& log) {
  const Index nodes = metric.names.size();
  if (!metric.matrix.defined()) {
    const Index count = std::ssize(components(Adjacency::undirected(nodes, metric.graph.edges().first)));
    if (count > 1)
      return log.warn(
          fmt::format("the graph has {}; pairs without a path are left out of training and of the scores, "
                      "and may lie anywhere",
                      counted(count, "component")));
  }
  const Index zeros = std::ranges::count(rows.table.values<const float>(), 0.0F) - std::ssize(rows.sources);
  if (zeros > 0)
    log.note(fmt::format("pairs nearer than {:.2g} count as one point, and are left out of the scores: {}",
                         unit * DistanceRows::least_distance(nodes),
                         fmt::group_digits(std::ssize(rows.sources) == nodes ? zeros / 2 : zeros)));
}

std::unique_ptr<Dataset> read_metric(const Options& data, const DataContext& context) {
  constexpr Index scored_sources = 64;
  auto metric = std::make_shared<GivenMetric>(GivenMetric::read(data, context.log));
  const Index nodes = metric->names.size();
  auto dataset = std::make_unique<MetricDataset>();
  dataset->format = metric->format;
  dataset->unit = unit_of(*metric);
  const auto [edges, lengths] = metric->graph.edges();
  Digest digest = Digest().add(metric->names.all()).add(edges).add(lengths);
  dataset->digest = (metric->matrix.defined() ? digest.add(metric->matrix.bytes()) : digest).hex();

  const bool is_small = metric->matrix.defined() || nodes <= MetricDataset::most_nodes_for_all_pairs;
  const Index landmarks = data.text("landmarks") != "auto" ? data.integer("landmarks")
                          : is_small                       ? nodes
                                                           : 512;
  std::vector<Index> order = indices(nodes);
  if (landmarks >= nodes) {
    dataset->training = dataset->scored = DistanceRows::of(*metric, order, dataset->unit);
  } else {
    Random(context.seed, "landmarks").shuffle(order);
    const auto first_scored = order.begin() + landmarks;
    dataset->training = DistanceRows::of(*metric, {order.begin(), first_scored}, dataset->unit);
    dataset->scored = DistanceRows::of(
        *metric, {first_scored, first_scored + std::min(scored_sources, nodes - landmarks)}, dataset->unit);
    context.log.note(fmt::format(
        "training takes the distances from {} and between near nodes; the scores are of those from {}",
        counted(landmarks, "landmark"), counted(std::ssize(dataset->scored.sources), "other node")));
  }
  dataset->split_digest = Digest().add(dataset->scored.sources).hex();
  add_near_pairs(*dataset, *metric);
  warn_of_pairs_left_out(*metric, dataset->scored, dataset->unit, context.log);
  metric->matrix = {};
  dataset->given = std::move(metric);
  add_skeleton(*dataset);
  return dataset;
}

}  // namespace

DistanceRows DistanceRows::of(const GivenMetric& metric, std::vector<Index> sources, double unit) {
  const Index nodes = metric.names.size();
  require_memory(
      fmt::format("the distances from {} to {}", fmt::group_digits(sources.size()), counted(nodes, "node")),
      sizeof(float) * static_cast<double>(std::ssize(sources) * nodes));
  const Tensor table = Tensor::empty({std::ssize(sources), nodes}, DType::float32, Device::cpu);
  parallel_for(std::ssize(sources), 1, [&, cells = table.data<float>()](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
      std::ranges::transform(distances_from(metric, sources[row]), cells + row * nodes,
                             [&](double length) { return in_units(length, unit, nodes); });
    }
  });
  return {std::move(sources), table};
}

DistanceRows DistanceRows::rows(std::span<const Index> positions) const {
  std::vector<Index> chosen;
  chosen.reserve(positions.size());
  for (const Index position : positions) chosen.push_back(sources[position]);
  return {std::move(chosen), gather_rows(table, positions)};
}

void register_metric_source(Registry& registry) {
  std::vector<Option> options = edge_list_options(
      "Edges with optional lengths, a tree with branch lengths, or a square matrix of distances.");
  *std::ranges::find(options, "weight", &Option::name) = {
      "length", type::text(), Option::unset,
      "The column or attribute of lengths, or none. If not set: one with length, distance, cost or km in its "
      "name, one named weight, or the third column of three."};
  const std::vector<Option> own{
      {"matrix", type::choice({"auto", "distances", "edges"}), "auto",
       "Whether the file gives every pair's distance as it is, or edges, between which paths are found. auto "
       "takes a matrix for distances if three quarters of its pairs have one."},
      {"landmarks", type::integer_or("auto", 2), "auto",
       "How many nodes have their distances to all others kept. auto is all of a matrix or of up to 6,000 "
       "nodes, and otherwise 512."}};
  registry.add<DataKind>(
      "metric", "The distances between some things: along the edges of a graph or tree, or in a matrix.",
      options + own, read_metric);
}

}  // namespace horo
