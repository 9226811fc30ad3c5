#pragma once

#include <horo/framework/device/atomics.hpp>
#include <horo/framework/ops/row_formula.hpp>
#include <horo/framework/tensor/strides.hpp>

namespace horo::kernels {

/// What the host gives every row kernel.
struct RowArguments {
  struct Argument {
    const void* values;
    /// With one row for each row of the call; null if it is not wanted.
    void* grad;
    bool is_float32;
    StridedLayout<1> rows;
  };

  const void* formula;
  void* result;
  const void* result_grad;
  /// The columns that the formula takes, and the step from one row to the next.
  Index width, stride;
  /// Set inside a step, where the host cannot shorten vectors whose squares overflow.
  Refusal* overflows;
  /// x, y and z, and then the scalars.
  static constexpr int first_scalar = 3;
  std::array<Argument, first_scalar + RowLayout::max_inputs> arguments;
};

/// Host code only names this type, to find the kernel. row_kernels.hpp defines its work.
template <class Formula, class T, bool IsBackward>
struct RowKernel {
  RowArguments call;

  template <class Team>
  HORO_HOST_DEVICE void operator()(Index row, const Team& team) const;
};

}  // namespace horo::kernels
