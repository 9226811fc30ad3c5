#pragma once

#include <vector>

#include <horo/framework/graph/adjacency.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/models/pairs/pair_loss.hpp>

namespace horo {

/// Training examples in one flat array. Each is an anchor, its positive, and then its negatives.
struct Examples {
  Index negatives = 0;
  std::vector<Node> nodes;

  Index width() const { return negatives + 2; }
  Index size() const { return std::ssize(nodes) / width(); }

  /// The summed loss of examples begin ... end - 1, whose nodes are rows of `points`.
  Tensor loss(const PairLoss& pair_loss, const Tensor& points, Index begin, Index end) const {
    const std::vector<Index> used(nodes.begin() + begin * width(), nodes.begin() + end * width());
    const Tensor rows = reshape(gather_rows(points, used), {end - begin, width(), points.width()});
    const Tensor anchors = slice(rows, 1, 0, 1);
    return pair_loss(anchors, slice(rows, 1, 1, width()));
  }
};

/// The rates of a step on one example.
struct StepRates {
  double riemannian;
  /// See angular_step.hpp.
  double angular = 0;
};

/// The examples of several blocks, where the kernels of a launch can read them.
struct DrawnBlocks {
  const Node* nodes;
  Index negatives;
  /// The index of each block's first example, and then their number.
  std::vector<Index> starts;
};

}  // namespace horo
