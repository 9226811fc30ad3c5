#include <horo/framework/geometry/hyperbolic/trigonometry.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/euclidean/activation.hpp>
#include <horo/layers/euclidean/convolution.hpp>
#include <horo/layers/manifold/gyro_batch_norm.hpp>
#include <horo/layers/manifold/hyperbolic_convolution.hpp>

namespace horo {

HyperbolicConvolution::HyperbolicConvolution(const LayerContext& context, Index channels, Window window)
    : Layer(context), window_(window) {
  const Index joined = window.size * window.size * takes_images().channels;
  context.manifold->require(Ability::lorentz_coordinates, context.where);
  gives(Space::of(convolved_shape(context, channels, window)));
  planes_ = &add_child("planes",
                       std::make_unique<Gyroplanes>(context.taking({joined, context.manifold}), channels));
}

// A window's point is a multiple of its pixels, by a factor that depends on their length alone. So its
// products with the planes come from an ordinary convolution, and the windows are never stored.
Tensor HyperbolicConvolution::forward(const Tensor& x, const Pass& pass) {
  if (x.rank() != 2) return forward_as_rows(x, pass);
  // Keeps the quotient below finite in a window of zeros.
  constexpr double least_square = 1e-20;
  const Manifold& manifold = *planes_->input().manifold;
  const Index joined = planes_->input().dim;
  const double beta = beta_ratio(input().image.channels, joined);
  const Tensor images = as_images(x, input().image);
  const auto convolved = [&](const Tensor& pixels, const Tensor& filters) {
    return convolve(pixels, reshape(filters, {filters.rows(), window_.size, window_.size, pixels.width()}),
                    {}, window_.stride, window_.padding);
  };
  const Tensor lengths =
      sqrt(convolved(dot(images, images, Axis::keep),
                     Tensor::full({1, window_.size * window_.size}, beta * beta, x.dtype())) +
           least_square);
  const Tensor distances = planes_->from_products([&](const Tensor& planes) {
    return convolved(images, slice(planes, 1, 0, joined)) *
               (beta * curved_sinh(lengths, manifold) / lengths) +
           linear(curved_cosh(lengths, manifold), slice(planes, 1, joined, joined + 1));
  });
  return reshape(manifold.to_tangent(manifold.from_spatial(curved_sinh(distances, manifold))),
                 {x.rows(), output().dim});
}

MidpointPooling::MidpointPooling(const LayerContext& context, Window window, Mean mean)
    : Layer(context), manifold_(context.manifold), window_(window), mean_(mean) {
  takes_images();
  gives(Space::of(pooled_shape(context, window)));
}

Tensor MidpointPooling::forward(const Tensor& x, const Pass& pass) {
  if (x.rank() != 2) return forward_as_rows(x, pass);
  const Tensor points = manifold_->from_tangent(as_images(x, input().image));
  const Tensor pools = unfold_pools(points, window_.size, window_.stride).on(manifold_);
  const Tensor inside =
      unfold_pools(Tensor::full(points.shape().with(-1, 1), 1, x.dtype()), window_.size, window_.stride);
  return reshape(manifold_->to_tangent(mean_of_points(pools, squeeze(inside, -1), mean_)),
                 {x.rows(), output().dim});
}

Pixelwise::Pixelwise(const LayerContext& context, const AddLayers& add) : Layer(context) {
  const ImageShape& image = takes_images();
  auto inner = std::make_unique<Sequential>(context.taking({image.channels, context.manifold}));
  add(*inner);
  gives(Space::of({image.height, image.width, inner->output().dim}));
  inner_ = &add_child("layers", std::move(inner));
}

Tensor Pixelwise::forward(const Tensor& x, const Pass& pass) {
  const Index channels = input().image.channels;
  Pass of_pixels = pass;
  of_pixels.mask = {};
  const Tensor points =
      inner_->input().from_vectors(reshape(x, x.shape().with(-1, input().dim / channels).appended(channels)));
  return reshape(inner_->output().to_vectors(inner_->forward(points, of_pixels)),
                 x.shape().with(-1, output().dim));
}

HyperbolicBlock::HyperbolicBlock(const LayerContext& context, Index channels, Index stride)
    : Layer(context), manifold_(context.manifold) {
  const auto add_normalised = [channels](Sequential& layers, Window window) {
    layers.add<HyperbolicConvolution>(channels, window).add<Pixelwise>([](Sequential& pixel) {
      pixel.add<GyroBatchNorm>();
    });
  };
  const bool keeps_shape = takes_images().channels == channels && stride == 1;
  Sequential& inner = add_child("layers", std::make_unique<Sequential>(context));
  add_normalised(inner, {3, stride, 1});
  add_normalised(inner.add<Activation>(relu), {3, 1, 1});
  Sequential& shortcut = add_child("shortcut", std::make_unique<Sequential>(context));
  if (!keeps_shape) add_normalised(shortcut, {1, stride, 0});
  gives(inner.output());
  inner_ = &inner;
  shortcut_ = &shortcut;
}

Tensor HyperbolicBlock::forward(const Tensor& x, const Pass& pass) {
  if (x.rank() != 2) return forward_as_rows(x, pass);
  const Tensor change = manifold_->from_tangent(as_images(inner_->forward(x, pass), output().image));
  const Tensor kept = as_images(shortcut_->forward(x, pass), output().image);
  return reshape(relu(manifold_->add_to_tangent(kept, change)), {x.rows(), output().dim});
}

void register_hyperbolic_convolution(Registry& registry) {
  registry.add<LayerKind>("hyperbolic_conv",
                          "The convolution of HNN++, for which each pixel is a point. Images to images.",
                          convolution_options(), [](const Options& options, const LayerContext& context) {
                            return std::make_unique<HyperbolicConvolution>(
                                context, options.integer("channels"), convolution_window(options));
                          });
  registry.add<LayerKind>(
      "midpoint_pool", "The mean of the pixels under a sliding window, as points. Images to images.",
      pooling_options() + std::vector<Option>{{"mean", type::choice({"midpoint", "frechet"}), "midpoint",
                                               "The midpoint, or the slower Fréchet mean."}},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<MidpointPooling>(
            context, pooling_window(options),
            options.text("mean") == "frechet" ? Mean::frechet : Mean::midpoint);
      });
  registry.add<LayerKind>(
      "pixelwise", "Runs layers on each pixel, as a point. Images to images.",
      {layers_option("Layers that take points. To one for sequences, an image's pixels are a sequence.")},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<Pixelwise>(context, layers_at(options, "layers"));
      });
  registry.add<LayerKind>(
      "hyperbolic_block",
      "A residual block of two hyperbolic convolutions with batch norm. Images to images.",
      {{"channels", type::integer(1, 4096), "32", "The number of filters."},
       {"stride", type::integer(1, 4096), "1", "The stride of the first convolution."}},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<HyperbolicBlock>(context, options.integer("channels"),
                                                 options.integer("stride"));
      });
}

}  // namespace horo
