#pragma once

#include <array>
#include <initializer_list>
#include <string>
#include <string_view>

#include <horo/framework/core/index.hpp>

namespace horo {

/// The sizes of a tensor's axes, held inline. A negative axis counts from the end.
class Shape {
 public:
  static constexpr int max_rank = 6;

  Shape() = default;
  Shape(std::initializer_list<Index> sizes);

  int rank() const { return rank_; }
  /// The number of elements.
  Index size() const { return size(0, rank_); }
  /// The product of the sizes of axes first ... last - 1.
  Index size(int first, int last) const {
    Index product = 1;
    for (int axis = first; axis < last; ++axis) {
      if (__builtin_mul_overflow(product, sizes_[axis], &product)) refuse_size();
    }
    return product;
  }
  Index operator[](int axis) const { return sizes_[axis_index(axis)]; }
  /// The axis counted from 0; throws if there is no such axis.
  int axis_index(int axis) const {
    if (axis < -rank_ || axis >= rank_) refuse_axis(axis);
    return axis < 0 ? axis + rank_ : axis;
  }

  Shape with(int axis, Index size) const;
  Shape without(int axis) const;
  Shape appended(Index size) const;
  /// With a new axis that has the index `axis` in the result.
  Shape inserted(int axis, Index size) const;

  const Index* begin() const { return sizes_.data(); }
  const Index* end() const { return sizes_.data() + rank_; }
  bool operator==(const Shape& other) const {
    bool is_same = rank_ == other.rank_;
    for (int axis = 0; axis < rank_ && is_same; ++axis) is_same = sizes_[axis] == other.sizes_[axis];
    return is_same;
  }

 private:
  [[noreturn]] void refuse_axis(int axis) const;
  [[noreturn]] void refuse_size() const;
  void append(Index size);

  std::array<Index, max_rank> sizes_{};
  int rank_ = 0;
};

/// "[2, 3]".
std::string to_string(const Shape& shape);

/// The shape that both broadcast to, by NumPy's rule; the error names `op`.
Shape broadcast(std::string_view op, const Shape& a, const Shape& b);

}  // namespace horo
