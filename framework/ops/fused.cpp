#include <horo/framework/backend/cpu/vector_math.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/flat_formulas.hpp>
#include <horo/framework/ops/fused.hpp>
#include <horo/framework/ops/kernels/elementwise.hpp>
#include <horo/framework/ops/reduction.hpp>
#include <horo/framework/ops/row_op.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo::fused {

Tensor dropout_mask(const Tensor& x, double rate, std::uint64_t seed, Index first_draw) {
  kernels::Launch on(kernels::device_for(x));
  Tensor mask = on.empty(x.shape(), x.dtype());
  dispatch(x.dtype(), [&]<class T>() {
    on.each(x.size(), kernels::DropoutMask<T>{on.write<T>(mask), static_cast<T>(1 / (1 - rate)), seed,
                                              static_cast<std::uint64_t>(first_draw),
                                              static_cast<std::uint64_t>(rate * 0x1p64)});
  });
  return mask;
}

Tensor clip_length(const Tensor& x, double radius) {
  return row_op("clip", formulas::ClipLength{radius}, {x});
}

Tensor total_product(const Tensor& a, const Tensor& b) {
  if (!kernels::runs_on_cpu(a, b)) return cast(sum(a.detach() * b.detach()), DType::float64);
  return Tensor::scalar(dispatch(a.dtype(), [&]<class T>() {
    return parallel_sum(a.size(), elements_per_task, [&](Index begin, Index end) {
      return kernels::dot(a.data<const T>() + begin, b.data<const T>() + begin, end - begin);
    });
  }));
}

}  // namespace horo::fused
