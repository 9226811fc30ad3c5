#include <horo/framework/ops/ops.hpp>
#include <horo/models/pairs/pair_loss.hpp>

namespace horo {

std::vector<Option> PairLoss::options() {
  return {
      {"loss", type::choice({"softmax", "fermi_dirac"}), "softmax",
       "Whether to pick the related node from among the negatives, or to judge each pair alone."},
      {"power", type::positive(), "1", "The power of the distance in the loss."},
      {"temperature", type::positive(), "1", "What that is divided by."},
      {"radius", type::number(), "2",
       "For fermi_dirac: the distance, to that power, at which an edge is as likely as not."},
  };
}

PairLoss PairLoss::from(const Options& options) {
  return {options.text("loss") == "softmax" ? Kind::softmax : Kind::fermi_dirac, options.number("power"),
          options.number("temperature"), options.number("radius")};
}

Tensor PairLoss::operator()(const Tensor& points, const Examples& examples, Index begin, Index end) const {
  const Index width = examples.width();
  const std::vector<Index> nodes(examples.nodes.begin() + begin * width,
                                 examples.nodes.begin() + end * width);
  const Tensor rows = reshape(gather_rows(points, nodes), {end - begin, width, points.width()});
  const Tensor anchors = slice(rows, 1, 0, 1);
  const Tensor others = slice(rows, 1, 1, width);
  const Manifold& manifold = *points.manifold();
  const Tensor powers = power == 2 ? manifold.squared_distance(anchors, others)
                                   : pow(manifold.distance(anchors, others), power);
  const Tensor logits = (radius - powers) / temperature;
  const Tensor of_positive = sum(slice(logits, 1, 0, 1));
  return sum(kind == Kind::softmax ? logsumexp(logits) : softplus(logits)) - of_positive;
}

}  // namespace horo
