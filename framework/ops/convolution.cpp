#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/matrix_product.hpp>
#include <horo/framework/backend/cpu/simd.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/images.hpp>
#include <horo/framework/ops/indexing.hpp>
#include <horo/framework/ops/kernels/images.hpp>
#include <horo/framework/ops/matrix_product.hpp>
#include <horo/framework/ops/products.hpp>
#include <horo/framework/ops/reduction.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo {

namespace {

// A convolution as a matrix product (im2col): each window position gives a row of the pixels under it. The
// rows are made one image at a time, so that they stay in the cache.
struct Patches {
  Patches(const Shape& images, Window given)
      : window(given),
        height(images[1]),
        width(images[2]),
        channels(images[3]),
        down(window.convolved(height)),
        across(window.convolved(width)) {}

  Index count() const { return down * across; }
  Index length() const { return window.size * window.size * channels; }
  Index image_size() const { return height * width * channels; }

  kernels::WindowGrid grid() const {
    return {height, width, channels, window.size, window.stride, window.padding, down, across};
  }

  // Calls visit(offset in the patches, offset in the image, length) for each line of a
  // patch, without padding.
  template <class Visit>
  void for_each_line(const Visit& visit) const {
    const auto [size, stride, padding] = window;
    for (Index i = 0; i < down; ++i) {
      const Index top = i * stride - padding;
      for (Index j = 0; j < across; ++j) {
        const Index left = j * stride - padding;
        const Index first = std::max<Index>(left, 0);
        const Index run = (std::min(left + size, width) - first) * channels;
        for (Index y = std::max<Index>(top, 0); y < std::min(top + size, height); ++y)
          visit((i * across + j) * length() + ((y - top) * size + first - left) * channels,
                (y * width + first) * channels, run);
      }
    }
  }

  // The padding of `patches` is zero already, and stays so.
  template <class T>
  void cut(const T* image, T* patches) const {
    for_each_line([=](Index to, Index from, Index run) {
      kernels::for_each_vector<T>(run, [=]<class Value>(Index k) {
        kernels::store(patches + to + k, kernels::load<Value>(image + from + k));
      });
    });
  }

  template <class T>
  void add_up(const T* patches, T* image) const {
    std::fill_n(image, image_size(), T{0});
    for_each_line([=](Index from, Index to, Index run) {
      kernels::for_each_vector<T>(run, [=]<class Value>(Index k) {
        kernels::store(image + to + k,
                       kernels::load<Value>(image + to + k) + kernels::load<Value>(patches + from + k));
      });
    });
  }

  Window window;
  Index height, width, channels, down, across;
};

// The groups do not depend on the threads, so neither do the sums over them.
Index images_per_group(Index images) {
  constexpr Index most_groups = 16;
  return std::max<Index>(1, divide_up(images, most_groups));
}

template <class T>
void convolve_forward(const Patches& patches, const Tensor& images, const Tensor& filters, const Tensor& bias,
                      const Tensor& result) {
  const Index outputs = result.width();
  parallel_for(images.shape()[0], images_per_group(images.shape()[0]), [&](Index begin, Index end) {
    const Tensor rows = Tensor::zeros({patches.count(), patches.length()}, dtype_of<T>);
    for (Index n = begin; n < end; ++n) {
      T* out = result.data<T>() + n * patches.count() * outputs;
      patches.cut(images.data<const T>() + n * patches.image_size(), rows.data<T>());
      kernels::matrix_product_here<T>({rows.data<T>(), false}, {filters.data<const T>(), true}, out,
                                      patches.count(), patches.length(), outputs, false);
      if (!bias.defined()) continue;
      const T* shift = bias.data<const T>();
      for (Index position = 0; position < patches.count(); ++position, out += outputs) {
#pragma omp simd
        for (Index k = 0; k < outputs; ++k) out[k] += shift[k];
      }
    }
  });
}

template <class T>
Tensor gradient_of_images(const Patches& patches, const Shape& shape, const Tensor& filters,
                          const Tensor& grad) {
  Tensor result = Tensor::empty(shape, dtype_of<T>);
  parallel_for(shape[0], images_per_group(shape[0]), [&](Index begin, Index end) {
    const Tensor rows = Tensor::empty({patches.count(), patches.length()}, dtype_of<T>);
    for (Index n = begin; n < end; ++n) {
      kernels::matrix_product_here<T>({grad.data<const T>() + n * patches.count() * grad.width(), false},
                                      {filters.data<const T>(), false}, rows.data<T>(), patches.count(),
                                      grad.width(), patches.length(), false);
      patches.add_up(rows.data<T>(), result.data<T>() + n * patches.image_size());
    }
  });
  return result;
}

// Returns [pixels of a patch, outputs], so that the product packs its smaller factor.
template <class T>
Tensor gradient_of_filters(const Patches& patches, const Tensor& images, const Tensor& grad) {
  const Index count = images.shape()[0];
  const Index group = images_per_group(count);
  const Tensor parts = Tensor::zeros({divide_up(count, group), patches.length(), grad.width()}, dtype_of<T>);
  parallel_for(count, group, [&](Index begin, Index end) {
    const Tensor rows = Tensor::zeros({patches.count(), patches.length()}, dtype_of<T>);
    for (Index n = begin; n < end; ++n) {
      patches.cut(images.data<const T>() + n * patches.image_size(), rows.data<T>());
      kernels::matrix_product_here<T>({rows.data<T>(), true},
                                      {grad.data<const T>() + n * patches.count() * grad.width(), false},
                                      parts.data<T>() + begin / group * patches.length() * grad.width(),
                                      patches.length(), patches.count(), grad.width(), true);
    }
  });
  return sum(parts, 0);
}

// The GPU cuts the patches of the whole batch, as [windows, pixels of a patch], for one product.
Tensor patches_on_gpu(const Patches& patches, const Tensor& images) {
  kernels::Launch on(Device::cuda);
  Tensor rows = on.empty({images.shape()[0] * patches.count(), patches.length()}, images.dtype());
  dispatch(images.dtype(), [&]<class T>() {
    on.items(rows.size(), kernels::CutPatches<T>{on.write<T>(rows), on.read<T>(images), patches.grid()});
  });
  return rows;
}

void backward_on_gpu(const Patches& patches, const Tensor& images, const Tensor& filters,
                     const Tensor& grad) {
  const Index windows = grad.rows();
  if (filters.tracked())
    filters.add_grad(matrix_product({grad, true}, {patches_on_gpu(patches, images), false},
                                    {1, grad.width(), windows, patches.length()}, filters.shape()));
  if (!images.tracked()) return;
  kernels::Launch on(Device::cuda);
  const Tensor rows =
      matrix_product({grad, false}, {filters, false}, {1, windows, grad.width(), patches.length()},
                     {windows, patches.length()});
  const Tensor result = on.empty(images.shape(), images.dtype());
  dispatch(images.dtype(), [&]<class T>() {
    on.items(result.size(), kernels::AddUpPatches<T>{on.write<T>(result), on.read<T>(rows), patches.grid()});
  });
  images.add_grad(result);
}

Tensor convolved(const Patches& patches, const Tensor& images, const Tensor& filters, const Tensor& bias) {
  const Shape shape{images.shape()[0], patches.down, patches.across, filters.shape()[0]};
  if (!kernels::runs_on_cpu(images, filters, bias)) {
    return matrix_product({patches_on_gpu(patches, images), false}, {filters, true},
                          {1, shape.size(0, 3), patches.length(), shape[3]}, shape, bias);
  }
  Tensor result = Tensor::empty(shape, images.dtype());
  dispatch(
      images.dtype(), [&]<class T>() { convolve_forward<T>(patches, images, filters, bias, result); },
      "convolve");
  return result;
}

void convolve_backward(const Patches& patches, const Tensor& images, const Tensor& filters,
                       const Tensor& grad) {
  if (!kernels::runs_on_cpu(images, filters, grad)) return backward_on_gpu(patches, images, filters, grad);
  dispatch(grad.dtype(), [&]<class T>() {
    if (images.tracked()) images.add_grad(gradient_of_images<T>(patches, images.shape(), filters, grad));
    if (filters.tracked())
      filters.add_grad(transpose(gradient_of_filters<T>(patches, images, grad)).view(filters.shape()));
  });
}

void check_convolution(const Tensor& images, const Tensor& filters, const Tensor& bias, Index stride,
                       Index padding) {
  require_same_dtype("convolve", images, filters);
  if (images.rank() != 4 || filters.rank() != 4 || filters.size() == 0 ||
      filters.shape()[1] != filters.shape()[2] || filters.width() != images.width()) {
    throw InputError(
        "convolve: received shapes {} and {}, expected [count, height, width, channels] and [outputs, size, "
        "size, channels]",
        to_string(images.shape()), to_string(filters.shape()));
  }
  const Index size = filters.shape()[1];
  if (stride < 1 || padding < 0 || padding >= size)
    throw InputError(
        "convolve: received stride {} and padding {}, expected a stride from 1 and padding from 0 to {}",
        stride, padding, size - 1);
  if (std::min(images.shape()[1], images.shape()[2]) + 2 * padding < size)
    throw InputError("convolve: received images {}, expected padded sides of at least the filter size {}",
                     to_string(images.shape()), size);
  if (bias.defined())
    require_alike("convolve's bias", bias, Tensor::empty({filters.shape()[0]}, filters.dtype()));
}

}  // namespace

Tensor unfold(const Tensor& images, Window window, double value) {
  const auto [size, stride, padding] = window;
  if (images.rank() != 4 || size < 1 || stride < 1 ||
      std::min(images.shape()[1], images.shape()[2]) + 2 * padding < size) {
    throw InputError(
        "unfold: received shape {}, size {} and stride {}, expected [count, height, width, channels] with "
        "padded sides of at least the size, and a stride from 1",
        to_string(images.shape()), size, stride);
  }
  const Patches patches(images.shape(), window);
  const Index line = patches.width + 2 * padding;
  const auto grid = [line](Index down, Index across, Index step) {
    return (as_column(Tensor::arange(down)) * static_cast<double>(line) + Tensor::arange(across)) *
           static_cast<double>(step);
  };
  const Tensor padded = pad(images, {{0, 0}, {padding, padding}, {padding, padding}, {0, 0}}, value);
  return take(
      reshape(padded, {images.shape()[0], padded.shape().size(1, 3), patches.channels}),
      as_column(grid(patches.down, patches.across, stride)) + reshape(grid(size, size, 1), {size * size}), 1);
}

Tensor convolve(const Tensor& images, const Tensor& filters, const Tensor& bias, Index stride,
                Index padding) {
  check_convolution(images, filters, bias, stride, padding);
  const Patches patches(images.shape(), {filters.shape()[1], stride, padding});
  const auto composed = [=] {
    return linear(reshape(unfold(images, patches.window),
                          {images.shape()[0], patches.down, patches.across, patches.length()}),
                  reshape(filters, {filters.shape()[0], patches.length()}), bias);
  };
  return record(
      convolved(patches, images, filters, bias), {images, filters, bias},
      differentiable_as(composed, [=](const Tensor& grad) {
        convolve_backward(patches, images, filters, grad);
        if (bias.tracked())
          bias.add_grad(sum(sum(grad.view({grad.shape()[0], patches.count(), grad.width()}), 1), 0));
      }));
}

}  // namespace horo
