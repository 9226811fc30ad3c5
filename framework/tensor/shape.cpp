#include <algorithm>

#include <fmt/ranges.h>

#include <horo/framework/core/error.hpp>
#include <horo/framework/tensor/shape.hpp>

namespace horo {
namespace {

Index checked_size(Index size) {
  if (size < 0) throw InputError("received an axis of size {}, expected 0 or more", size);
  return size;
}

}  // namespace

Shape::Shape(std::initializer_list<Index> sizes) {
  for (const Index size : sizes) append(size);
}

void Shape::refuse_size() const {
  throw InputError("shape {} has more elements than can be counted", to_string(*this));
}

void Shape::refuse_axis(int axis) const {
  throw InputError("shape {} has no axis {}", to_string(*this), axis);
}

Shape Shape::with(int axis, Index size) const {
  Shape result = *this;
  result.sizes_[axis_index(axis)] = checked_size(size);
  return result;
}

Shape Shape::without(int axis) const {
  Shape result = *this;
  for (int later = axis_index(axis) + 1; later < rank_; ++later) result.sizes_[later - 1] = sizes_[later];
  --result.rank_;
  return result;
}

void Shape::append(Index size) {
  if (rank_ == max_rank) {
    throw InputError("cannot add an axis to {}: a tensor has at most {}", to_string(*this), max_rank);
  }
  sizes_[rank_++] = checked_size(size);
}

Shape Shape::appended(Index size) const {
  Shape result = *this;
  result.append(size);
  return result;
}

Shape Shape::inserted(int axis, Index size) const {
  Shape result = appended(size);
  std::rotate(result.sizes_.begin() + result.axis_index(axis), result.sizes_.begin() + rank_,
              result.sizes_.begin() + result.rank_);
  return result;
}

std::string to_string(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

Shape broadcast(std::string_view op, const Shape& a, const Shape& b) {
  if (b.rank() == 0 || a == b) return a;
  Shape result = a.rank() >= b.rank() ? a : b;
  for (int axis = -std::min(a.rank(), b.rank()); axis < 0; ++axis) {
    if (a[axis] != b[axis] && a[axis] != 1 && b[axis] != 1) {
      throw InputError(
          "{}: received shapes {} and {}, expected sizes that are equal or 1, counted from the end", op,
          to_string(a), to_string(b));
    }
    result = result.with(axis, a[axis] == 1 ? b[axis] : a[axis]);
  }
  return result;
}

}  // namespace horo
