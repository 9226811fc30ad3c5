#include <horo/framework/ops/fused.hpp>
#include <horo/layers/euclidean/feature_clip.hpp>

namespace horo {

FeatureClip::FeatureClip(const LayerContext& context, double radius) : Layer(context), radius_(radius) {
  takes_vectors();
}

Tensor FeatureClip::forward(const Tensor& x, const Pass& /*pass*/) { return fused::clip_length(x, radius_); }

void register_feature_clip(Registry& registry) {
  registry.add<LayerKind>(
      "clip", "Shortens vectors that are too long. Vectors to vectors.",
      {{"radius", type::positive(), "4",
        "The greatest length, and so the greatest distance from the origin after exp_map."}},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<FeatureClip>(context, options.number("radius"));
      });
}

}  // namespace horo
