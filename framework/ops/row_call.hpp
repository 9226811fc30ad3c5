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
  Index width = 0;
  /// [dots, rows], which the CPU keeps when a backward pass may follow.
  Tensor dots;

  const RowLayout& layout() const { return formula->layout; }
  Shape shape_of(int argument) const {
    return argument < vectors ? arguments[argument].shape().without(-1) : arguments[argument].shape();
  }
  Shape result_shape() const { return layout().terms.size > 0 ? shape.appended(width) : shape; }
};

/// The backward passes give a gradient for each tracked argument, which is still to be summed to its shape.
Tensor forward_on_cpu(RowCall& call, bool is_recorded);
std::vector<Tensor> backward_on_cpu(const RowCall& call, const Tensor& grad);

bool has_gpu_kernels(const RowFormula& formula);
Tensor forward_on_gpu(const RowCall& call);
std::vector<Tensor> backward_on_gpu(const RowCall& call, const Tensor& grad);

}  // namespace horo
