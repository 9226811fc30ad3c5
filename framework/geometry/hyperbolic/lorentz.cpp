#include <horo/framework/geometry/hyperbolic/hyperbolic.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

class Hyperboloid final : public Hyperbolic<HyperboloidChart> {
 public:
  using Hyperbolic::Hyperbolic;
  std::string_view name() const override { return "lorentz"; }
  Tensor ambient(const Tensor& x) const override { return to(Coordinates::hyperboloid, x); }
  Tensor from_ambient(const Tensor& values) const override { return from(Coordinates::hyperboloid, values); }
  Tensor ambient_vector(const Tensor& x, const Tensor& v) const override {
    const Tensor time = dot(x.on(nullptr), v, Axis::keep) / slice(ambient(x), -1, 0, 1);
    return pad(time, -1, 0, v.width()) + pad(v, -1, 1, 0);
  }
  Tensor from_ambient_vector(const Tensor& /*x*/, const Tensor& values) const override {
    return slice(values, -1, 1, values.width());
  }
};

}  // namespace

ManifoldPtr lorentz(double c, Curvature curvature) { return std::make_shared<Hyperboloid>(c, curvature); }

}  // namespace horo
