#include <horo/framework/geometry/hyperbolic/trigonometry.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/manifold/gyroplanes.hpp>

namespace horo {
namespace {

// A normal of length zero has no direction, and gives zero.
constexpr double least_normal_length = 1e-15;

}  // namespace

Gyroplanes::Gyroplanes(const LayerContext& context, Index planes) : Layer(context) {
  if (!takes_points().has(Ability::lorentz_coordinates)) takes_points(Ability::hyperplanes);
  gives({planes});
  normals_ = add_parameter("normals", starting_weights(planes, context));
  distances_ = add_parameter("distances", starting_bias(planes, context));
}

// On the hyperboloid, sinh of the distance from a hyperplane is linear in the point: one matrix product.
Tensor Gyroplanes::forward(const Tensor& x, const Pass& pass) {
  if (x.rank() != 2) return forward_as_rows(x, pass);
  const Manifold& manifold = *input().manifold;
  if (!manifold.has(Ability::lorentz_coordinates)) {
    const Tensor directions = normals_ / (norm(normals_, Axis::keep) + least_normal_length);
    return manifold.hyperplane_logits(x, manifold.from_tangent(directions * as_column(distances_)), normals_);
  }
  const Tensor c = cast(manifold.curvature(), x.dtype());
  const Tensor spatial = manifold.to_spatial(x);
  const Tensor lifted = concatenate({spatial, sqrt(1 + c * dot(spatial, spatial, Axis::keep))}, 1);
  return from_products([&](const Tensor& planes) { return linear(lifted, planes); });
}

Tensor Gyroplanes::from_products(const std::function<Tensor(const Tensor&)>& product) const {
  const Manifold& manifold = *input().manifold;
  const Tensor lengths = norm(normals_, Axis::keep) + least_normal_length;
  const Tensor r = as_column(distances_);
  const Tensor planes =
      concatenate({normals_ * curved_cosh(r, manifold), -lengths * curved_sinh(r, manifold)}, 1);
  if (manifold.is_flat()) return product(planes);
  const Tensor units = lengths / sqrt(cast(manifold.curvature(), planes.dtype()));
  return asinh(product(planes / units)) * sum(units, 1);
}

FullyConnected::FullyConnected(const LayerContext& context, Index dim)
    : Layer(context), planes_(&add_child("planes", std::make_unique<Gyroplanes>(context, dim))) {
  takes_points(Ability::lorentz_coordinates);
  gives({dim, input().manifold});
}

Tensor FullyConnected::forward(const Tensor& x, const Pass& pass) {
  const Manifold& manifold = *input().manifold;
  return manifold.from_spatial(curved_sinh(planes_->forward(x, pass), manifold));
}

void register_gyroplanes(Registry& registry) {
  registry.add<LayerKind>("fully_connected", "The fully connected layer of HNN++. Points to points.",
                          {dim_option()}, [](const Options& options, const LayerContext& context) {
                            return std::make_unique<FullyConnected>(context,
                                                                    dim_or(options, context.default_dim));
                          });
  registry.add<LayerKind>(
      "gyroplanes", "Scaled distances from hyperplanes: the logistic regression of HNN++. Points to vectors.",
      {dim_option("The number of hyperplanes; if not set, the number of classes, or else model.dim.")},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<Gyroplanes>(
            context, dim_or(options, context.classes > 0 ? context.classes : context.default_dim));
      });
}

}  // namespace horo
