#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>

#include <horo/framework/ops/ops.hpp>
#include <horo/models/distances/distortion.hpp>
#include <horo/models/distances/metric_start.hpp>
#include <horo/models/distances/sarkar.hpp>
#include <horo/models/distances/scaling.hpp>
#include <horo/models/embedding/layout.hpp>

namespace horo {
namespace {

double tune(const char* name, double fallback) {
  const char* text = std::getenv(name);
  return text ? std::atof(text) : fallback;
}

double curvature_of(const Manifold& space) {
  return space.has(Ability::constant_curvature) ? -space.c_of_any_sign().item() : 0;
}

// A layout is given as tangent vectors at the origin.
class StartChooser {
 public:
  StartChooser(const MetricDataset& data, const Manifold& manifold, Index dim, DType dtype, Random& random)
      : data_(data),
        manifold_(manifold),
        factors_(manifold.factors(dim)),
        dim_(dim),
        dtype_(dtype),
        random_(random),
        landmarks_(scaling_landmarks(data, dim)),
        judged_(some_of(data.training, 32)),
        flat_(classical_scaling(landmarks_, dim)) {}

  void offer_flat_scaling() {
    const Tensor layout = dealt(flat_);
    const double radius = largest_magnitude(norm(layout)) + 1e-12;
    for (const double size : {tune("SZ", 2)}) offer(layout * (size * curvature_radius() / radius), "flat");
  }

  // At sizes up to that at which the largest distance fits.
  void offer_curved_scaling() {
    const double k = curvature_of(manifold_);
    if (k == 0) return;
    const double diameter = largest_magnitude(landmarks_.table);
    const std::vector<double> angles =
        k > 0 ? std::vector{std::numbers::pi, 2.8, 2.4, 1.6, 0.8} : std::vector{1.0, 2.0, 4.0, 8.0};
    for (const double angle : angles) {
      const double size = angle / (std::sqrt(std::abs(k)) * diameter);
      offer(size * classical_scaling(landmarks_, dim_, k * size * size), "curved");
    }
  }

  // Each hyperbolic factor gets a tree with another root.
  void offer_trees() {
    const LengthGraph& graph = data_.given->graph;
    if (graph.edge_count() == 0 || tune("TREE", 1) == 0) return;
    std::vector<Tensor> parts;
    for (const Manifold::Factor& factor : factors_) {
      if (!(curvature_of(*factor.space) < 0) || factor.dim < 2) {
        parts.push_back(Tensor::zeros({data_.nodes(), factor.dim}, DType::float64));
        continue;
      }
      const LengthGraph::Paths tree =
          graph.paths_from(central_node(graph, static_cast<Node>(random_.below(graph.nodes()))));
      const double height = tree.lengths[tree.order.back()];
      if (!(height > 0)) return;
      const double stretch = tune("TR", 1) * largest_start_radius(*factor.space, dtype_) / height;
      parts.push_back(
          factor.space->to_tangent(sarkar_points(tree, *factor.space, factor.dim, stretch, random_)));
    }
    offer(concatenate(parts, 1), "tree");
  }

  // Points with the same distances to all landmarks must not coincide, and an axis that is all zero would
  // stay so.
  Tensor best() const {
    const double jitter = 0.01 * least_distortion_ / std::sqrt(dim_);
    return manifold_.frame_exp(best_, Tensor::normal(best_.shape(), jitter, random_, DType::float64));
  }

 private:
  // The least of the factors' radii of curvature, or 1.
  double curvature_radius() const {
    double most = 0;
    for (const Manifold::Factor& factor : factors_)
      most = std::max(most, std::abs(curvature_of(*factor.space)));
    const double radius = most > 0 ? 1 / std::sqrt(most) : 1;
    return std::min(radius, manifold_.max_radius(dtype_) / std::numbers::pi);
  }

  // The axes go to the factors in turn, so that each gets some of the long ones.
  Tensor dealt(const Tensor& layout) const {
    std::vector<Index> axis_of(dim_);
    for (Index turn = 0, axis = 0; axis < dim_; ++turn) {
      for (const Manifold::Factor& factor : factors_) {
        if (turn < factor.dim) axis_of[factor.first + turn] = axis++;
      }
    }
    return transpose(gather_rows(transpose(layout), axis_of));
  }

  void offer(const Tensor& layout, const char* name) {
    const Tensor points = manifold_.from_tangent(layout);
    const double distortion = BestFactor(points, judged_).distortion;
    if (tune("SAY", 0) > 0) fmt::print("{} {}\n", name, distortion);
    if (best_.defined() && !(distortion < least_distortion_)) return;
    best_ = points;
    least_distortion_ = distortion;
  }

  const MetricDataset& data_;
  const Manifold& manifold_;
  std::vector<Manifold::Factor> factors_;
  Index dim_;
  DType dtype_;
  Random& random_;
  DistanceRows landmarks_, judged_;
  Tensor flat_;
  Tensor best_;
  double least_distortion_ = 1;
};

}  // namespace

DistanceRows scaling_landmarks(const MetricDataset& data, Index dim) {
  return some_of(data.training, std::max<Index>(128, 2 * dim));
}

Tensor start_for_metric(const MetricDataset& data, const Manifold& manifold, Index dim, DType dtype,
                        Random& random) {
  StartChooser chooser(data, manifold, dim, dtype, random);
  chooser.offer_flat_scaling();
  if (tune("CURVED", 1) > 0) chooser.offer_curved_scaling();
  chooser.offer_trees();
  return cast(chooser.best().detach(), dtype);
}

}  // namespace horo
