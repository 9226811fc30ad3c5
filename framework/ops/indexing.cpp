#include <algorithm>
#include <cmath>

#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/comparison.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/indexing.hpp>
#include <horo/framework/ops/kernels/axis.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {
namespace {

// The indices, counted from 0.
std::vector<Index> checked_indices(std::string_view op, const Tensor& given, Index length) {
  if (given.dtype() != DType::int64)
    throw InputError("{}: received indices of type {}, expected int64", op, name_of(given.dtype()));
  std::vector<Index> values = given.to_indices();
  for (Index& index : values) {
    if (index < -length || index >= length)
      throw InputError("{}: received the index {} on an axis of size {}, expected {} to {}", op, index,
                       length, -length, length - 1);
    if (index < 0) index += length;
  }
  return values;
}

std::vector<Index> indices_in(const Slice& range, Index length) {
  if (range.step == 0) throw InputError("slice: received the step 0, expected another");
  const Index low = range.step > 0 ? 0 : -1;
  const Index high = low + length;
  const auto bound = [&](const std::optional<Index>& given, Index otherwise) {
    return given ? std::clamp(*given < 0 ? *given + length : *given, low, high) : otherwise;
  };
  const Index stop = bound(range.stop, range.step > 0 ? high : low);
  std::vector<Index> found;
  for (Index i = bound(range.start, range.step > 0 ? low : high); range.step > 0 ? i < stop : i > stop;
       i += std::clamp(range.step, -length - 1, length + 1))
    found.push_back(i);
  return found;
}

// For each of `places`, after broadcasting, its flat position in `x`.
Tensor flat_positions(std::string_view op, const Tensor& x, const Tensor& places, int axis) {
  if (places.rank() != x.rank()) {
    throw InputError("{}: received indices of shape {} for a tensor of shape {}, expected as many axes", op,
                     to_string(places.shape()), to_string(x.shape()));
  }
  broadcast(op, x.shape().with(axis, 1), places.shape().with(axis, 1));
  const AroundAxis view(x.shape(), axis);
  const Tensor starts =
      as_column(Tensor::arange(view.outer)) * static_cast<double>(view.length * view.inner) +
      Tensor::arange(view.inner);
  return starts.view(x.shape().with(axis, 1)) +
         Tensor::of_indices(checked_indices(op, places, view.length)).view(places.shape()) *
             static_cast<double>(view.inner);
}

Tensor flattened(const Tensor& x) { return reshape(x.on(nullptr), {x.size()}); }

// The positions of the first `count` along an axis, in ascending or descending order.
Tensor first_in_order(const Tensor& x, int axis, Index count, bool descends) {
  const AroundAxis view(x.shape(), axis);
  Tensor result = Tensor::empty(x.shape().with(axis, count), DType::int64);
  const AroundAxis target(result.shape(), axis);
  dispatch_all(x.dtype(), [&]<class T>() {
    for (Index line = 0; line < view.lines(); ++line) {
      const T* values = x.data<const T>() + view.start_of(line);
      const auto is_less = [&](Index i, Index j) {
        const T a = values[i * view.inner];
        const T b = values[j * view.inner];
        return a < b || (std::isnan(b) && !std::isnan(a));
      };
      std::vector<Index> order = indices(view.length);
      std::partial_sort(order.begin(), order.begin() + count, order.end(), [&](Index i, Index j) {
        return is_less(i, j) ? !descends : is_less(j, i) ? descends : i < j;
      });
      Index* out = result.data<Index>() + target.start_of(line);
      for (Index i = 0; i < count; ++i) out[i * view.inner] = order[i];
    }
  });
  return result;
}

}  // namespace

Tensor take(const Tensor& x, const Tensor& indices, int axis) {
  const AroundAxis view(x.shape(), axis);
  const int position = x.shape().axis_index(axis);
  const std::vector<Index> chosen = checked_indices("take", indices, view.length);
  std::vector<Index> rows;
  rows.reserve(view.outer * chosen.size());
  for (Index k = 0; k < view.outer; ++k) {
    for (const Index index : chosen) rows.push_back(k * view.length + index);
  }
  Shape shape = x.shape().without(axis);
  for (int i = 0; i < indices.rank(); ++i) shape = shape.inserted(position + i, indices.shape()[i]);
  // On the first axis `x` itself is the table, so that its gradient is sparse.
  return reshape(gather_rows(position == 0 ? x : reshape(x, {view.outer * view.length, view.inner}), rows),
                 shape)
      .on(position < x.rank() - 1 ? x.manifold() : nullptr);
}

Tensor take(const Tensor& x, Index index, int axis) {
  return take(x, Tensor::of_indices({&index, 1}).view({}), axis);
}

Tensor slice(const Tensor& x, const std::vector<Slice>& slices) {
  if (std::ssize(slices) > x.rank())
    throw InputError("slice: received {} slices for shape {}, expected at most one for each axis",
                     slices.size(), to_string(x.shape()));
  Tensor part = x;
  for (int axis = 0; axis < std::ssize(slices); ++axis) {
    const std::vector<Index> chosen = indices_in(slices[axis], x.shape()[axis]);
    const Index first = chosen.empty() ? 0 : chosen.front();
    part = slices[axis].step == 1 ? slice(part, axis, first, first + std::ssize(chosen))
                                  : take(part, Tensor::of_indices(chosen), axis);
  }
  return part;
}

Tensor flip(const Tensor& x, int axis) {
  return take(x, Tensor::of_indices(indices_in({.step = -1}, x.shape()[axis])), axis);
}

Tensor flatnonzero(const Tensor& condition) {
  const Tensor holds = cast(condition, DType::boolean);
  std::vector<Index> found;
  for (Index i = 0; i < holds.size(); ++i) {
    if (holds.data<const bool>()[i]) found.push_back(i);
  }
  return Tensor::of_indices(found);
}

Tensor compress(const Tensor& condition, const Tensor& x, int axis) {
  if (condition.dtype() != DType::boolean || condition.shape() != Shape{x.shape()[axis]}) {
    throw InputError("compress: received a condition of {} {}, expected boolean [{}]",
                     name_of(condition.dtype()), to_string(condition.shape()), x.shape()[axis]);
  }
  return take(x, flatnonzero(condition), axis);
}

Tensor take_along_axis(const Tensor& x, const Tensor& indices, int axis) {
  return take(flattened(x), flat_positions("take_along_axis", x, indices, axis), 0);
}

Tensor put_along_axis(const Tensor& x, const Tensor& indices, const Tensor& values, int axis) {
  require_same_dtype("put_along_axis", x, values);
  const Tensor positions = flat_positions("put_along_axis", x, indices, axis);
  const Tensor sources = Tensor::arange(x.size());
  scatter_rows(sources, positions.values<const Index>(),
               Tensor::arange(positions.size()) + static_cast<double>(x.size()));
  return take(concatenate({flattened(x), flattened(broadcast_to(values, positions.shape()))}, 0),
              sources.view(x.shape()), 0);
}

Tensor add_along_axis(const Tensor& x, const Tensor& indices, const Tensor& values, int axis) {
  const Tensor positions = flat_positions("add_along_axis", x, indices, axis);
  return x + reshape(sum_rows(flattened(broadcast_to(values, positions.shape())),
                              positions.values<const Index>(), x.size()),
                     x.shape());
}

Tensor one_hot(const Tensor& indices, Index classes, DType dtype) {
  checked_indices("one_hot", indices, classes);
  if (any(indices < 0))
    throw InputError("one_hot: received the index {}, expected 0 to {}", min(indices).item(), classes - 1);
  return cast(equal(as_column(indices), Tensor::arange(classes)), dtype);
}

Tensor diagonal(const Tensor& x) {
  const Index rows = x.shape()[-2];
  return take(reshape(x.on(nullptr), x.shape().without(-1).with(-1, rows * x.width())),
              Tensor::arange(std::min(rows, x.width())) * static_cast<double>(x.width() + 1), -1);
}

Tensor argsort(const Tensor& x, int axis) { return first_in_order(x, axis, x.shape()[axis], false); }
Tensor sort(const Tensor& x, int axis) { return take_along_axis(x, argsort(x, axis), axis); }

TopK topk(const Tensor& x, Index k, int axis) {
  if (k < 0 || k > x.shape()[axis]) {
    throw InputError("topk: received k = {} on axis {} of shape {}, expected 0 to {}", k, axis,
                     to_string(x.shape()), x.shape()[axis]);
  }
  const Tensor places = first_in_order(x, axis, k, true);
  return {take_along_axis(x, places, axis), places};
}

}  // namespace horo
