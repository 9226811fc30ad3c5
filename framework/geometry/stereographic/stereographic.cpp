#include <cmath>
#include <limits>
#include <numbers>

#include <fmt/format.h>

#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/geometries.hpp>
#include <horo/framework/geometry/hyperbolic/hyperbolic.hpp>
#include <horo/framework/geometry/stereographic/formulas.hpp>
#include <horo/framework/ops/flat_formulas.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

namespace signed_c = formulas::signed_c;

std::vector<Ability> stereographic_abilities(bool changes_sign) {
  using enum Ability;
  std::vector<Ability> all{constant_curvature, gyro_operations, hyperplanes, distributions,
                           stereographic_coordinates};
  if (changes_sign) all.push_back(signed_curvature);
  return all;
}

class StereographicModel : public Manifold, public FusedFactor {
 public:
  StereographicModel(double k, Curvature kind, bool changes_sign)
      : Manifold(0 - k, stereographic_abilities(changes_sign)) {
    c_of_any_sign().track(kind == Curvature::learned);
  }

  std::string_view name() const override { return "stereographic"; }
  std::string description() const override {
    return fmt::format("the stereographic model with k = {:g}", k());
  }

  double max_radius(DType dtype) const override {
    if (k() == 0) return std::numeric_limits<double>::infinity();
    return (k() > 0 ? std::numbers::pi : limits::scaled_radius(limits::smallest_gap(dtype))) /
           std::sqrt(std::abs(k()));
  }

  Tensor from_tangent(const Tensor& v) const override {
    return marked(run(Op::from_tangent, "exp0", {shortened(vectors("exp0", v))}));
  }
  Tensor to_tangent(const Tensor& x) const override { return run(Op::to_tangent, "log0", {x}); }
  Tensor exp0(const Tensor& v) const override { return from_tangent(2 * vectors("exp0", v)); }
  Tensor log0(const Tensor& x) const override { return 0.5 * to_tangent(x); }

  Tensor exp(const Tensor& x, const Tensor& v) const override { return frame_exp(x, to_frame(x, v)); }
  Tensor log(const Tensor& x, const Tensor& y) const override {
    return from_frame(x, run(guarded(signed_c::LogInFrame{}, "log", {x, y}), "log", {x, y}));
  }
  Tensor transport(const Tensor& x, const Tensor& y, const Tensor& v) const override {
    return from_frame(y, frame_transport(x, y, to_frame(x, v)));
  }

  Tensor squared_distance(const Tensor& x, const Tensor& y) const override {
    return run(Op::squared_distance, "distance", {x, y});
  }
  Tensor distance(const Tensor& x, const Tensor& y) const override { return root(squared_distance(x, y)); }
  Tensor pairwise_squared_distance(const Tensor& x, const Tensor& y) const override {
    const Tensor of_y = gaps("pairwise_distance", y);
    return row_op("pairwise_distance", signed_c::PairSquare{limits::least_squared_cosine(x.dtype())}, {},
                  {pairwise_squares(x, y), as_column(gaps("pairwise_distance", x)), expand_dims(of_y, -2),
                   c_of_any_sign()});
  }
  Tensor pairwise_distance(const Tensor& x, const Tensor& y) const override {
    return root(pairwise_squared_distance(x, y));
  }
  Tensor batched_distance(const Tensor& x, const Tensor& y) const override { return pairwise_distance(x, y); }

  Tensor add(const Tensor& x, const Tensor& y) const override { return marked(run(Op::add, "add", {x, y})); }
  Tensor add_to_tangent(const Tensor& v, const Tensor& y) const override {
    return run(Op::add_to_tangent, "add", {shortened(vectors("add", v)), y});
  }
  Tensor gyration(const Tensor& a, const Tensor& b, const Tensor& v) const override {
    return run(Op::gyration, "gyration", {a, b, v}).on(v.manifold());
  }

  Tensor hyperplane_logits(const Tensor& x, const Tensor& offsets, const Tensor& normals) const override {
    require_hyperplanes(offsets, normals);
    const signed_c::HyperplaneLogit formula{limits::least_squared_cosine(x.dtype())};
    return with_hyperplane_inputs(
        x, gaps("hyperplane", x), offsets, gaps("hyperplane", offsets), normals, c_of_any_sign(),
        [&](std::initializer_list<Tensor> inputs) { return row_op("hyperplane", formula, {}, inputs); });
  }

  Tensor to_frame(const Tensor& x, const Tensor& v) const override {
    return run(Op::to_frame, "to_frame", {x, vectors("to_frame", v)});
  }
  Tensor from_frame(const Tensor& x, const Tensor& u) const override {
    return run(Op::from_frame, "from_frame", {x, vectors("from_frame", u)});
  }

  Tensor log_expansion(const Tensor& v) const override {
    return row_op("log_expansion", signed_c::LogExpansion{static_cast<double>(v.width() - 1)}, {v},
                  {c_of_any_sign()});
  }

  Tensor from_ambient(const Tensor& values) const override {
    gaps("conversion", values.detach().on(nullptr));  // only to refuse points outside
    return marked(values);
  }

  RowPart part(Op op, std::string_view name, std::initializer_list<Tensor> rows) const override {
    switch (op) {
      case Op::from_tangent:
        return guarded(signed_c::ExpAtOrigin{}, name, rows);
      case Op::to_tangent:
        return guarded(signed_c::LogAtOrigin{}, name, rows);
      case Op::add:
        return guarded(signed_c::Add{}, name, rows);
      case Op::add_to_tangent:
        return guarded(signed_c::AddToTangent{}, name, rows);
      case Op::gyration:
        return guarded(signed_c::Gyration{}, name, rows);
      case Op::squared_distance:
        return guarded(signed_c::SquaredDistance{}, name, rows);
      case Op::to_frame:
        return guarded(formulas::ChangeFrame<BallChart, true>{}, name, rows);
      default:
        return guarded(formulas::ChangeFrame<BallChart, false>{}, name, rows);
    }
  }

 protected:
  double k() const { return 0 - c_of_any_sign().item(); }
  Tensor gaps(std::string_view op, const Tensor& x) const {
    return run(guarded(formulas::Gap<BallChart>{}, op, {x}), op, {x});
  }

 private:
  static Tensor root(const Tensor& squares) {
    return row_op("distance", formulas::RootOfSquare{}, {}, {squares});
  }

  template <class Formula>
  RowPart guarded(Formula formula, std::string_view op, std::initializer_list<Tensor> rows) const {
    formula.guard = guard_for(*this, op, rows.begin()->dtype(), rows, {c_of_any_sign()});
    return {std::make_shared<CompiledRowFormula<Formula>>(formula), c_of_any_sign()};
  }

  Tensor run(const RowPart& formula, std::string_view op, std::initializer_list<Tensor> rows) const {
    for (const Tensor& argument : rows) points(op, argument);
    return checked(apply_row_formula(op, formula.formula, rows, {formula.scalar}));
  }
  Tensor run(Op which, std::string_view op, std::initializer_list<Tensor> rows) const {
    return run(part(which, op, rows), op, rows);
  }

  ManifoldPtr make_with_c(double c, Curvature kind) const override {
    return has(Ability::signed_curvature) ? stereographic(-c, kind) : sphere(-c, kind);
  }

  Tensor weighted_midpoints(const Tensor& x, const Tensor& weights) const override {
    return weighted_midpoint(x, weights);
  }

  Tensor weighted_midpoint(const Tensor& x, const Tensor& weights) const override {
    const Tensor wide = cast(x, DType::float64);
    const LiftedMean mean(wide, gaps("midpoint", wide), weights);
    const signed_c::Midpoint formula{
        guard_for(*this, "midpoint", x.dtype(), {mean.means}, {c_of_any_sign()})};
    return marked(
        cast(checked(row_op("midpoint", formula, {mean.means}, {mean.totals, mean.squares, c_of_any_sign()})),
             x.dtype()));
  }
};

class RoundSphere final : public StereographicModel {
 public:
  RoundSphere(double k, Curvature kind) : StereographicModel(k, kind, false) {}

  std::string_view name() const override { return "sphere"; }
  std::string description() const override { return fmt::format("the sphere with k = {:g}", k()); }

  Tensor ambient(const Tensor& x) const override {
    const Tensor wide = cast(x, DType::float64);
    const Tensor stretch = 2 / as_column(gaps("ambient", wide));
    return cast(concatenate({(stretch - 1) / sqrt(-c_of_any_sign()), stretch * wide}, -1), x.dtype())
        .on(nullptr);
  }

  Tensor from_ambient(const Tensor& values) const override {
    const Tensor wide = cast(values.on(nullptr), DType::float64);
    require_on_sphere(norm(wide.detach()));
    const Tensor unit = wide / norm(wide, Axis::keep);
    const Tensor height = slice(unit, -1, 0, 1);
    // At the pole itself any direction serves, and the first axis is taken.
    const Tensor nudge =
        pad(Tensor::full({1}, 2 / std::sqrt(limits::largest_gap), DType::float64), 0, 0, values.width() - 2);
    const Tensor given = slice(unit, -1, 1, values.width());
    const Tensor is_pole = where(height < 0.0, dot(given, given, Axis::keep), 1.0) < 4 / limits::largest_gap;
    const Tensor sideways = where(is_pole, nudge, given);
    // Past the equator 1 + height cancels.
    const Tensor divisor =
        where(height < 0.0, dot(sideways, sideways, Axis::keep) / (1 + abs(height)), 1 + height);
    return marked(cast(sideways / (divisor * sqrt(-c_of_any_sign())), values.dtype()));
  }

  Tensor ambient_vector(const Tensor& x, const Tensor& v) const override {
    const Tensor stretch = cast(2 / as_column(gaps("ambient", cast(x, DType::float64))), x.dtype());
    const Tensor root = cast(sqrt(-c_of_any_sign()), x.dtype());
    const Tensor rise = -root * square(stretch) * dot(x.on(nullptr), v, Axis::keep);
    return concatenate({rise, root * rise * x.on(nullptr) + stretch * v}, -1);
  }

  Tensor from_ambient_vector(const Tensor& x, const Tensor& values) const override {
    const Tensor gap = cast(as_column(gaps("ambient", cast(x, DType::float64))), x.dtype());
    const Tensor root = cast(sqrt(-c_of_any_sign()), x.dtype());
    return gap / 2 * (slice(values, -1, 1, values.width()) - root * slice(values, -1, 0, 1) * x.on(nullptr));
  }

 private:
  void require_on_sphere(const Tensor& lengths) const {
    // Loose enough for files that were written with six digits.
    constexpr double tolerance = 1e-4;
    const double radius = 1 / std::sqrt(k());
    for (Index row = 0; row < lengths.size(); ++row) {
      if (!(std::abs(lengths.at(row) - radius) <= tolerance * radius))
        throw InputError("row {}: received a vector of norm {:g}, expected {:g} on {}", row + 1,
                         lengths.at(row), radius, description());
    }
  }
};

}  // namespace

ManifoldPtr sphere(double k, Curvature curvature) {
  if (!(k > 0))
    throw InputError(
        "received k = {}, expected k > 0; the geometry 'stereographic' takes a curvature of either sign", k);
  return std::make_shared<RoundSphere>(in_curvature_range("k", k, curvature), curvature);
}

ManifoldPtr stereographic(double k, Curvature curvature) {
  const bool learned = curvature == Curvature::learned;
  const double most = learned ? limits::largest_learned_curvature : limits::largest_curvature;
  if (!(std::abs(k) <= most))
    throw InputError("received k = {}, expected a {} k from {} to {}", k, learned ? "learned" : "fixed",
                     -most, most);
  return std::make_shared<StereographicModel>(k, curvature, true);
}

}  // namespace horo
