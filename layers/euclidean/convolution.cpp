#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/euclidean/convolution.hpp>

namespace horo {

namespace {

Tensor as_images(const Tensor& rows, const ImageShape& image) {
  return reshape(rows, {rows.rows(), image.height, image.width, image.channels});
}

}  // namespace

Convolution::Convolution(const LayerContext& context, Index channels, Window window, bool bias)
    : Layer(context), window_(window) {
  const ImageShape& image = takes_images();
  if (window.stride < 1 || window.padding < 0 || window.padding >= window.size) {
    throw InputError(
        "{}: received stride {} and padding {}, expected a stride from 1, and less padding than the size {}",
        context.where, window.stride, window.padding, window.size);
  }
  if (std::min(image.height, image.width) + 2 * window.padding < window.size) {
    throw InputError("{}: received {}, expected padded sides of at least the filter size {}", context.where,
                     input().description(), window.size);
  }
  gives(Space::of({window.convolved(image.height), window.convolved(image.width), channels}));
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
  const ImageShape& image = takes_images();
  if (stride < 1 || stride > size)
    throw InputError(
        "{}: received stride {}, expected one from 1 to the size {}, so that no pixel is skipped",
        context.where, stride, size);
  gives(Space::of({window_.pooled(image.height), window_.pooled(image.width), image.channels}));
}

Tensor Pooling::forward(const Tensor& x, const Pass& pass) {
  if (x.rank() != 2) return forward_as_rows(x, pass);
  return reshape(function_(as_images(x, input().image), window_.size, window_.stride),
                 {x.rows(), output().dim});
}

void register_convolution(Registry& registry) {
  const OptionType length = type::integer(1, 4096);
  registry.add<LayerKind>(
      "conv", "A two-dimensional convolution. Images to images, which other layers take as vectors.",
      {{"channels", length, "32", "The number of filters."},
       {"size", length, "3", "The side of a filter."},
       {"stride", length, "1",
        "The step between filter positions. Rows and columns that no whole filter covers are dropped."},
       {"padding", type::integer(0, 4096), Option::unset,
        "The lines of zeros around the image; if not set, (size - 1) / 2, which at stride 1 and an odd size "
        "keeps its shape."},
       {"bias", type::flag(), "true", "Whether to add a bias to each channel."}},
      [](const Options& options, const LayerContext& context) {
        const Index size = options.integer("size");
        const Window window{size, options.integer("stride"),
                            options.has("padding") ? options.integer("padding") : (size - 1) / 2};
        return std::make_unique<Convolution>(context, options.integer("channels"), window,
                                             options.flag("bias"));
      });
  const auto add = [&](const char* name, const std::string& what, Pooling::Function function) {
    registry.add<LayerKind>(
        name, what + " of each channel under a sliding window. Images to images.",
        {{"size", length, "2",
          "The side of the window. It may overhang the far edges, or cover the whole image."},
         {"stride", length, Option::unset, "The step between window positions; the size if not set."}},
        [function](const Options& options, const LayerContext& context) {
          return std::make_unique<Pooling>(context, function, options.integer("size"),
                                           options.integer(options.has("stride") ? "stride" : "size"));
        });
  };
  add("max_pool", "The largest value", max_pool);
  add("mean_pool", "The mean", mean_pool);
}

}  // namespace horo
