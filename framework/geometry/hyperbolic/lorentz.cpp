#include <horo/framework/geometry/hyperbolic/hyperbolic.hpp>

namespace horo {
namespace {

class Hyperboloid final : public Hyperbolic<HyperboloidChart> {
 public:
  using Hyperbolic::Hyperbolic;
  std::string_view name() const override { return "lorentz"; }
  Tensor ambient(const Tensor& x) const override { return to(Coordinates::hyperboloid, x); }
  Tensor from_ambient(const Tensor& values) const override { return from(Coordinates::hyperboloid, values); }
};

}  // namespace

ManifoldPtr lorentz(double c, Curvature curvature) { return std::make_shared<Hyperboloid>(c, curvature); }

}  // namespace horo
