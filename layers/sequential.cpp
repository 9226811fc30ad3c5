#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/layers/sequential.hpp>

namespace horo {
namespace {

// A layer may be a user's, so whatever goes wrong in it is told with its name.
Tensor checked_forward(Layer& layer, const Tensor& x, const Pass& pass, const std::string& where) try {
  Tensor y = layer.forward(x, pass);
  const Space& declared = layer.output();
  if (y.shape() != Shape{x.rows(), declared.dim})
    throw InputError("gave shape {}, expected [{}, {}] as it declared", to_string(y.shape()), x.rows(),
                     declared.dim);
  if ((y.manifold() == nullptr) != (declared.manifold == nullptr))
    throw InputError("gave {}, expected {} as it declared", Space{declared.dim, y.manifold()}.description(),
                     declared.description());
  return y;
} catch (const std::bad_alloc&) {
  throw;
} catch (const Interrupted&) {
  throw;
} catch (const NumericalError& error) {
  throw NumericalError("{}: {}", where, error.what());
} catch (const std::exception& error) {
  throw InputError("{}: {}", where, error.what());
}

}  // namespace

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
    value = checked_forward(*step.layer, value, pass, step.where);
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
