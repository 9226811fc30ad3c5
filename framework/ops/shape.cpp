#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/matrix_product.hpp>
#include <horo/framework/backend/cpu/strided.hpp>
#include <horo/framework/ops/axis.hpp>
#include <horo/framework/ops/reduction.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {
namespace {

Tensor copy_strided(const Tensor& x, const Shape& shape, const kernels::Strides& strides) {
  const kernels::StridedWalk<1> walk(shape, {strides});
  Tensor result = Tensor::empty(shape, x.dtype());
  dispatch(x.dtype(), [&]<class T>() {
    walk.walk_in_parallel([out = result.data<T>(), in = x.data<T>(), step = walk.steps()[0]](
                              Index first, Index length, const auto& offsets) {
      for (Index i = 0; i < length; ++i) out[first + i] = in[offsets[0] + i * step];
    });
  });
  return result;
}

Tensor transposed_matrix(const Tensor& x) {
  Tensor result = Tensor::empty({x.width(), x.rows()}, x.dtype());
  dispatch(x.dtype(),
           [&]<class T>() { kernels::transpose(x.data<T>(), result.data<T>(), x.rows(), x.width()); });
  return result;
}

// Copies `count` slices along an axis, starting at `from_first` in one tensor and `to_first` in the other.
void copy_along(int axis, const Tensor& from, Index from_first, const Tensor& to, Index to_first,
                Index count) {
  const AroundAxis source(from.shape(), axis);
  const AroundAxis target(to.shape(), axis);
  dispatch(from.dtype(), [&]<class T>() {
    const T* in = from.data<T>();
    T* out = to.data<T>();
    for (Index i = 0; i < source.outer; ++i) {
      std::copy_n(in + source.offset(i, from_first, 0), count * source.inner,
                  out + target.offset(i, to_first, 0));
    }
  });
}

// Calls copy(slice of the table, slice of the packed rows, size) for each of `rows`.
template <class Copy>
void pair_rows(std::string_view op, const Tensor& table, std::span<const Index> rows, const Tensor& packed,
               Index task_rows, const Copy& copy) {
  const AroundAxis view(table.shape(), 0);
  dispatch(table.dtype(), [&]<class T>() {
    parallel_evenly(std::ssize(rows), std::max<Index>(1, task_rows),
                    [&, whole = table.data<T>(), part = packed.data<T>()](Index begin, Index end) {
                      for (Index i = begin; i < end; ++i) {
                        if (rows[i] < 0 || rows[i] >= view.length) {
                          throw InputError("{}: received row {}, expected 0 to {}", op, rows[i],
                                           view.length - 1);
                        }
                        copy(whole + rows[i] * view.inner, part + i * view.inner, view.inner);
                      }
                    });
  });
}

Tensor on_manifold_if_whole(const Tensor& result, const Tensor& source) {
  const bool whole_rows = source.manifold() && result.rank() > 0 && result.width() == source.width();
  return whole_rows ? result.on(source.manifold()) : result;
}

}  // namespace

Tensor reshape(const Tensor& x, const Shape& shape) {
  if (x.shape() == shape) return x;
  return record_linear(on_manifold_if_whole(x.view(shape), x), {x},
                       [x](const Tensor& grad) { x.add_grad(grad.view(x.shape())); });
}

Tensor as_column(const Tensor& x) { return reshape(x, x.shape().appended(1)); }

Tensor transpose(const Tensor& x, int first, int second) {
  const Shape& shape = x.shape();
  kernels::Strides strides = kernels::broadcast_strides(shape, shape);
  std::swap(strides[shape.axis_index(first)], strides[shape.axis_index(second)]);
  const Tensor swapped =
      x.rank() == 2 && shape.axis_index(first) != shape.axis_index(second)
          ? transposed_matrix(x)
          : copy_strided(x, shape.with(first, shape[second]).with(second, shape[first]), strides);
  return record_linear(swapped, {x}, [=](const Tensor& grad) { x.add_grad(transpose(grad, first, second)); });
}

Tensor broadcast_to(const Tensor& x, const Shape& shape) {
  if (x.shape() == shape) return x;
  if (broadcast("broadcast_to", x.shape(), shape) != shape) {
    throw InputError("broadcast_to: received shape {}, expected one that broadcasts to {}",
                     to_string(x.shape()), to_string(shape));
  }
  const Tensor repeated = copy_strided(x, shape, kernels::broadcast_strides(x.shape(), shape));
  return record_linear(on_manifold_if_whole(repeated, x), {x},
                       [x](const Tensor& grad) { x.add_grad(sum_to(grad, x.shape())); });
}

Tensor slice(const Tensor& x, int axis, Index begin, Index end) {
  if (begin < 0 || begin > end || end > x.shape()[axis]) {
    throw InputError("slice: received {} to {} on axis {} of shape {}, expected a range within 0 to {}",
                     begin, end, axis, to_string(x.shape()), x.shape()[axis]);
  }
  const Tensor part = Tensor::empty(x.shape().with(axis, end - begin), x.dtype());
  copy_along(axis, x, begin, part, 0, end - begin);
  return record_linear(on_manifold_if_whole(part, x), {x}, [=](const Tensor& grad) {
    Tensor whole = Tensor::zeros(x.shape(), x.dtype());
    copy_along(axis, grad, 0, whole, begin, end - begin);
    x.add_grad(std::move(whole));
  });
}

Tensor concatenate(const std::vector<Tensor>& parts, int axis) {
  if (parts.empty()) throw InputError("concatenate: received no tensors, expected at least one");
  const Tensor& first = parts.front();
  Index length = 0;
  bool one_manifold = true;
  for (const Tensor& part : parts) {
    require_same_dtype("concatenate", first, part);
    if (part.rank() != first.rank() || part.shape().with(axis, 0) != first.shape().with(axis, 0)) {
      throw InputError("concatenate: received shapes {} and {}, expected them to differ only on axis {}",
                       to_string(first.shape()), to_string(part.shape()), axis);
    }
    length += part.shape()[axis];
    one_manifold = one_manifold && part.manifold() == first.manifold();
  }
  const Tensor whole = Tensor::empty(first.shape().with(axis, length), first.dtype());
  Index offset = 0;
  for (const Tensor& part : parts) {
    copy_along(axis, part, 0, whole, offset, part.shape()[axis]);
    offset += part.shape()[axis];
  }
  return record_linear(one_manifold ? on_manifold_if_whole(whole, first) : whole, parts,
                       [parts, axis](const Tensor& grad) {
                         Index begin = 0;
                         for (const Tensor& part : parts) {
                           const Index end = begin + part.shape()[axis];
                           if (part.tracked()) part.add_grad(slice(grad, axis, begin, end));
                           begin = end;
                         }
                       });
}

Tensor gather_rows(const Tensor& table, std::span<const Index> rows) {
  const Tensor picked = Tensor::empty(table.shape().with(0, std::ssize(rows)), table.dtype());
  pair_rows("gather_rows", table, rows, picked, rows_per_task(AroundAxis(table.shape(), 0).inner),
            [](const auto* whole, auto* part, Index size) { std::copy_n(whole, size, part); });
  if (Tape::current() == nullptr) return on_manifold_if_whole(picked, table);
  return record_linear(on_manifold_if_whole(picked, table), {table},
                       [table, kept = std::vector(rows.begin(), rows.end())](const Tensor& grad) {
                         table.add_grad(SparseRows{kept, grad});
                       });
}

void scatter_rows(const Tensor& table, std::span<const Index> rows, const Tensor& values) {
  require_same_dtype("scatter_rows", table, values);
  const Shape expected = table.shape().with(0, std::ssize(rows));
  if (values.shape() != expected) {
    throw InputError("scatter_rows: received values of shape {}, expected {}", to_string(values.shape()),
                     to_string(expected));
  }
  // On one thread, so that the last of repeated rows wins.
  pair_rows("scatter_rows", table, rows, values, std::ssize(rows),
            [](auto* whole, const auto* part, Index size) { std::copy_n(part, size, whole); });
  table.mark_changed();
}

}  // namespace horo
