// A custom layer, as a plugin.
#include <horo/horo.hpp>

using namespace horo;

// Moves each point part of the way to a learned anchor. The point itself decides how far.
class Gate : public Layer {
 public:
  Gate(const LayerContext& context, double reach) : Layer(context), reach_(reach) {
    const Manifold& manifold = takes_points();
    // A tensor that a manifold made is optimised on that manifold, and any other as plain numbers.
    anchor_ = add_parameter("anchor", manifold.from_tangent(Tensor::zeros({input().dim}, context.dtype)));
    weight_ = add_parameter("weight", starting_weights(1, context));
  }

  Tensor forward(const Tensor& x, const Pass& /*pass*/) override {
    const Manifold& manifold = *input().manifold;
    const Tensor fraction = reach_ * sigmoid(dot(manifold.to_tangent(x), weight_));
    return manifold.geodesic(x, anchor_, fraction);
  }

 private:
  double reach_;
  Tensor anchor_;
  Tensor weight_;
};

HORO_PLUGIN(registry) {
  registry.add<LayerKind>(
      "gate", "Moves each point towards a learned anchor. Points to points.",
      {{"reach", type::fraction(), "0.5", "The largest fraction of the way that a point moves."}},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<Gate>(context, options.number("reach"));
      });
}
