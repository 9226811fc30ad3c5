#include <fmt/ranges.h>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/matrix_product.hpp>
#include <horo/framework/backend/cpu/strided.hpp>
#include <horo/framework/ops/kernels/axis.hpp>
#include <horo/framework/ops/kernels/moves.hpp>
#include <horo/framework/ops/reduction.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/framework/tensor/in_place.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo {
namespace {

using kernels::device_for;
using kernels::Launch;

Tensor copy_strided(const Tensor& x, const Shape& shape, const kernels::Strides& strides) {
  const kernels::StridedWalk<1> walk(shape, {strides});
  Launch on(device_for(x));
  Tensor result = on.empty(shape, x.dtype());
  dispatch_all(x.dtype(), [&]<class T>() {
    T* out = on.write<T>(result);
    const T* in = on.read<T>(x);
    if (!on.on_cpu()) return on.items(result.size(), kernels::CopyStrided<T>{out, in, walk.layout()});
    walk.walk_in_parallel([=, step = walk.steps()[0]](Index first, Index length, const auto& offsets) {
      for (Index i = 0; i < length; ++i) out[first + i] = in[offsets[0] + i * step];
    });
  });
  return result;
}

Tensor transposed_matrix(const Tensor& x) {
  Tensor result = Tensor::empty({x.width(), x.rows()}, x.dtype());
  dispatch(x.dtype(),
           [&]<class T>() { kernels::transpose(x.data<const T>(), result.data<T>(), x.rows(), x.width()); });
  return result;
}

// Copies `count` slices along an axis, starting at `from_first` in one tensor and `to_first` in the other.
void copy_along(int axis, const Tensor& from, Index from_first, const Tensor& to, Index to_first,
                Index count) {
  const AroundAxis source(from.shape(), axis);
  const AroundAxis target(to.shape(), axis);
  Launch on(device_for(from, to));
  dispatch_all(from.dtype(), [&]<class T>() {
    const kernels::CopyRuns<T> runs{on.update<T>(to) + target.offset(0, to_first, 0),
                                    on.read<T>(from) + source.offset(0, from_first, 0), count * source.inner,
                                    target.offset(1, 0, 0), source.offset(1, 0, 0)};
    if (!on.on_cpu()) return on.items(source.outer * runs.length, runs);
    for (Index i = 0; i < source.outer; ++i)
      std::copy_n(runs.in + i * runs.in_step, runs.length, runs.out + i * runs.out_step);
  });
}

void require_rows(std::string_view op, std::span<const Index> rows, Index count) {
  for (const Index row : rows) {
    if (row < 0 || row >= count)
      throw InputError("{}: received row {}, expected 0 to {}", op, row, count - 1);
  }
}

// The CPU gathers each batch, and that goes up, if the table is too large for the GPU or its rows are hardly
// larger than their indices.
bool is_streamed(const Tensor& table, Index width) {
  constexpr std::size_t narrow_row_bytes = 32;
  return !kernels::runs_on_cpu(table) && table.device() == Device::cpu &&
         (width * size_of(table.dtype()) <= narrow_row_bytes || !Launch::fits_on_gpu(table));
}

Tensor gathered(const Tensor& table, std::span<const Index> rows) {
  const AroundAxis view(table.shape(), 0);
  require_rows("gather_rows", rows, view.length);
  Launch on(is_streamed(table, view.inner) ? Device::cpu : device_for(table));
  Tensor picked = on.empty(table.shape().with(0, std::ssize(rows)), table.dtype());
  dispatch_all(table.dtype(), [&]<class T>() {
    const kernels::GatherRows<T> gather{on.write<T>(picked), on.read<T>(table), on.read(rows), view.inner};
    if (!on.on_cpu()) return on.items(picked.size(), gather);
    parallel_evenly(std::ssize(rows), rows_per_task(view.inner), [gather](Index begin, Index end) {
      // A batch's rows come from main memory, at addresses that the hardware cannot foresee.
      constexpr Index line = 64 / sizeof(T);
      const Index prefetched = std::min(gather.width, 64 * line);
      for (Index i = begin; i < end; ++i) {
        for (Index j = 0; j < prefetched && i + 2 < end; j += line)
          __builtin_prefetch(gather.table + gather.rows[i + 2] * gather.width + j);
        std::copy_n(gather.table + gather.rows[i] * gather.width, gather.width,
                    gather.out + i * gather.width);
      }
    });
  });
  return picked;
}

Tensor copy_of(const Tensor& x) { return concatenate({x}, 0); }

Tensor on_manifold_if_whole(const Tensor& result, const Tensor& source) {
  const bool whole_rows = source.manifold() && result.rank() > 0 && result.width() == source.width();
  return whole_rows ? result.on(source.manifold()) : result;
}

}  // namespace

Tensor Tensor::to(Device target) const {
  if (device() == target) return *this;
  const DeviceScope scope(target);
  const Tensor copy = empty(shape(), dtype());
  copy.assign(*this);
  copy.move_to(target);
  return record_linear(copy.on(manifold()), {*this},
                       differentiable([x = *this](const Tensor& grad) { x.add_grad(grad.to(x.device())); }));
}

Tensor reshape(const Tensor& x, const Shape& shape) {
  if (x.shape() == shape) return x;
  return record_linear(on_manifold_if_whole(x.view(shape), x), {x},
                       differentiable([x](const Tensor& grad) { x.add_grad(reshape(grad, x.shape())); }));
}

Tensor as_column(const Tensor& x) { return reshape(x, x.shape().appended(1)); }

Tensor expand_dims(const Tensor& x, int axis) { return reshape(x, x.shape().inserted(axis, 1)); }

Tensor squeeze(const Tensor& x, int axis) {
  if (x.shape()[axis] != 1)
    throw InputError("squeeze: received shape {}, expected size 1 on axis {}", to_string(x.shape()), axis);
  return reshape(x, x.shape().without(axis));
}

Tensor permute(const Tensor& x, const std::vector<int>& axes) {
  const kernels::Strides own = kernels::broadcast_strides(x.shape(), x.shape());
  kernels::Strides strides{};
  Shape shape;
  std::vector<int> inverse(x.rank(), -1);
  for (const int axis : axes) {
    const int position = shape.rank();
    shape = shape.appended(x.shape()[axis]);
    strides[position] = own[x.shape().axis_index(axis)];
    inverse[x.shape().axis_index(axis)] = position;
  }
  if (shape.rank() != x.rank() || std::ranges::count(inverse, -1) > 0) {
    throw InputError("permute: received the axes [{}] for shape {}, expected each of its axes once",
                     fmt::join(axes, ", "), to_string(x.shape()));
  }
  if (std::ranges::is_sorted(inverse)) return x;
  const Tensor moved = x.rank() == 2 && is_floating(x.dtype()) && kernels::runs_on_cpu(x)
                           ? transposed_matrix(x)
                           : copy_strided(x, shape, strides);
  return record_linear(
      inverse.back() == x.rank() - 1 ? moved.on(x.manifold()) : moved, {x},
      differentiable([x, inverse](const Tensor& grad) { x.add_grad(permute(grad, inverse)); }));
}

Tensor transpose(const Tensor& x, int first, int second) {
  std::vector<int> axes(x.rank());
  std::iota(axes.begin(), axes.end(), 0);
  std::swap(axes[x.shape().axis_index(first)], axes[x.shape().axis_index(second)]);
  const Tensor swapped = permute(x, axes);
  return (std::ranges::is_sorted(axes) ? copy_of(swapped) : swapped).on(nullptr);
}

Tensor broadcast_to(const Tensor& x, const Shape& shape) {
  if (x.shape() == shape) return x;
  if (broadcast("broadcast_to", x.shape(), shape) != shape) {
    throw InputError("broadcast_to: received shape {}, expected one that broadcasts to {}",
                     to_string(x.shape()), to_string(shape));
  }
  const Tensor repeated = copy_strided(x, shape, kernels::broadcast_strides(x.shape(), shape));
  return record_linear(on_manifold_if_whole(repeated, x), {x},
                       differentiable([x](const Tensor& grad) { x.add_grad(sum_to(grad, x.shape())); }));
}

Tensor slice(const Tensor& x, int axis, Index begin, Index end) {
  if (begin < 0 || begin > end || end > x.shape()[axis]) {
    throw InputError("slice: received {} to {} on axis {} of shape {}, expected a range within 0 to {}",
                     begin, end, axis, to_string(x.shape()), x.shape()[axis]);
  }
  const Tensor part = Tensor::empty(x.shape().with(axis, end - begin), x.dtype(), device_for(x));
  copy_along(axis, x, begin, part, 0, end - begin);
  return record_linear(on_manifold_if_whole(part, x), {x}, differentiable([=](const Tensor& grad) {
                         x.add_grad(pad(grad, axis, begin, x.shape()[axis] - end));
                       }));
}

Tensor concatenate(const std::vector<Tensor>& parts, int axis) {
  if (parts.empty()) throw InputError("concatenate: received no tensors, expected at least one");
  const Tensor& first = parts.front();
  Index length = 0;
  bool one_manifold = true;
  Device device = Device::cpu;
  for (const Tensor& part : parts) {
    require_same_dtype("concatenate", first, part);
    if (part.rank() != first.rank() || part.shape().with(axis, 0) != first.shape().with(axis, 0)) {
      throw InputError("concatenate: received shapes {} and {}, expected them to differ only on axis {}",
                       to_string(first.shape()), to_string(part.shape()), axis);
    }
    length += part.shape()[axis];
    device = std::max(device, device_for(part));
    one_manifold = one_manifold && part.manifold() == first.manifold();
  }
  const Tensor whole = Tensor::empty(first.shape().with(axis, length), first.dtype(), device);
  Index offset = 0;
  for (const Tensor& part : parts) {
    copy_along(axis, part, 0, whole, offset, part.shape()[axis]);
    offset += part.shape()[axis];
  }
  return record_linear(one_manifold ? on_manifold_if_whole(whole, first) : whole, parts,
                       differentiable([parts, axis](const Tensor& grad) {
                         Index begin = 0;
                         for (const Tensor& part : parts) {
                           const Index end = begin + part.shape()[axis];
                           if (part.tracked()) part.add_grad(slice(grad, axis, begin, end));
                           begin = end;
                         }
                       }));
}

Tensor stack(const std::vector<Tensor>& parts, int axis) {
  std::vector<Tensor> slices;
  slices.reserve(parts.size());
  for (const Tensor& part : parts) {
    require_alike("stack", parts.front(), part);
    slices.push_back(expand_dims(part, axis));
  }
  if (parts.empty()) throw InputError("stack: received no tensors, expected at least one");
  return concatenate(slices, axis);
}

// By rows, whose gradients are sparse: each slice's would be as large as the whole.
std::vector<Tensor> unstack(const Tensor& x, int axis) {
  const AroundAxis view(x.shape(), axis);
  const Tensor runs =
      record_linear(x.view({view.outer * view.length, view.inner}), {x},
                    differentiable([x](const Tensor& grad) { x.add_grad(reshape(grad, x.shape())); }));
  const bool keeps_rows = x.shape().axis_index(axis) < x.rank() - 1;
  std::vector<Tensor> parts;
  std::vector<Index> rows(view.outer);
  for (Index i = 0; i < view.length; ++i) {
    for (Index k = 0; k < view.outer; ++k) rows[k] = k * view.length + i;
    parts.push_back(
        reshape(gather_rows(runs, rows), x.shape().without(axis)).on(keeps_rows ? x.manifold() : nullptr));
  }
  return parts;
}

Tensor pad(const Tensor& x, int axis, Index before, Index after, double value) {
  constexpr Index widest = Index{1} << 60;
  if (std::min(before, after) < 0 || std::max(before, after) > widest)
    throw InputError("pad: received the widths {} and {}, expected 0 to {}", before, after, widest);
  const Index length = x.shape()[axis];
  const Tensor whole =
      kernels::full_on(device_for(x), x.shape().with(axis, before + length + after), value, x.dtype());
  copy_along(axis, x, 0, whole, before, length);
  return record_linear(
      value == 0 ? on_manifold_if_whole(whole, x) : whole, {x},
      differentiable([=](const Tensor& grad) { x.add_grad(slice(grad, axis, before, before + length)); }));
}

Tensor pad(const Tensor& x, const std::vector<std::pair<Index, Index>>& widths, double value) {
  if (std::ssize(widths) != x.rank())
    throw InputError("pad: received {} pairs of widths for shape {}, expected one for each axis",
                     widths.size(), to_string(x.shape()));
  Tensor padded = x;
  for (int axis = 0; axis < x.rank(); ++axis) {
    const auto [before, after] = widths[axis];
    if (before != 0 || after != 0) padded = pad(padded, axis, before, after, value);
  }
  return padded;
}

Tensor gather_rows(const Tensor& table, std::span<const Index> rows) {
  const Tensor picked = gathered(table, rows);
  if (Tape::current() == nullptr) return on_manifold_if_whole(picked, table);
  return record_linear(on_manifold_if_whole(picked, table), {table},
                       differentiable([table, kept = std::vector(rows.begin(), rows.end())](
                                          const Tensor& grad) { table.add_grad(SparseRows{kept, grad}); }));
}

Tensor sum_rows(const Tensor& values, std::span<const Index> rows, Index count) {
  if (values.shape()[0] != std::ssize(rows) || values.dtype() == DType::boolean) {
    throw InputError("sum_rows: received {} {} and {} rows, expected numbers with a slice for each",
                     name_of(values.dtype()), to_string(values.shape()), rows.size());
  }
  require_rows("sum_rows", rows, count);
  const Tensor sums = kernels::full_on(device_for(values), values.shape().with(0, count), 0, values.dtype());
  kernels::scatter(kernels::Scatter::add, sums, rows, values);
  return record_linear(sums, {values},
                       differentiable([values, kept = std::vector(rows.begin(), rows.end())](
                                          const Tensor& grad) { values.add_grad(gather_rows(grad, kept)); }));
}

void scatter_rows(const Tensor& table, std::span<const Index> rows, const Tensor& values) {
  require_same_dtype("scatter_rows", table, values);
  const Shape expected = table.shape().with(0, std::ssize(rows));
  if (values.shape() != expected) {
    throw InputError("scatter_rows: received values of shape {}, expected {}", to_string(values.shape()),
                     to_string(expected));
  }
  require_rows("scatter_rows", rows, table.shape()[0]);
  kernels::scatter(kernels::Scatter::overwrite, table, rows, values);
  table.mark_changed();
}

}  // namespace horo
