#pragma once

#include <horo/framework/core/parallel.hpp>
#include <horo/framework/tensor/strides.hpp>

namespace horo::kernels {

/// Walks the elements of a shape in row-major order and in long runs, following several strided operands.
template <std::size_t Operands>
class StridedWalk {
 public:
  using Offsets = std::array<Index, Operands>;

  StridedWalk(const Shape& shape, const std::array<Strides, Operands>& strides)
      : layout_(shape, strides), size_(shape.size()) {}

  const StridedLayout<Operands>& layout() const { return layout_; }
  /// Each operand's step within a run.
  const Offsets& steps() const { return layout_.axis_steps[0]; }

  /// Calls run(first element, length, offsets) to cover the elements from `begin` to `end`.
  template <class Run>
  void walk(Index begin, Index end, const Run& run) const {
    if (begin >= end) return;
    const auto& sizes = layout_.sizes;
    const int rank = layout_.rank;
    std::array<Index, Shape::max_rank> position{};
    Index rest = begin;
    for (int axis = 0; axis < rank && rest > 0; rest /= sizes[axis++]) position[axis] = rest % sizes[axis];
    while (begin < end) {
      Offsets offsets{};
      for (int axis = 0; axis < rank; ++axis) {
        for (std::size_t k = 0; k < Operands; ++k) offsets[k] += position[axis] * layout_.axis_steps[axis][k];
      }
      const Index length = std::min(end - begin, sizes[0] - position[0]);
      run(begin, length, offsets);
      begin += length;
      position[0] = 0;
      for (int axis = 1; axis < rank && ++position[axis] == sizes[axis]; ++axis) position[axis] = 0;
    }
  }

  template <class Run>
  void walk_in_parallel(const Run& run) const {
    parallel_evenly(size_, elements_per_task, [&](Index begin, Index end) { walk(begin, end, run); });
  }

 private:
  StridedLayout<Operands> layout_;
  Index size_;
};

}  // namespace horo::kernels
