#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/layers/sequential.hpp>

namespace horo {

Sequential::Sequential(const LayerContext& context, const std::vector<Options>& layers)
    : Sequential(context) {
  for (const Options& layer : layers) add(layer);
}

Sequential& Sequential::add(const Options& layer) {
  const LayerContext context = next_context(fmt::format("{} ({})", layer.where(), layer.text("type")));
  return append(context.registry->make<LayerKind>(layer, context), context.where);
}

LayerContext Sequential::next_context(std::string where) const {
  LayerContext context = context_;
  context.input = output();
  context.where = std::move(where);
  return context;
}

Sequential& Sequential::append(std::unique_ptr<Layer> layer, std::string where) {
  gives(layer->output());
  steps_.push_back({&add_child(std::to_string(size()), std::move(layer)), std::move(where)});
  return *this;
}

Tensor Sequential::forward_through(Index count, const Tensor& x, const Pass& pass) {
  if (x.rank() != 2 || x.width() != input().dim) {
    throw InputError("{}: received shape {}, expected [rows, {}]", context_.where, to_string(x.shape()),
                     input().dim);
  }
  Tensor value = x;
  for (Index i = 0; i < count; ++i) {
    const Step& step = steps_.at(i);
    value = step.layer->forward(value, pass);
    if (value.shape() != Shape{x.rows(), step.layer->output().dim}) {
      throw InputError("{}: gave shape {}, expected [{}, {}] as it declared", step.where,
                       to_string(value.shape()), x.rows(), step.layer->output().dim);
    }
    if (Tape* tape = Tape::current()) tape->label(step.where, value);
  }
  return value;
}

Option layers_option(std::string help) {
  return {"layers", type::list(type::component(LayerKind::name)), Option::required, std::move(help)};
}

void register_sequential(Registry& registry) {
  registry.add<LayerKind>("sequential", "A group of layers, run in order.", {layers_option("The layers.")},
                          [](const Options& options, const LayerContext& context) {
                            return std::make_unique<Sequential>(context, options.sections("layers"));
                          });
}

}  // namespace horo
