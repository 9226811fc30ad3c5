#include <array>
#include <cmath>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/vector_math.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/axis.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/indexing.hpp>
#include <horo/framework/ops/reduction.hpp>
#include <horo/framework/ops/shape.hpp>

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
  const Tensor total = Tensor::empty(reduced_shape(x.shape(), axis, reduced), x.dtype());
  dispatch(x.dtype(), [&]<class T>() {
    (view.inner == 1 ? sum_runs<T> : sum_columns<T>)(x.data<T>(), total.data<T>(), view);
  });
  return record_linear(total, {x}, differentiable([x, axis](const Tensor& grad) {
                         x.add_grad(broadcast_to(reshape(grad, x.shape().with(axis, 1)), x.shape()));
                       }));
}

Tensor mean(const Tensor& x, int axis, Axis reduced) {
  require_elements("mean", x, axis);
  return sum(x, axis, reduced) / static_cast<double>(x.shape()[axis]);
}

std::vector<Index> argmax(const Tensor& x, int axis) {
  require_elements("max", x, axis);
  const AroundAxis view(x.shape(), axis);
  std::vector<Index> winners(view.outer * view.inner);
  dispatch_all(x.dtype(), [&]<class T>() {
    for (Index k = 0; k < std::ssize(winners); ++k) {
      const T* values = x.data<T>() + view.offset(k / view.inner, 0, k % view.inner);
      Index best = 0;
      for (Index i = 1; i < view.length; ++i) {
        const T value = values[i * view.inner];
        if (value > values[best * view.inner] || std::isnan(value)) best = i;
      }
      winners[k] = best;
    }
  });
  return winners;
}

Tensor max(const Tensor& x, int axis, Axis reduced) {
  const AroundAxis view(x.shape(), axis);
  std::vector<Index> positions = argmax(x, axis);
  for (Index k = 0; k < std::ssize(positions); ++k)
    positions[k] = view.offset(k / view.inner, positions[k], k % view.inner);
  return reshape(gather_rows(reshape(x, {x.size()}), positions), reduced_shape(x.shape(), axis, reduced))
      .on(nullptr);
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
  const Tensor sums = Tensor::empty(x.shape(), x.dtype());
  dispatch_numbers(x.dtype(), [&]<class T>() {
    const T* in = x.data<T>();
    T* out = sums.data<T>();
    for (Index line = 0; line < view.outer * view.inner; ++line) {
      std::conditional_t<std::is_integral_v<T>, T, double> total = 0;
      for (Index i = 0, at = view.offset(line / view.inner, 0, line % view.inner); i < view.length;
           ++i, at += view.inner) {
        total += in[at];
        out[at] = static_cast<T>(total);
      }
    }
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
