#include <horo/framework/geometry/hyperbolic/ball_maths.hpp>
#include <horo/framework/geometry/hyperbolic/trigonometry.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {

namespace {

template <bool IsSine>
struct CurvedFunction {
  static constexpr RowLayout layout{.dots = {}, .scalars = 2, .terms = {}};

  auto operator()(const auto& row) const {
    constexpr double longest = limits::longest_stored_angle;
    const auto& [given, c] = row.values;
    const auto given_square = c * given * given;
    const auto length = given * select(given_square > longest * longest, longest / sqrt(given_square), 1.0);
    const auto sine = length * ball::sinh_ratio(c * length * length);
    return std::array{IsSine ? sine : sqrt(1.0 + c * sine * sine)};
  }
};

// For a fixed c, in the tensor's own precision: a layer takes this of every output. It fills in the
// derivatives too.
template <class T>
void fill_curved_sinh(const Tensor& lengths, double c, const Tensor& values, const Tensor& derivatives) {
  using Vector = kernels::Vector<T>;
  constexpr T longest = limits::longest_stored_angle;
  parallel_evenly(lengths.size(), elements_per_task / 4,
                  [&, root_c = static_cast<T>(std::sqrt(c))](Index begin, Index end) {
                    kernels::for_each_whole_vector<T>(
                        end - begin, [root_c, in = lengths.data<T>() + begin, out = values.data<T>() + begin,
                                      by_in = derivatives.data<T>() + begin](const auto& slot) {
                          const Vector angle = root_c * slot.load(in);
                          const Vector size = angle < 0 ? -angle : angle;
                          const Vector rise = kernels::VectorMath<T>::expm1(size > longest ? longest : size);
                          const Vector decay = 1 / (rise + 1);
                          const Vector sine = T(0.5) * (rise + rise * decay);
                          slot.store(out, (angle < 0 ? -sine : sine) / root_c);
                          slot.store(by_in, size > longest ? 0 : sine + decay);
                        });
                  });
}

}  // namespace

Tensor curved_sinh(const Tensor& lengths, const Manifold& manifold) {
  manifold.require(Ability::lorentz_coordinates, "curved_sinh");
  if (manifold.is_flat()) return lengths;
  const auto by_formula = [lengths, c = manifold.curvature()] {
    return row_op("curved_sinh", CurvedFunction<true>{}, {}, {lengths, c});
  };
  if (manifold.learns_curvature()) return by_formula();
  const Tensor values = Tensor::empty(lengths.shape(), lengths.dtype());
  const Tensor derivatives = Tensor::empty(lengths.shape(), lengths.dtype());
  dispatch(lengths.dtype(),
           [&]<class T>() { fill_curved_sinh<T>(lengths, manifold.c(), values, derivatives); });
  return record(values, {lengths}, differentiable_as(by_formula, [lengths, derivatives](const Tensor& grad) {
                  lengths.add_grad(grad * derivatives);
                }));
}

Tensor curved_cosh(const Tensor& lengths, const Manifold& manifold) {
  manifold.require(Ability::lorentz_coordinates, "curved_cosh");
  return row_op("curved_cosh", CurvedFunction<false>{}, {}, {lengths, manifold.curvature()});
}

}  // namespace horo
