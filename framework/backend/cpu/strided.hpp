#pragma once

#include <array>

#include <horo/framework/core/parallel.hpp>
#include <horo/framework/tensor/shape.hpp>

namespace horo::kernels {

using Strides = std::array<Index, Shape::max_rank>;

/// The steps that walk a contiguous tensor of `shape` along the axes of `target`: 0 where it is broadcast.
inline Strides broadcast_strides(const Shape& shape, const Shape& target) {
  Strides strides{};
  Index step = 1;
  for (int axis = -1; axis >= -shape.rank(); --axis) {
    strides[target.rank() + axis] = shape[axis] == 1 ? 0 : step;
    step *= shape[axis];
  }
  return strides;
}

/// Walks the elements of a shape in row-major order and in long runs, following several strided operands.
template <std::size_t Operands>
class StridedWalk {
 public:
  using Offsets = std::array<Index, Operands>;

  StridedWalk(const Shape& shape, const std::array<Strides, Operands>& strides) : size_(shape.size()) {
    for (int axis = shape.rank() - 1; axis >= 0; --axis) {
      if (shape[axis] == 1) continue;
      Offsets steps{};
      bool continues_run = rank_ > 0;
      for (std::size_t k = 0; k < Operands; ++k) {
        steps[k] = strides[k][axis];
        continues_run = continues_run && steps[k] == steps_[rank_ - 1][k] * sizes_[rank_ - 1];
      }
      if (continues_run) {
        sizes_[rank_ - 1] *= shape[axis];
      } else {
        sizes_[rank_] = shape[axis];
        steps_[rank_++] = steps;
      }
    }
  }

  /// Each operand's step within a run.
  const Offsets& steps() const { return steps_[0]; }

  /// Calls run(first element, length, offsets) to cover the elements from `begin` to `end`.
  template <class Run>
  void walk(Index begin, Index end, const Run& run) const {
    if (begin >= end) return;
    std::array<Index, Shape::max_rank> position{};
    Index rest = begin;
    for (int axis = 0; axis < rank_ && rest > 0; rest /= sizes_[axis++]) position[axis] = rest % sizes_[axis];
    while (begin < end) {
      Offsets offsets{};
      for (int axis = 0; axis < rank_; ++axis) {
        for (std::size_t k = 0; k < Operands; ++k) offsets[k] += position[axis] * steps_[axis][k];
      }
      const Index length = std::min(end - begin, sizes_[0] - position[0]);
      run(begin, length, offsets);
      begin += length;
      position[0] = 0;
      for (int axis = 1; axis < rank_ && ++position[axis] == sizes_[axis]; ++axis) position[axis] = 0;
    }
  }

  template <class Run>
  void walk_in_parallel(const Run& run) const {
    parallel_evenly(size_, elements_per_task, [&](Index begin, Index end) { walk(begin, end, run); });
  }

 private:
  // Innermost axis first, with neighbours merged where every operand allows it.
  std::array<Index, Shape::max_rank> sizes_{1};
  std::array<Offsets, Shape::max_rank> steps_{};
  int rank_ = 0;
  Index size_;
};

}  // namespace horo::kernels
