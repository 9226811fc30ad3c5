#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <tuple>

#include <horo/framework/ops/ops.hpp>
#include <horo/models/distances/distortion.hpp>
#include <horo/models/distances/metric_start.hpp>
#include <horo/models/distances/sarkar.hpp>
#include <horo/models/distances/scaling.hpp>

namespace horo {
namespace {

double k_of(const Manifold& space) {
  return space.has(Ability::constant_curvature) ? -space.c_of_any_sign().item() : 0;
}

double root_mean_square(const Tensor& rows) { return std::sqrt(mean(dot(rows, rows)).item()) + 1e-12; }

// The least of a function with one minimum between `low` and `high`, by golden-section search.
double least_between(double low, double high, int steps, const std::function<double(double)>& function) {
  constexpr double ratio = std::numbers::phi - 1;
  double inner = low + ratio * (high - low);
  double least = function(inner);
  for (int step = 0; step < steps; ++step) {
    const double other = low + high - inner;
    const double value = function(other);
    ((other < inner) == (value < least) ? high : low) = value < least ? inner : other;
    if (value < least) std::tie(inner, least) = std::pair(other, value);
  }
  return inner;
}

// Layouts, as tangent vectors at the origin.
class Layouts {
 public:
  Layouts(const MetricDataset& data, const Manifold& manifold, Index dim, DType dtype)
      : data_(data),
        manifold_(manifold),
        factors_(manifold.factors(dim)),
        dim_(dim),
        dtype_(dtype),
        landmarks_(scaling_landmarks(data, dim)) {}

  // Flat scaling, whose axes go to the factors in turn, so that each gets some of the long ones. Training
  // changes its size only slowly, so it starts large enough for curvature to tell. A sphere's learned k is
  // set to suit its part.
  Tensor flat_scaling() const {
    constexpr double hyperbolic_radius = 3;
    constexpr double spherical_radius = 1;
    std::vector<Index> axis_of(dim_);
    for (Index turn = 0, axis = 0; axis < dim_; ++turn) {
      for (const Manifold::Factor& factor : factors_) {
        if (turn < factor.dim) axis_of[factor.first + turn] = axis++;
      }
    }
    const Tensor layout = transpose(gather_rows(transpose(classical_scaling(landmarks_, dim_)), axis_of));
    const double whole = root_mean_square(layout);
    double size = hyperbolic_radius / whole;
    for (const Manifold::Factor& factor : factors_) {
      const Tensor own = factor.vectors_of(layout);
      const double k = k_of(*factor.space);
      if (k < 0) size = std::min(size, hyperbolic_radius / (whole * std::sqrt(-k)));
      if (k > 0 && !adjusts(factor))
        size = std::min(size, spherical_radius / (root_mean_square(own) * std::sqrt(k)));
      if (k <= 0)
        size =
            std::min(size, 0.7 * factor.space->max_radius(dtype_) / (largest_magnitude(norm(own)) + 1e-12));
    }
    for (const Manifold::Factor& factor : factors_) {
      const double k = std::pow(spherical_radius / (size * root_mean_square(factor.vectors_of(layout))), 2);
      if (adjusts(factor)) factor.space->c_of_any_sign().assign(Tensor::scalar(-std::clamp(k, 0.01, 10.0)));
    }
    return size * layout;
  }

  // Scaling in the space's own curvature, at the size that suits the landmarks best.
  Tensor curved_scaling() const {
    const double k = k_of(manifold_);
    if (k == 0) return {};
    const DistanceRows among{indices(std::ssize(landmarks_.sources)),
                             transpose(gather_rows(transpose(landmarks_.table), landmarks_.sources))};
    const auto at_size = [&](const DistanceRows& rows, double size) {
      return size * classical_scaling(rows, dim_, k * size * size);
    };
    const double largest =
        (k > 0 ? std::numbers::pi : 12) / (std::sqrt(std::abs(k)) * largest_magnitude(landmarks_.table));
    return at_size(landmarks_, least_between(0, largest, 20, [&](double size) {
                     return BestFactor(manifold_.from_tangent(at_size(among, size)), among).distortion;
                   }));
  }

  // Each hyperbolic factor gets a tree of shortest paths, as large as fits. The other factors stay at their
  // origins.
  Tensor trees(Random& random) const {
    constexpr double fraction_of_max_radius = 0.9;
    const LengthGraph& graph = *data_.skeleton;
    const auto holds_tree = [](const Manifold::Factor& factor) {
      return k_of(*factor.space) < 0 && factor.dim > 1;
    };
    if (graph.edge_count() == 0 || std::ranges::none_of(factors_, holds_tree)) return {};
    std::vector<Tensor> parts;
    for (const Manifold::Factor& factor : factors_) {
      parts.push_back(Tensor::zeros({data_.nodes(), factor.dim}, DType::float64));
      if (!holds_tree(factor)) continue;
      const LengthGraph::Paths tree =
          graph.paths_from(central_node(graph, static_cast<Node>(random.below(graph.nodes()))));
      const double height = tree.lengths[tree.order.back()];
      if (!(height > 0) || std::ssize(tree.order) < graph.nodes()) return {};
      const double stretch = fraction_of_max_radius * factor.space->max_radius(dtype_) / height;
      parts.back() =
          factor.space->to_tangent(sarkar_points(tree, *factor.space, factor.dim, stretch, random));
    }
    return concatenate(parts, 1);
  }

 private:
  bool adjusts(const Manifold::Factor& factor) const {
    return manifold_.is_product() && k_of(*factor.space) > 0 && factor.space->learns_curvature();
  }

  const MetricDataset& data_;
  const Manifold& manifold_;
  std::vector<Manifold::Factor> factors_;
  Index dim_;
  DType dtype_;
  DistanceRows landmarks_;
};

}  // namespace

DistanceRows scaling_landmarks(const MetricDataset& data, Index dim) {
  return some_of(data.training, std::max<Index>(128, 2 * dim));
}

Tensor start_for_metric(const MetricDataset& data, const Manifold& manifold, Index dim, DType dtype,
                        Random& random) {
  const Layouts layouts(data, manifold, dim, dtype);
  const DistanceRows judged = some_of(data.training, 32);
  const auto distortion_of = [&](const Tensor& layout) {
    return BestFactor(manifold.from_tangent(layout), judged).distortion;
  };
  const Tensor trees = layouts.trees(random);
  Tensor best = data.is_tree ? trees : Tensor();
  if (!best.defined()) {
    // The large layout is distorted at first and trains well, so another must be far better to replace it.
    best = layouts.flat_scaling();
    double to_beat = 0.3 * distortion_of(best);
    for (const Tensor& other : {0.1 * best, layouts.curved_scaling(), trees}) {
      if (const double distortion = other.defined() ? distortion_of(other) : to_beat; distortion < to_beat)
        std::tie(best, to_beat) = std::pair(other, distortion);
    }
  }
  // Points with the same distances to all landmarks must not coincide, and an axis that is all zero would
  // stay so.
  const double jitter = 0.01 * distortion_of(best) * std::min(1.0, root_mean_square(best)) / std::sqrt(dim);
  return cast(manifold
                  .frame_exp(manifold.from_tangent(best),
                             Tensor::normal(best.shape(), jitter, random, DType::float64))
                  .detach(),
              dtype);
}

}  // namespace horo
