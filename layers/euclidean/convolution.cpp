#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/euclidean/convolution.hpp>

namespace horo {

Tensor as_images(const Tensor& rows, const ImageShape& image) {
  return reshape(rows, {rows.rows(), image.height, image.width, image.channels});
}

ImageShape convolved_shape(const LayerContext& context, Index channels, Window window) {
  const ImageShape& image = context.input.image;
  if (window.stride < 1 || window.padding < 0 || window.padding >= window.size) {
    throw InputError(
        "{}: received stride {} and padding {}, expected a stride from 1, and less padding than the size {}",
        context.where, window.stride, window.padding, window.size);
  }
  if (std::min(image.height, image.width) + 2 * window.padding < window.size) {
    throw InputError("{}: received {}, expected padded sides of at least the filter size {}", context.where,
                     context.input.description(), window.size);
  }
  return {window.convolved(image.height), window.convolved(image.width), channels};
}

ImageShape pooled_shape(const LayerContext& context, Window window) {
  const ImageShape& image = context.input.image;
  if (window.stride < 1 || window.stride > window.size)
    throw InputError(
        "{}: received stride {}, expected one from 1 to the size {}, so that no pixel is skipped",
        context.where, window.stride, window.size);
  return {window.pooled(image.height), window.pooled(image.width), image.channels};
}

Convolution::Convolution(const LayerContext& context, Index channels, Window window, bool bias)
    : Layer(context), window_(window) {
  const ImageShape& image = takes_images();
  gives(Space::of(convolved_shape(context, channels, window)));
  const Shape shape{channels, window.size, window.size, image.channels};
  const LayerContext of_patches = context.taking({shape.size(1, 4)});
  filters_ = add_parameter("filters", starting_weights(channels, of_patches).view(shape));
  if (bias) bias_ = add_parameter("bias", starting_bias(channels, of_patches));
}

Tensor Convolution::forward(const Tensor& x, const Pass& pass) {
  if (x.rank() != 2) return forward_as_rows(x, pass);
  return reshape(convolve(as_images(x, input().image), filters_, bias_, window_.stride, window_.padding),
                 {x.rows(), output().dim});
}

Pooling::Pooling(const LayerContext& context, Function function, Index size, Index stride)
    : Layer(context), function_(function), window_{size, stride} {
  takes_images();
  gives(Space::of(pooled_shape(context, window_)));
}

Pooling::Pooling(const LayerContext& context, Function function, Window window, double value)
    : Pooling(context, function, window.size, window.stride) {
  window_ = window;
  padding_value_ = value;
  gives(Space::of(convolved_shape(context, input().image.channels, window)));
}

Tensor Pooling::forward(const Tensor& x, const Pass& pass) {
  if (x.rank() != 2) return forward_as_rows(x, pass);
  Tensor images = as_images(x, input().image);
  if (padding_value_) {
    const std::pair sides{window_.padding, window_.padding};
    const auto covered = [&](Index positions) {
      return Slice{0, (positions - 1) * window_.stride + window_.size};
    };
    images = slice(pad(images, {{0, 0}, sides, sides, {0, 0}}, *padding_value_),
                   {{}, covered(output().image.height), covered(output().image.width)});
  }
  return reshape(function_(images, window_.size, window_.stride), {x.rows(), output().dim});
}

std::vector<Option> convolution_options() {
  const OptionType length = type::integer(1, 4096);
  return {
      {"channels", length, "32", "The number of filters."},
      {"size", length, "3", "The side of a filter."},
      {"stride", length, "1",
       "The step between filter positions. Rows and columns that no whole filter covers are dropped."},
      {"padding", type::integer(0, 4096), Option::unset,
       "The lines of zeros around the image; if not set, (size - 1) / 2, which at stride 1 and an odd size "
       "keeps its shape."}};
}

Window convolution_window(const Options& options) {
  const Index size = options.integer("size");
  return {size, options.integer("stride"),
          options.has("padding") ? options.integer("padding") : (size - 1) / 2};
}

std::vector<Option> pooling_options() {
  const OptionType length = type::integer(1, 4096);
  return {{"size", length, "2",
           "The side of the window. It may overhang the far edges, or cover the whole image."},
          {"stride", length, Option::unset, "The step between window positions; the size if not set."}};
}

Window pooling_window(const Options& options) {
  return {options.integer("size"), options.integer(options.has("stride") ? "stride" : "size"),
          options.has("padding") ? options.integer("padding") : 0};
}

void register_convolution(Registry& registry) {
  registry.add<LayerKind>(
      "conv", "A two-dimensional convolution. Images to images, which other layers take as vectors.",
      convolution_options() +
          std::vector<Option>{{"bias", type::flag(), "true", "Whether to add a bias to each channel."}},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<Convolution>(context, options.integer("channels"),
                                             convolution_window(options), options.flag("bias"));
      });
  const std::vector<Option> padding{
      {"padding", type::integer(0, 4096), Option::unset,
       "If set, even to 0, the window stays inside the image and this many lines around it, as in PyTorch."}};
  const auto add = [&](const char* name, const std::string& what, Pooling::Function function,
                       double padding_value) {
    registry.add<LayerKind>(name, what + " of each channel under a sliding window. Images to images.",
                            pooling_options() + padding,
                            [function, padding_value](const Options& options, const LayerContext& context) {
                              const Window window = pooling_window(options);
                              return options.has("padding")
                                         ? std::make_unique<Pooling>(context, function, window, padding_value)
                                         : std::make_unique<Pooling>(context, function, window.size,
                                                                     window.stride);
                            });
  };
  add("max_pool", "The largest value", max_pool, -HUGE_VAL);
  add("mean_pool", "The mean", mean_pool, 0);
}

}  // namespace horo
