#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/layer_scope.hpp>
#include <horo/layers/sequential.hpp>

namespace horo {
namespace {

void require_declared(const Tensor& y, Index rows, const Space& declared) {
  if (y.shape() != Shape{rows, declared.dim})
    throw InputError("gave shape {}, expected [{}, {}] as it declared", to_string(y.shape()), rows,
                     declared.dim);
  if ((y.manifold() == nullptr) != (declared.manifold == nullptr))
    throw InputError("gave {}, expected {} as it declared", Space{declared.dim, y.manifold()}.description(),
                     declared.description());
}

std::string with_name(const std::string& where, const std::exception& error) {
  return std::string_view(error.what()).starts_with(where + ": ")
             ? error.what()
             : fmt::format("{}: {}", where, error.what());
}

// A layer may be user code, so any error from it is prefixed with its name.
template <class Forward>
Tensor with_layer_name(const std::string& where, const Forward& forward) try {
  const LayerScope scope;
  return forward();
} catch (const std::bad_alloc&) {
  throw;
} catch (const Interrupted&) {
  throw;
} catch (const NumericalError& error) {
  throw NumericalError("{}: {}", where, error.what());
} catch (const MissingAbility& refusal) {
  throw MissingAbility("{}", with_name(where, refusal));
} catch (const std::exception& error) {
  throw InputError("{}", with_name(where, error));
}

}  // namespace

Sequential::Sequential(const LayerContext& context, const std::vector<Options>& layers)
    : Sequential(context) {
  for (const Options& layer : layers) add(layer);
}

Sequential& Sequential::add(const Options& layer) {
  return append(fmt::format("{} ({})", layer.where(), layer.text("type")), [&](const LayerContext& context) {
    return context.registry->make<LayerKind>(layer, context);
  });
}

Sequential& Sequential::append(std::string where,
                               const std::function<std::unique_ptr<Layer>(const LayerContext&)>& make) {
  LayerContext context = context_.taking(output());
  context.where = where;
  std::unique_ptr<Layer> layer;
  try {
    const LayerScope scope;
    layer = make(context);
  } catch (const MissingAbility& refusal) {
    throw MissingAbility("{}", with_name(where, refusal));
  }
  const bool keeps_columns = layer->output().dim == output().dim &&
                             std::ranges::none_of(layer->parameters(), [](const Parameter& parameter) {
                               return parameter.value.rank() > 1;
                             });
  context_.pixels = !keeps_columns ? ImageShape() : output().image ? output().image : context_.pixels;
  gives(layer->output());
  Layer& child = add_child(std::to_string(size()), std::move(layer));
  steps_.push_back({&child, dynamic_cast<TangentLayer*>(&child), std::move(where)});
  return *this;
}

Tensor Sequential::forward_through(Index count, const Tensor& x, const Pass& pass) {
  if (x.rank() == 0 || x.width() != input().dim) {
    throw InputError("{}: received shape {}, expected [..., {}]", context_.where, to_string(x.shape()),
                     input().dim);
  }
  if (x.rank() != 2)
    return with_leading_axes_joined(x, pass, [&](const Tensor& rows, const Pass& of_rows) {
      return forward_through(count, rows, of_rows);
    });
  Tensor value = x;
  for (Index i = 0; i < count; ++i) {
    const Step& step = steps_.at(i);
    value = with_layer_name(step.where, [&] {
      const Space& declared = step.layer->output();
      if (step.on_tangents == nullptr) {
        Tensor y = step.layer->forward(value, pass);
        require_declared(y, x.rows(), declared);
        return y;
      }
      const bool has_vectors = i > 0 && steps_[i - 1].on_tangents != nullptr;
      const bool leaves_vectors = i + 1 < count && steps_.at(i + 1).on_tangents != nullptr;
      const Tensor v =
          step.on_tangents->on_vectors(has_vectors ? value : step.layer->input().to_vectors(value), pass);
      require_declared(v, x.rows(), {declared.dim});
      return leaves_vectors ? v : declared.from_vectors(v);
    });
    if (Tape* tape = Tape::current()) tape->label(step.where, value);
  }
  return value;
}

AddLayers layers_at(const Options& options, std::string_view key) {
  return [layers = options.sections(key)](Sequential& inner) {
    for (const Options& layer : layers) inner.add(layer);
  };
}

std::unique_ptr<Sequential> layers_on_vectors(const LayerContext& context, Index input,
                                              const AddLayers& add) {
  auto inner = std::make_unique<Sequential>(context.taking({input}));
  if (add) add(*inner);
  if (inner->output().manifold) {
    throw InputError(
        "{}: its layers give {}, expected plain vectors; end them with log_map, or leave out exp_map",
        context.where, inner->output().description());
  }
  return inner;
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
