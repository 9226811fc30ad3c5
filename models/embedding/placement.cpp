#include <horo/framework/ops/shape.hpp>
#include <horo/models/embedding/layout.hpp>
#include <horo/models/embedding/placement.hpp>
#include <horo/models/pairs/fused_trainer.hpp>

namespace horo {

Graph extended(const Graph& graph, const Options& data, const Log& log) {
  EdgeList list = read_edge_list(data, log, graph.names);
  GraphKind kind = graph.kind;
  if (data.has("reverse") && data.flag("reverse")) {
    for (Edge& edge : list.edges) std::swap(edge.from, edge.to);
  }
  kind.reversed = false;
  std::ranges::copy(kind.is_hierarchy ? graph.parents.edges() : graph.links(),
                    std::back_inserter(list.edges));
  return Graph::from(std::move(list), kind, log);
}

Embedding place_newcomers(const Graph& graph, const Tensor& placed, const PairLoss& loss,
                          const PairSampling& sampling, std::uint64_t seed) {
  // Against fixed points the problem is small and well behaved, so these need no setting.
  constexpr int epochs = 200;
  constexpr Index block_size = 256;
  const double first_rate = 0.1 * loss.temperature;

  const auto first_new = static_cast<Node>(placed.rows());
  Random random(seed, "placement");
  const Tensor points = lay_out_newcomers(graph, placed, random);
  std::vector<Edge> pairs = graph.pairs.edges();
  std::erase_if(pairs, [&](Edge pair) { return std::max(pair.from, pair.to) < first_new; });
  GraphPairs source(graph, std::move(pairs), {}, sampling, random);

  const PointTable table(points);
  const FusedTrainer trainer(table, loss, points.dtype(), first_new);
  Examples examples;
  for (int epoch = 0; epoch < epochs; ++epoch) {
    const Index blocks = source.start_epoch(table, block_size, false, random, nullptr);
    for (Index block = 0; block < blocks; ++block) {
      source.draw(block, random, examples);
      trainer.descend(examples, first_rate * (epochs - epoch) / epochs);
    }
  }
  table.write_to(points, first_new);
  const std::vector<std::string>& names = graph.names.all();
  return {{names.begin() + first_new, names.end()}, slice(points, 0, first_new, graph.nodes())};
}

}  // namespace horo
