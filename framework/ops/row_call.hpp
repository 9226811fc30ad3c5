#pragma once

#include <horo/framework/ops/row_formula.hpp>

// Internal: the two engines that run a row formula.
namespace horo {

/// One application of a formula, kept for its backward pass.
struct RowCall {
  std::shared_ptr<const RowFormula> formula;
  /// The vectors, then the scalars.
  std::vector<Tensor> arguments;
  int vectors = 0;
  /// Of the rows, without their width.
  Shape shape;
  /// The formula takes `width` columns from `first_column` on, of rows that have `stride`.
  Index width = 0;
  Index first_column = 0;
  Index stride = 0;
  /// [dots, rows], which the CPU keeps when a backward pass may follow.
  Tensor dots;

  const RowLayout& layout() const { return formula->layout; }
  Shape shape_of(int argument) const {
    return argument < vectors ? arguments[argument].shape().without(-1) : arguments[argument].shape();
  }
  Shape result_shape() const { return layout().terms.size > 0 ? shape.appended(stride) : shape; }
  /// Where its columns begin in the result.
  Index first_of_result() const { return layout().terms.size > 0 ? first_column : 0; }
};

/// The passes write the call's own columns. The backward ones fill each defined tensor of `grads`, which is
/// still to be summed to its argument's shape, and has the shape that `grad_shape_on_cpu` gives or else that
/// of the call.
void forward_on_cpu(RowCall& call, const Tensor& result, bool is_recorded);
void backward_on_cpu(const RowCall& call, const Tensor& grad, const std::vector<Tensor>& grads);
/// Without the width.
Shape grad_shape_on_cpu(const RowCall& call, int argument);

bool has_gpu_kernels(const RowFormula& formula);
void forward_on_gpu(const RowCall& call, const Tensor& result);
void backward_on_gpu(const RowCall& call, const Tensor& grad, const std::vector<Tensor>& grads);

}  // namespace horo
