#include <cmath>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/simd.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/ops/kernels/images.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo {

namespace {

// The pixels under one position of the window.
struct Pool {
  Index first;
  Index lines;
  Index pixels_per_line;
  Index line_step;
  Index channels;

  Index pixels() const { return lines * pixels_per_line; }

  // Calls visit(the offset of a pixel's first channel), in row-major order.
  template <class Visit>
  [[gnu::always_inline]] void for_each_pixel(const Visit& visit) const {
    for (Index y = 0; y < lines; ++y) {
      for (Index x = 0; x < pixels_per_line; ++x) visit(first + y * line_step + x * channels);
    }
  }
};

Shape pooled_shape(std::string_view op, const Shape& images, Window window) {
  if (images.rank() != 4 || images.size(1, 4) == 0 || window.stride < 1 || window.stride > window.size) {
    throw InputError(
        "{}: received shape {}, size {} and stride {}, expected [count, height, width, channels] and a "
        "stride from 1 to the size",
        op, to_string(images), window.size, window.stride);
  }
  return {images[0], window.pooled(images[1]), window.pooled(images[2]), images[3]};
}

// Calls work.operator()<V>(pool, channel, offset in the result) for vectors V of channels.
// An image stays on one thread.
template <class T, class Work>
void for_each_pool(const Shape& images, Window window, const Work& work) {
  const Index height = images[1];
  const Index width = images[2];
  const Index channels = images[3];
  const Index down = window.pooled(height);
  const Index across = window.pooled(width);
  parallel_for(images[0], rows_per_task(height * width * channels), [=](Index begin, Index end) {
    for (Index line = begin * down; line < end * down; ++line) {
      const Index top = line % down * window.stride;
      const Index line_start = (line / down * height + top) * width;
      for (Index j = 0; j < across; ++j) {
        const Index left = j * window.stride;
        const Pool pool{(line_start + left) * channels, std::min(window.size, height - top),
                        std::min(window.size, width - left), width * channels, channels};
        kernels::for_each_vector<T>(channels, [&]<class Value>(Index k) {
          work.template operator()<Value>(pool, k, (line * across + j) * channels + k);
        });
      }
    }
  });
}

template <class Composed>
Tensor pool_on_gpu(const char* op, const Tensor& images, Window window, bool takes_largest,
                   const Composed& composed) {
  const Shape shape = pooled_shape(op, images.shape(), window);
  const kernels::WindowGrid grid{
      images.shape()[1], images.shape()[2], shape[3], window.size, window.stride, 0, shape[1], shape[2]};
  kernels::Launch on(Device::cuda);
  const Tensor result = on.empty(shape, images.dtype());
  const Tensor winners = takes_largest ? on.empty(shape, DType::int64) : Tensor();
  dispatch(
      images.dtype(),
      [&]<class T>() {
        on.items(result.size(), kernels::PoolImages<T>{on.write<T>(result), on.write<Index>(winners),
                                                       on.read<T>(images), grid});
      },
      op);
  const auto backward = [images, winners, grid](const Tensor& grad) {
    kernels::Launch back(Device::cuda);
    const Tensor images_grad = back.empty(images.shape(), images.dtype());
    dispatch(images.dtype(), [&]<class T>() {
      back.items(images.size(),
                 kernels::PoolGradient<T>{back.write<T>(images_grad), back.read<Index>(winners),
                                          back.read<T>(grad), grid});
    });
    images.add_grad(images_grad);
  };
  return record(result, {images}, differentiable_as(composed, backward), op);
}

}  // namespace

Tensor unfold_pools(const Tensor& images, Index size, Index stride, double value) {
  const Shape pooled = pooled_shape("unfold_pools", images.shape(), {size, stride});
  const Index side = std::min(size, std::max(images.shape()[1], images.shape()[2]));
  const auto overhang = [&](int axis) { return (pooled[axis] - 1) * stride + side - images.shape()[axis]; };
  return unfold(pad(images, {{0, 0}, {0, overhang(1)}, {0, overhang(2)}, {0, 0}}, value), {side, stride});
}

Tensor max_pool(const Tensor& images, Index size, Index stride) {
  using kernels::load;
  const Window window{size, stride};
  const auto composed = [images, window] {
    return max(unfold_pools(images, window.size, window.stride, -HUGE_VAL), 3);
  };
  if (!kernels::runs_on_cpu(images)) return pool_on_gpu("max_pool", images, window, true, composed);
  const Tensor result = Tensor::empty(pooled_shape("max_pool", images.shape(), window), images.dtype());
  dispatch(images.dtype(), [&]<class T>() {
    for_each_pool<T>(
        images.shape(), window,
        [in = images.data<const T>(), out = result.data<T>()]<class Value>(const Pool& pool, Index k,
                                                                           Index offset) {
          auto largest = load<Value>(in + pool.first + k);
          pool.for_each_pixel([&](Index pixel) {
            const auto value = load<Value>(in + pixel + k);
            const Value kept = largest < value ? value : largest;
            largest = value == value ? kept : value;  // NOLINT(misc-redundant-expression): false for NaN
          });
          kernels::store(out + offset, largest);
        });
  });
  return record(result, {images}, differentiable_as(composed, [images, window, result](const Tensor& grad) {
                  Tensor images_grad = Tensor::zeros(images.shape(), images.dtype());
                  dispatch(images.dtype(), [&]<class T>() {
                    for_each_pool<T>(
                        images.shape(), window,
                        [in = images.data<const T>(), out = result.data<T>(), from = grad.data<const T>(),
                         to = images_grad.data<T>()]<class Value>(const Pool& pool, Index k, Index offset) {
                          auto remaining = load<Value>(from + offset);
                          pool.for_each_pixel([&](Index pixel) {
                            const Value pixel_grad = load<Value>(in + pixel + k) == load<Value>(out + offset)
                                                         ? remaining
                                                         : Value{};
                            kernels::store(to + pixel + k, load<Value>(to + pixel + k) + pixel_grad);
                            remaining -= pixel_grad;
                          });
                        });
                  });
                  images.add_grad(std::move(images_grad));
                }));
}

Tensor mean_pool(const Tensor& images, Index size, Index stride) {
  using kernels::load;
  const Window window{size, stride};
  const auto composed = [images, window] {
    const Tensor ones = Tensor::full(images.shape().with(0, 1).with(3, 1), 1, images.dtype());
    return sum(unfold_pools(images, window.size, window.stride, 0), 3) /
           sum(unfold_pools(ones, window.size, window.stride, 0), 3);
  };
  if (!kernels::runs_on_cpu(images)) return pool_on_gpu("mean_pool", images, window, false, composed);
  const Tensor result = Tensor::empty(pooled_shape("mean_pool", images.shape(), window), images.dtype());
  dispatch(images.dtype(), [&]<class T>() {
    for_each_pool<T>(images.shape(), window,
                     [in = images.data<const T>(), out = result.data<T>()]<class Value>(
                         const Pool& pool, Index k, Index offset) {
                       Value total{};
                       pool.for_each_pixel([&](Index pixel) { total += load<Value>(in + pixel + k); });
                       kernels::store(out + offset, total / static_cast<T>(pool.pixels()));
                     });
  });
  return record(result, {images}, differentiable_as(composed, [images, window](const Tensor& grad) {
                  Tensor images_grad = Tensor::zeros(images.shape(), images.dtype());
                  dispatch(images.dtype(), [&]<class T>() {
                    for_each_pool<T>(
                        images.shape(), window,
                        [from = grad.data<const T>(), to = images_grad.data<T>()]<class Value>(
                            const Pool& pool, Index k, Index offset) {
                          const Value pixel_grad = load<Value>(from + offset) / static_cast<T>(pool.pixels());
                          pool.for_each_pixel([&](Index pixel) {
                            kernels::store(to + pixel + k, load<Value>(to + pixel + k) + pixel_grad);
                          });
                        });
                  });
                  images.add_grad(std::move(images_grad));
                }));
}

}  // namespace horo
