#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/models/embedding/layout.hpp>
#include <horo/models/embedding/placement.hpp>
#include <horo/models/pairs/fused_trainer.hpp>

namespace horo {

namespace {

// FusedTrainer::descend for any loss and geometry. The rows before `first_free` do not move.
void descend_on_tape(const Tensor& points, Node first_free, const PairLoss& loss, const Examples& examples,
                     double rate) {
  const Manifold& manifold = *points.manifold();
  const Tensor tracked = points.detach().track();
  for (Index i = 0; i < examples.size(); ++i) {
    {
      Tape tape;
      tape.backward(examples.loss(loss, tracked, i, i + 1));
    }
    const auto [rows, gradient] = tracked.sparse_grad();
    tracked.clear_grad();
    const auto first = std::ranges::lower_bound(rows, first_free);
    const std::span<const Index> free_rows(first, rows.end());
    const Tensor x = gather_rows(points, free_rows);
    const Tensor step =
        -rate * manifold.frame_gradient(x, slice(gradient, 0, first - rows.begin(), gradient.rows()));
    scatter_rows(points, free_rows, manifold.frame_exp(x, step));
  }
}

}  // namespace

Embedding place_new_nodes(const Graph& graph, const Tensor& placed, const PairTraining& training,
                          const PairSampling& sampling, std::uint64_t seed) {
  // With the old points fixed, the problem is small and well behaved, so these need not be options.
  constexpr int epochs = 200;
  constexpr Index block_size = 256;
  const double first_rate = 0.1 * training.temperature();

  const auto first_new = static_cast<Node>(placed.rows());
  Random random(seed, "placement");
  const Tensor points = lay_out_new_nodes(graph, placed, random);
  std::vector<Edge> pairs = graph.pairs.edges();
  std::erase_if(pairs, [&](Edge pair) { return std::max(pair.from, pair.to) < first_new; });
  GraphPairs source(graph, std::move(pairs), {}, sampling, random);

  const DistanceLoss* fused_loss = FusedTrainer::fused_form(training.loss(), *points.manifold());
  PointSet set(points, training.nearness());
  Examples examples;
  for (int epoch = 0; epoch < epochs; ++epoch) {
    const double left = static_cast<double>(epochs - epoch) / epochs;
    const double rate = first_rate * (epochs - epoch) / epochs;
    if (fused_loss == nullptr) set = PointSet(points, training.nearness());
    const Index blocks = source.start_epoch(set, block_size, false, random, nullptr);
    for (Index block = 0; block < blocks; ++block) {
      source.draw(block, random, examples);
      if (fused_loss != nullptr) {
        FusedTrainer(set, *fused_loss, points.dtype(), first_new)
            .descend(examples, {rate, training.angular_rate() * left});
      } else {
        descend_on_tape(points, first_new, training.loss(), examples, rate);
      }
    }
  }
  if (fused_loss != nullptr) set.write_to(points, first_new);

  const std::vector<std::string>& names = graph.names.all();
  return {{names.begin() + first_new, names.end()}, slice(points, 0, first_new, graph.nodes())};
}

}  // namespace horo
