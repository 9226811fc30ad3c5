#include <horo/framework/ops/row_op.hpp>
#include <horo/layers/euclidean/feature_clip.hpp>

namespace horo {

namespace {

struct ClipLength {
  static constexpr RowLayout layout{.dots = {{Row::x, Row::x}}, .terms = {Row::x}};
  double radius;

  auto operator()(const auto& row) const {
    const auto length = sqrt(row.values[0]);
    return std::array{select(length > radius, radius / length, 1.0)};
  }
};

}  // namespace

FeatureClip::FeatureClip(const LayerContext& context, double radius) : Layer(context), radius_(radius) {
  takes_vectors();
}

Tensor FeatureClip::forward(const Tensor& x, const Pass& /*pass*/) {
  return row_op("clip", ClipLength{radius_}, {x});
}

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
