#include <horo/framework/core/error.hpp>
#include <horo/layers/manifold/graph_convolution.hpp>
#include <horo/layers/manifold/mobius_linear.hpp>

namespace horo {

Aggregation::Aggregation(const LayerContext& context) : TangentLayer(context) {
  if (!context.on_graph)
    throw InputError("{}: received rows that are not the nodes of a graph, expected model.type=graph",
                     context.where);
}

Tensor Aggregation::on_vectors(const Tensor& v, const Pass& pass) {
  if (pass.neighbours == nullptr)
    throw InputError("received a pass without a graph, expected Pass::neighbours");
  return matmul(*pass.neighbours, v);
}

GraphConvolution::GraphConvolution(const LayerContext& context, Index dim, const AddLayers& activation,
                                   bool bias)
    : TangentLayer(context) {
  linear_ = &add_child("linear", std::make_unique<MobiusLinear>(context, dim, bias));
  aggregation_ = &add_child("aggregation", std::make_unique<Aggregation>(context.taking(linear_->output())));
  activation_ = &add_child("activation", layers_on_vectors(context, dim, activation));
  gives({activation_->output().dim, input().manifold});
}

Tensor GraphConvolution::on_vectors(const Tensor& v, const Pass& pass) {
  return activation_->forward(aggregation_->on_vectors(linear_->on_vectors(v, pass), pass), pass);
}

void register_graph_convolution(Registry& registry) {
  registry.add<LayerKind>(
      "graph_conv",
      "A Möbius layer, aggregation over neighbours, and an activation. Points to points, on a graph.",
      {dim_option(),
       {"activation", type::list(type::component(LayerKind::name)), "[relu]",
        "Layers for plain vectors, applied last, in the tangent space; [] for none."},
       {"bias", type::flag(), "true", "Whether to add a gyro-bias."}},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<GraphConvolution>(context, dim_or(options, context.default_dim),
                                                  layers_at(options, "activation"), options.flag("bias"));
      });
  registry.add<LayerKind>(
      "aggregate", "Aggregation over neighbours alone. Vectors to vectors, or points to points, on a graph.",
      {}, [](const Options&, const LayerContext& context) { return std::make_unique<Aggregation>(context); });
}

}  // namespace horo
