#include <horo/framework/geometry/hyperbolic/hyperbolic.hpp>

namespace horo {
namespace {

class PoincareBall final : public Hyperbolic<BallChart> {
 public:
  using Hyperbolic::Hyperbolic;
  std::string_view name() const override { return "poincare"; }
  Tensor ambient(const Tensor& x) const override { return to(Coordinates::ball, x); }
  Tensor from_ambient(const Tensor& values) const override { return from(Coordinates::ball, values); }
};

}  // namespace

ManifoldPtr poincare(double c, Curvature curvature) { return std::make_shared<PoincareBall>(c, curvature); }

}  // namespace horo
