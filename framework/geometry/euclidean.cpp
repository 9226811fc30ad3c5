#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/euclidean_formulas.hpp>
#include <horo/framework/geometry/fused_factor.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/flat_formulas.hpp>
#include <horo/framework/ops/products.hpp>
#include <horo/framework/ops/row_op.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {
namespace {

// Flat space, with no cap on norms. Its maps at the origin only change a tensor's manifold mark.
class Euclidean final : public Manifold, public FusedFactor {
 public:
  Euclidean() : Manifold(0.0) {}

  std::string_view name() const override { return "euclidean"; }
  std::string description() const override { return "flat space"; }

  Tensor exp0(const Tensor& v) const override { return marked(vectors("exp0", v)); }
  Tensor log0(const Tensor& x) const override { return points("log0", x).on(nullptr); }

  Tensor exp(const Tensor& x, const Tensor& v) const override {
    return marked(points("exp", x) + vectors("exp", v));
  }
  Tensor log(const Tensor& x, const Tensor& y) const override { return points("log", y) - points("log", x); }

  Tensor transport(const Tensor& x, const Tensor& y, const Tensor& v) const override {
    return for_each_pair("transport", x, y, vectors("transport", v));
  }

  Tensor geodesic(const Tensor& x, const Tensor& y, const Tensor& t) const override {
    return marked(x + as_column(cast(t, x.dtype())) * log(x, y));
  }

  Tensor distance(const Tensor& x, const Tensor& y) const override { return norm(log(x, y)); }

  Tensor squared_distance(const Tensor& x, const Tensor& y) const override {
    const Tensor difference = log(x, y);
    return dot(difference, difference);
  }

  Tensor pairwise_distance(const Tensor& x, const Tensor& y) const override {
    return row_op("pairwise_distance", formulas::RootOfSquare{}, {}, {pairwise_squared_distance(x, y)});
  }

  Tensor pairwise_squared_distance(const Tensor& x, const Tensor& y) const override {
    return pairwise_squares(points("pairwise_distance", x), points("pairwise_distance", y));
  }

  Tensor batched_distance(const Tensor& x, const Tensor& y) const override { return pairwise_distance(x, y); }

  Tensor add(const Tensor& x, const Tensor& y) const override {
    return marked(points("add", x) + points("add", y));
  }

  Tensor add_to_tangent(const Tensor& v, const Tensor& y) const override {
    return vectors("add", v) + points("add", y);
  }

  Tensor scalar_mul(const Tensor& r, const Tensor& x) const override {
    return marked(as_column(cast(r, x.dtype())) * points("scalar_mul", x));
  }

  Tensor gyration(const Tensor& a, const Tensor& b, const Tensor& v) const override {
    return for_each_pair("gyration", a, b, points("gyration", v));
  }

  Tensor hyperplane_logits(const Tensor& x, const Tensor& offsets, const Tensor& normals) const override {
    require_hyperplanes(offsets, normals);
    return linear(points("hyperplane", x), normals) - dot(points("hyperplane", offsets), normals);
  }

  Tensor to_frame(const Tensor& x, const Tensor& v) const override { return transport(x, x, v); }
  Tensor from_frame(const Tensor& x, const Tensor& u) const override { return transport(x, x, u); }

  Tensor to_spatial(const Tensor& x) const override { return to_tangent(x); }
  Tensor from_spatial(const Tensor& s) const override { return from_tangent(s); }

  RowPart part(Op op, std::string_view /*name*/, std::initializer_list<Tensor> /*rows*/) const override {
    using formulas::SumOfRows;
    switch (op) {
      case Op::from_tangent:
      case Op::to_tangent:
        return part_of<SumOfRows<Row::x>>();
      case Op::add:
      case Op::add_to_tangent:
        return part_of<SumOfRows<Row::x, Row::y>>();
      case Op::gyration:
        return part_of<SumOfRows<Row::z>>();
      case Op::squared_distance:
        return part_of<formulas::SquaredOffset>();
      default:
        return part_of<SumOfRows<Row::y>>();
    }
  }

 private:
  template <class Formula>
  RowPart part_of() const {
    return {std::make_shared<CompiledRowFormula<Formula>>(Formula{}), curvature()};
  }

  Tensor weighted_midpoint(const Tensor& x, const Tensor& weights) const override {
    return marked(cast(matmul(weights, cast(x, DType::float64)), x.dtype()));
  }

  Tensor weighted_midpoints(const Tensor& x, const Tensor& weights) const override {
    return weighted_midpoint(x, weights);
  }

  // `v`, broadcast to the shape that a curved space would give.
  Tensor for_each_pair(std::string_view op, const Tensor& x, const Tensor& y, const Tensor& v) const {
    return broadcast_to(
        v, broadcast(op, broadcast(op, points(op, x).shape(), points(op, y).shape()), v.shape()));
  }
};

}  // namespace

ManifoldPtr euclidean() { return std::make_shared<Euclidean>(); }

}  // namespace horo
