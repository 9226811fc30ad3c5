#pragma once

#include <fmt/format.h>

#include <horo/framework/geometry/fused_factor.hpp>
#include <horo/framework/geometry/hyperbolic/formulas.hpp>
#include <horo/framework/geometry/hyperbolic/pair_distances.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/products.hpp>
#include <horo/framework/ops/shape.hpp>

// Internal: hyperbolic space in any chart. poincare.cpp and lorentz.cpp each build one.
namespace horo {

double checked_curvature(double c, Curvature curvature);
/// Returns `value`, the size of a curvature, if it is within the limits.
double in_curvature_range(std::string_view symbol, double value, Curvature curvature);
/// The result of a guarded op, once the GPU's reports have been checked.
Tensor checked(Tensor result);
/// `v`, with rows that have entries past limits::largest_entry scaled down to it.
Tensor shortened(const Tensor& v);
/// The spatial entries of hyperboloid coordinates, after checking their time entries.
Tensor spatial_part(const Tensor& ambient, double c);
/// Coordinates of the unit ball as those of the upper half-space, and back.
Tensor half_space_of_ball(const Tensor& x);
Tensor ball_of_half_space(const Tensor& y);

/// What the midpoint formulas take, from ball coordinates with their gaps: the mean under the weights times 2
/// / gap, the total of those, and the weighted sum of squares about the mean.
struct LiftedMean {
  LiftedMean(const Tensor& coordinates, const Tensor& gaps, const Tensor& weights);
  Tensor means, totals, squares;
};

/// The inputs of formulas::HyperplaneLogit, as [hyperplanes, points], because there are usually more points
/// for SIMD to run along. `run` takes them as a list.
template <class Run>
Tensor with_hyperplane_inputs(const Tensor& x, const Tensor& x_gaps, const Tensor& offsets,
                              const Tensor& offset_gaps, const Tensor& normals, const Tensor& c,
                              const Run& run) {
  return transpose(run({pairwise_squares(offsets, x), linear(normals, x), dot(offsets, normals, Axis::keep),
                        dot(normals, normals, Axis::keep), as_column(offset_gaps), x_gaps, c}));
}

template <class Chart>
class Hyperbolic : public Manifold, public FusedFactor {
 public:
  Hyperbolic(double c, Curvature kind) : Manifold(checked_curvature(c, kind)) {
    curvature().track(kind == Curvature::learned);
  }

  std::string description() const override {
    return fmt::format("{} with c = {:g}", title_of(Chart::coordinates), c());
  }

  Tensor from_tangent(const Tensor& v) const override { return exp_at_origin(v, 1); }
  Tensor to_tangent(const Tensor& x) const override { return log_at_origin(x, 1); }
  Tensor exp0(const Tensor& v) const override { return exp_at_origin(v, Chart::origin_scale); }
  Tensor log0(const Tensor& x) const override { return log_at_origin(x, Chart::origin_scale); }

  Tensor exp(const Tensor& x, const Tensor& v) const override {
    return marked(run<formulas::Exp<Chart>>("exp", {x, shortened(vectors("exp", v))}));
  }
  Tensor log(const Tensor& x, const Tensor& y) const override {
    return run<formulas::Log<Chart>>("log", {x, y});
  }

  Tensor transport(const Tensor& x, const Tensor& y, const Tensor& v) const override {
    return run<formulas::Transport<Chart>>("transport", {x, y, vectors("transport", v)});
  }

  Tensor geodesic(const Tensor& x, const Tensor& y, const Tensor& t) const override {
    return marked(run<formulas::Geodesic<Chart>>("geodesic", {x, y}, t, squared_distance(x, y)));
  }

  Tensor distance(const Tensor& x, const Tensor& y) const override {
    return run<formulas::Distance<Chart, false>>("distance", {x, y});
  }
  Tensor squared_distance(const Tensor& x, const Tensor& y) const override {
    return run<formulas::Distance<Chart, true>>("distance", {x, y});
  }
  Tensor pairwise_distance(const Tensor& x, const Tensor& y) const override { return pairwise<false>(x, y); }
  Tensor pairwise_squared_distance(const Tensor& x, const Tensor& y) const override {
    return pairwise<true>(x, y);
  }

  Tensor batched_distance(const Tensor& x, const Tensor& y) const override { return pairwise<false>(x, y); }

  Tensor add(const Tensor& x, const Tensor& y) const override {
    return marked(run<formulas::Add<Chart>>("add", {x, y}));
  }
  Tensor add_to_tangent(const Tensor& v, const Tensor& y) const override {
    return run<formulas::AddToTangent<Chart>>("add", {shortened(vectors("add", v)), y});
  }
  Tensor scalar_mul(const Tensor& r, const Tensor& x) const override {
    return marked(run<formulas::ScalarMul<Chart>>("scalar_mul", {x}, r));
  }
  Tensor gyration(const Tensor& a, const Tensor& b, const Tensor& v) const override {
    return run<formulas::Gyration<Chart>>("gyration", {a, b, v}).on(v.manifold());
  }

  Tensor hyperplane_logits(const Tensor& x, const Tensor& offsets, const Tensor& normals) const override {
    require_hyperplanes(offsets, normals);
    const InBall p = in_ball("hyperplane", offsets);
    const InBall q = in_ball("hyperplane", x);
    return with_hyperplane_inputs(q.coordinates, q.gaps, p.coordinates, p.gaps, normals, curvature(),
                                  [](std::initializer_list<Tensor> inputs) {
                                    return row_op("hyperplane", formulas::HyperplaneLogit{}, {}, inputs);
                                  });
  }

  Tensor to_frame(const Tensor& x, const Tensor& v) const override {
    return run<formulas::ChangeFrame<Chart, true>>("to_frame", {x, vectors("to_frame", v)});
  }
  Tensor from_frame(const Tensor& x, const Tensor& u) const override {
    return run<formulas::ChangeFrame<Chart, false>>("from_frame", {x, vectors("from_frame", u)});
  }

  Tensor to(Coordinates coordinates, const Tensor& x) const override {
    if (coordinates == Coordinates::ball) return convert<Chart, BallChart>(x);
    if (coordinates == Coordinates::klein) return convert<Chart, KleinChart>(x);
    if (coordinates == Coordinates::half_space)
      return cast(half_space_of_ball(convert<Chart, BallChart>(cast(x, DType::float64)) * sqrt(curvature())),
                  x.dtype());
    const Tensor spatial = to_spatial(x);
    const Tensor time = sqrt(dot(spatial, spatial, Axis::keep) + cast(1 / curvature(), x.dtype()));
    return concatenate({time, spatial}, -1);
  }

  Tensor from(Coordinates coordinates, const Tensor& values) const override {
    const Tensor plain = values.on(nullptr);
    if (coordinates == Coordinates::ball) return marked(convert<BallChart, Chart>(plain));
    if (coordinates == Coordinates::klein) return marked(convert<KleinChart, Chart>(plain));
    if (coordinates == Coordinates::half_space)
      return marked(
          cast(convert<BallChart, Chart>(ball_of_half_space(cast(plain, DType::float64)) / sqrt(curvature())),
               plain.dtype()));
    return marked(convert<HyperboloidChart, Chart>(spatial_part(plain, c())));
  }

  Tensor to_spatial(const Tensor& x) const override { return convert<Chart, HyperboloidChart>(x); }
  Tensor from_spatial(const Tensor& s) const override {
    return marked(run<formulas::Convert<HyperboloidChart, Chart>>("conversion",
                                                                  {shortened(vectors("from_spatial", s))}));
  }

  RowPart part(Op op, std::string_view name, std::initializer_list<Tensor> rows) const override {
    const auto of = [&]<class Formula>(Formula formula) -> RowPart {
      formula.guard = guard_for(*this, name, rows.begin()->dtype(), rows, {curvature()});
      return {std::make_shared<CompiledRowFormula<Formula>>(formula), curvature()};
    };
    switch (op) {
      case Op::from_tangent:
        return of(formulas::ExpAtOrigin<Chart>{{}, 1});
      case Op::to_tangent:
        return of(formulas::LogAtOrigin<Chart>{{}, 1});
      case Op::add:
        return of(formulas::Add<Chart>{});
      case Op::add_to_tangent:
        return of(formulas::AddToTangent<Chart>{});
      case Op::gyration:
        return of(formulas::Gyration<Chart>{});
      case Op::squared_distance:
        return of(formulas::Distance<Chart, true>{});
      case Op::to_frame:
        return of(formulas::ChangeFrame<Chart, true>{});
      default:
        return of(formulas::ChangeFrame<Chart, false>{});
    }
  }

 private:
  struct InBall {
    Tensor coordinates;
    Tensor gaps;
  };

  // For results that are stored as `dtype`.
  template <class Formula>
  Tensor guarded(std::string_view op, Formula formula, DType dtype, std::initializer_list<Tensor> rows,
                 std::initializer_list<Tensor> scalars) const {
    formula.guard = guard_for(*this, op, dtype, rows, scalars);
    Tensor result = row_op(op, formula, rows, scalars);
    if (formula.guard.report != nullptr) kernels::check_reports();
    return result;
  }

  template <class Formula, class... Scalars>
  Tensor run(std::string_view op, std::initializer_list<Tensor> rows, const Scalars&... scalars) const {
    for (const Tensor& argument : rows) points(op, argument);
    return guarded(op, Formula{}, rows.begin()->dtype(), rows, {scalars..., curvature()});
  }

  Tensor exp_at_origin(const Tensor& v, double unit_length) const {
    return marked(guarded("exp0", formulas::ExpAtOrigin<Chart>{{}, unit_length}, v.dtype(),
                          {shortened(vectors("exp0", v))}, {curvature()}));
  }

  Tensor log_at_origin(const Tensor& x, double unit_length) const {
    return guarded("log0", formulas::LogAtOrigin<Chart>{{}, unit_length}, x.dtype(), {points("log0", x)},
                   {curvature()});
  }

  template <class From, class To>
  Tensor convert(const Tensor& x) const {
    if constexpr (std::is_same_v<From, To>) {
      run<formulas::Gap<From>>("conversion", {x.detach()});  // only to refuse points outside
      return x.on(nullptr);
    } else {
      return run<formulas::Convert<From, To>>("conversion", {x});
    }
  }

  // The gaps come from the stored points, so they stay exact where ball coordinates round to the boundary.
  InBall in_ball(std::string_view op, const Tensor& x) const {
    const Tensor gaps = run<formulas::Gap<Chart>>(op, {x});
    if constexpr (std::is_same_v<Chart, BallChart>) {
      return {x, gaps};
    } else {
      return {x * as_column(gaps * 0.5), gaps};
    }
  }

  template <bool Squared>
  Tensor pairwise(const Tensor& x, const Tensor& y) const {
    const InBall p = in_ball("pairwise_distance", x);
    const InBall q = in_ball("pairwise_distance", y);
    const Tensor squares = pairwise_squares(p.coordinates, q.coordinates);
    // The derivative in c suffers from cancellation, so a learned c needs the row formula's double precision.
    return curvature().tracked() || x.rank() > 2
               ? distances_by_formula(squares, p.gaps, q.gaps, curvature(), Squared)
               : distances_of_pairs(squares, p.gaps, q.gaps, c(), Squared);
  }

  Tensor weighted_midpoints(const Tensor& x, const Tensor& weights) const override {
    return weighted_midpoint(x, weights);
  }

  Tensor weighted_midpoint(const Tensor& x, const Tensor& weights) const override {
    const InBall p = in_ball("midpoint", cast(x, DType::float64));
    const LiftedMean mean(p.coordinates, p.gaps, weights);
    const Tensor centre = guarded("midpoint", formulas::Midpoint<Chart>{}, x.dtype(), {mean.means},
                                  {mean.totals, mean.squares, curvature()});
    return marked(cast(centre, x.dtype()));
  }
};

}  // namespace horo
