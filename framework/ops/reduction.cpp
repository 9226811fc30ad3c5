#include <array>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/vector_math.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/indexing.hpp>
#include <horo/framework/ops/kernels/axis.hpp>
#include <horo/framework/ops/kernels/moves.hpp>
#include <horo/framework/ops/kernels/reductions.hpp>
#include <horo/framework/ops/reduction.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/framework/tensor/in_place.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo {
namespace {

Shape reduced_shape(const Shape& shape, int axis, Axis reduced) {
  return reduced == Axis::keep ? shape.with(axis, 1) : shape.without(axis);
}

template <class T>
void sum_runs(const T* in, T* out, const AroundAxis& view) {
  const auto sum_run = [&](Index run) {
    const T* values = in + run * view.length;
    out[run] = static_cast<T>(parallel_sum(view.length, elements_per_task, [&](Index begin, Index end) {
      return kernels::sum(values + begin, end - begin);
    }));
  };
  parallel_for(view.outer, rows_per_task(view.length), [&](Index begin, Index end) {
    for (Index run = begin; run < end; ++run) sum_run(run);
  });
}

// Sums in double, because these terms are added one after another, however many there are.
template <class T>
void sum_columns(const T* in, T* out, const AroundAxis& view) {
  constexpr Index strip = 128;
  const Index strips = divide_up(view.inner, strip);
  parallel_for(view.outer * strips, rows_per_task(view.length * strip), [&](Index begin, Index end) {
    for (Index task = begin; task < end; ++task) {
      const Index outer = task / strips;
      const Index first = task % strips * strip;
      const Index width = std::min(strip, view.inner - first);
      std::array<double, strip> totals{};
      for (Index i = 0; i < view.length; ++i) {
        const T* row = in + view.offset(outer, i, first);
        for (Index j = 0; j < width; ++j) totals[j] += row[j];
      }
      for (Index j = 0; j < width; ++j) out[outer * view.inner + first + j] = static_cast<T>(totals[j]);
    }
  });
}

// Long lines are summed in pieces, and then those are, in float64. Neighbouring threads take neighbouring
// lines if there are enough of them, and otherwise share one.
template <class In, class Out>
void sum_on_gpu(kernels::Launch& on, const In* in, Out* out, const AroundAxis& view) {
  const bool shares_lines = view.inner < kernels::Launch::warp_lanes;
  const Index piece_length = shares_lines ? 1024 : 128;
  const Index width = shares_lines ? std::min(view.length, piece_length) : 1;
  if (view.length <= piece_length)
    return on.teams(view.lines(), width, kernels::SumPieces<In, Out>{out, in, view, piece_length, 1});
  AroundAxis pieces = view;
  pieces.length = divide_up(view.length, piece_length);
  auto* sums = on.scratch<double>(view.lines() * pieces.length);
  on.teams(view.lines() * pieces.length, width,
           kernels::SumPieces<In, double>{sums, in, view, piece_length, pieces.length});
  sum_on_gpu<double, Out>(on, sums, out, pieces);
}

// int64, with `axis` kept.
Tensor positions_of_maxima(const Tensor& x, int axis) {
  require_elements("max", x, axis);
  const AroundAxis view(x.shape(), axis);
  kernels::Launch on(kernels::device_for(x));
  Tensor positions = on.empty(x.shape().with(axis, 1), DType::int64);
  dispatch_all(x.dtype(), [&]<class T>() {
    const kernels::ArgMax<T> lines{on.write<Index>(positions), on.read<T>(x), view};
    if constexpr (std::is_floating_point_v<T>) {
      if (!on.on_cpu() && view.inner < kernels::Launch::warp_lanes)
        return on.teams(view.lines(), view.length, kernels::ArgMaxTogether<T>{lines});
    }
    on.each(view.lines(), lines, view.length);
  });
  return positions;
}

Tensor pick_along(const Tensor& x, const Tensor& positions, int axis);

// The transpose of `pick_along`, into zeros of this shape.
Tensor place_along(const Tensor& values, const Tensor& positions, int axis, const Shape& shape) {
  kernels::Launch on(kernels::device_for(values, positions));
  const Tensor placed = kernels::full_on(on.device(), shape, 0, values.dtype());
  dispatch(values.dtype(), [&]<class T>() {
    on.each(values.size(),
            kernels::PlaceAlong<T>{
                on.update<T>(placed), on.read<T>(values), on.read<Index>(positions), {shape, axis}});
  });
  return record_linear(placed, {values}, differentiable([=](const Tensor& grad) {
                         values.add_grad(pick_along(grad, positions, axis));
                       }));
}

// take_along_axis for one valid position in each line, which need not come to the host.
Tensor pick_along(const Tensor& x, const Tensor& positions, int axis) {
  kernels::Launch on(kernels::device_for(x, positions));
  const Tensor picked = on.empty(positions.shape(), x.dtype());
  dispatch_all(x.dtype(), [&]<class T>() {
    on.each(picked.size(),
            kernels::PickAlong<T>{
                on.write<T>(picked), on.read<T>(x), on.read<Index>(positions), {x.shape(), axis}});
  });
  return record_linear(picked, {x}, differentiable([=](const Tensor& grad) {
                         x.add_grad(place_along(grad, positions, axis, x.shape()));
                       }));
}

}  // namespace

Tensor sum(const Tensor& x) { return sum(reshape(x, {x.size()}), 0); }
Tensor mean(const Tensor& x) { return mean(reshape(x, {x.size()}), 0); }

Tensor sum(const Tensor& x, int axis, Axis reduced) {
  if (!is_floating(x.dtype())) {
    const Tensor running = cumsum(pad(x, axis, 1, 0), axis);
    return reshape(slice(running, axis, x.shape()[axis], x.shape()[axis] + 1),
                   reduced_shape(x.shape(), axis, reduced));
  }
  const AroundAxis view(x.shape(), axis);
  kernels::Launch on(kernels::device_for(x));
  const Tensor total = on.empty(reduced_shape(x.shape(), axis, reduced), x.dtype());
  dispatch(x.dtype(), [&]<class T>() {
    if (!on.on_cpu()) return sum_on_gpu(on, on.read<T>(x), on.write<T>(total), view);
    (view.inner == 1 ? sum_runs<T> : sum_columns<T>)(on.read<T>(x), on.write<T>(total), view);
  });
  return record_linear(total, {x}, differentiable([x, axis](const Tensor& grad) {
                         x.add_grad(broadcast_to(reshape(grad, x.shape().with(axis, 1)), x.shape()));
                       }));
}

Tensor mean(const Tensor& x, int axis, Axis reduced) {
  require_elements("mean", x, axis);
  return sum(x, axis, reduced) / static_cast<double>(x.shape()[axis]);
}

std::vector<Index> argmax(const Tensor& x, int axis) { return positions_of_maxima(x, axis).to_indices(); }

Tensor max(const Tensor& x, int axis, Axis reduced) {
  return reshape(pick_along(x, positions_of_maxima(x, axis), axis), reduced_shape(x.shape(), axis, reduced));
}

std::vector<Index> argmin(const Tensor& x, int axis) { return argmax(-x.detach(), axis); }
Tensor min(const Tensor& x, int axis, Axis reduced) { return cast(-max(-x, axis, reduced), x.dtype()); }
Tensor max(const Tensor& x) { return max(reshape(x, {x.size()}), 0); }
Tensor min(const Tensor& x) { return min(reshape(x, {x.size()}), 0); }

Tensor reduce_axes(const Tensor& x, const std::vector<int>& axes, Axis reduced,
                   Tensor (*along)(const Tensor&, int, Axis)) {
  Shape kept = x.shape();
  Index count = 1;
  std::vector<int> order(x.rank());
  std::iota(order.begin(), order.end(), 0);
  for (const int axis : axes) {
    if (std::erase(order, x.shape().axis_index(axis)) == 0)
      throw InputError("received the axis {} of shape {} twice, expected each once", axis,
                       to_string(x.shape()));
    count *= x.shape()[axis];
    kept = kept.with(axis, 1);
  }
  Shape rest;
  for (const int axis : order) rest = rest.appended(x.shape()[axis]);
  order.insert(order.end(), axes.begin(), axes.end());
  return reshape(along(reshape(permute(x, order), {rest.size(), count}), 1, Axis::drop),
                 reduced == Axis::keep ? kept : rest);
}

Tensor sum(const Tensor& x, const std::vector<int>& axes, Axis reduced) {
  return reduce_axes(x, axes, reduced, sum);
}
Tensor mean(const Tensor& x, const std::vector<int>& axes, Axis reduced) {
  return reduce_axes(x, axes, reduced, mean);
}
Tensor max(const Tensor& x, const std::vector<int>& axes, Axis reduced) {
  return reduce_axes(x, axes, reduced, max);
}
Tensor min(const Tensor& x, const std::vector<int>& axes, Axis reduced) {
  return reduce_axes(x, axes, reduced, min);
}

Tensor var(const Tensor& x, const std::vector<int>& axes, Axis reduced, Index ddof) {
  const Tensor squares = sum(square(x - mean(x, axes, Axis::keep)), axes, reduced);
  Index count = 1;
  for (const int axis : axes) count *= x.shape()[axis];
  if (count <= ddof)
    throw InputError("var: received {} values and ddof = {}, expected more values than that", count, ddof);
  return squares / static_cast<double>(count - ddof);
}

Tensor cumsum(const Tensor& x, int axis) {
  if (x.dtype() == DType::boolean) return cumsum(cast(x, DType::int64), axis);
  const AroundAxis view(x.shape(), axis);
  kernels::Launch on(kernels::device_for(x));
  const Tensor sums = on.empty(x.shape(), x.dtype());
  dispatch_numbers(x.dtype(), [&]<class T>() {
    on.each(view.lines(), kernels::RunningSums<T>{on.write<T>(sums), on.read<T>(x), view}, view.length);
  });
  return record_linear(sums, {x}, differentiable([x, axis](const Tensor& grad) {
                         x.add_grad(flip(cumsum(flip(grad, axis), axis), axis));
                       }));
}

Tensor sum_to(const Tensor& x, const Shape& shape) {
  if (x.shape() == shape) return x;
  if (broadcast("sum_to", x.shape(), shape) != x.shape()) {
    throw InputError("sum_to: received target {}, expected a shape that broadcasts to {}", to_string(shape),
                     to_string(x.shape()));
  }
  Tensor total = x;
  for (int axis = -x.rank(); axis < 0; ++axis) {
    const bool was_broadcast = axis < -shape.rank() || shape[axis] == 1;
    if (was_broadcast && x.shape()[axis] != 1) total = sum(total, axis, Axis::keep);
  }
  return reshape(total, shape);
}

}  // namespace horo
