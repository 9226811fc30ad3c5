#include <horo/framework/geometry/hyperbolic/length_formulas.hpp>
#include <horo/framework/geometry/hyperbolic/trigonometry.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo {

namespace {

// On the CPU and for a fixed c, in the tensor's own precision: a layer takes this of every output. It fills
// in the derivatives too.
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
    return row_op("curved_sinh", formulas::CurvedFunction<true>{}, {}, {lengths, c});
  };
  if (manifold.learns_curvature() || !kernels::runs_on_cpu(lengths)) return by_formula();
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
  return row_op("curved_cosh", formulas::CurvedFunction<false>{}, {}, {lengths, manifold.curvature()});
}

}  // namespace horo
