#include <horo/framework/ops/elementwise.hpp>
#include <horo/layers/euclidean/activation.hpp>

namespace horo {

Activation::Activation(const LayerContext& context, Function function)
    : Layer(context), function_(std::move(function)) {
  takes_vectors();
}

void register_activation(Registry& registry) {
  const auto add = [&](const char* name, const std::string& formula, Tensor (*function)(const Tensor&)) {
    registry.add<LayerKind>(name, formula + ". Vectors to vectors.", {},
                            [function](const Options&, const LayerContext& context) {
                              return std::make_unique<Activation>(context, function);
                            });
  };
  add("relu", "max(x, 0)", relu);
  add("elu", "x above 0, and exp(x) - 1 below", elu);
  add("gelu", "x times the normal distribution function at x", gelu);
  add("silu", "x times sigmoid(x)", silu);
  add("sigmoid", "1 / (1 + exp(-x))", sigmoid);
  add("softplus", "ln(1 + exp(x))", softplus);
  add("tanh", "The hyperbolic tangent", tanh);
  registry.add<LayerKind>("leaky_relu", "x above 0, and slope times x below. Vectors to vectors.",
                          {{"slope", type::number(), "0.01", "The slope below 0."}},
                          [](const Options& options, const LayerContext& context) {
                            const double slope = options.number("slope");
                            return std::make_unique<Activation>(
                                context, [slope](const Tensor& x) { return leaky_relu(x, slope); });
                          });
}

}  // namespace horo
