#pragma once

#include <horo/framework/config/options.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/graph/adjacency.hpp>

namespace horo {

/// Training examples, one after another. Each is an anchor, its positive, and then its negatives.
struct Examples {
  Index negatives = 0;
  std::vector<Node> nodes;

  Index width() const { return negatives + 2; }
  Index size() const { return std::ssize(nodes) / width(); }
};

/// What an example costs, through the energy distance^power / temperature of each pair.
struct PairLoss {
  enum class Kind : std::uint8_t {
    /// The positive is to be picked from among the negatives (Nickel and Kiela 2017).
    softmax,
    /// Each pair is an edge with probability sigmoid(radius / temperature - energy) (Krioukov et al. 2010).
    fermi_dirac
  };

  Kind kind = Kind::softmax;
  double power = 1;
  double temperature = 1;
  double radius = 2;

  static std::vector<Option> options();
  static PairLoss from(const Options& options);

  /// The summed loss of examples begin ... end - 1, in differentiable ops: what the fused trainer must match.
  Tensor operator()(const Tensor& points, const Examples& examples, Index begin, Index end) const;
};

}  // namespace horo
