// A custom geometry, as a plugin: the flat torus, in which each coordinate wraps around.
#include <cmath>

#include <horo/horo.hpp>

using namespace horo;

class Torus : public Manifold {
 public:
  explicit Torus(double period) : Manifold({Ability::hyperplanes}, 0), period_(period) {}

  std::string_view name() const override { return "torus"; }
  std::string description() const override { return fmt::format("the torus of period {}", period_); }

  Tensor exp(const Tensor& x, const Tensor& v) const override { return project(x + v); }
  Tensor log(const Tensor& x, const Tensor& y) const override { return wrapped(y - x); }
  Tensor distance(const Tensor& x, const Tensor& y) const override { return norm(log(x, y)); }
  // Transport is the identity. The sum only broadcasts the result to the shape of all three arguments.
  Tensor transport(const Tensor& x, const Tensor& y, const Tensor& v) const override {
    return v + 0 * (x + y);
  }
  Tensor riemannian_gradient(const Tensor& /*x*/, const Tensor& grad) const override { return grad; }
  Tensor project(const Tensor& x) const override { return marked(wrapped(x)); }

  double max_radius(DType /*dtype*/) const override { return period_ / 2; }

  // Optional: the layer mlr needs it. A hyperplane is measured from where it passes through its offset.
  Tensor hyperplane_logits(const Tensor& x, const Tensor& offsets, const Tensor& normals) const override {
    return dot(log(offsets, expand_dims(x, 1)), normals);
  }

 private:
  // Into the range ± period / 2. The number of turns is a constant, so it needs no gradient.
  Tensor wrapped(const Tensor& x) const {
    return x - period_ * map_elements([](auto turns) { return std::round(turns); }, x.detach() / period_);
  }

  double period_;
};

HORO_PLUGIN(registry) {
  registry.add<GeometryKind>(
      "torus", "Flat space in which each coordinate wraps around.",
      {{"period", type::positive(), "10", "The length of one turn."}},
      [](const Options& options) { return std::make_shared<Torus>(options.number("period")); });
}
