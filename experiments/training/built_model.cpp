#include <horo/experiments/training/built_model.hpp>

namespace horo {
namespace {

ManifoldPtr manifold_from(const Options& geometry) {
  try {
    return make_manifold(geometry.text("type"), geometry.number("c"),
                         geometry.flag("learn_c") ? Curvature::learned : Curvature::fixed);
  } catch (const InputError& error) {
    throw InputError("{}: {}", geometry.where("c"), error.what());
  }
}

}  // namespace

BuiltModel::BuiltModel(Options checked_experiment, const Registry& registry, const Log& log)
    : experiment(std::move(checked_experiment)), manifold(manifold_from(experiment.section("geometry"))) {
  const DataContext data{.seed = static_cast<std::uint64_t>(experiment.integer("seed")),
                         .dtype = experiment.text("precision") == "float32" ? DType::float32 : DType::float64,
                         .log = log};
  model = registry.make<ModelKind>(experiment.section("model"), ModelContext{&registry, manifold, data});
}

void BuiltModel::prepare() { dataset = &model->prepare(experiment.section("data")); }

Index BuiltModel::parameter_count() const {
  return model->parameter_count() + (manifold->curvature().tracked() ? 1 : 0);
}

Archive BuiltModel::save_state() const {
  Archive state = model->save_state();
  state.put("curvature", manifold->curvature());
  return state;
}

void BuiltModel::load_state(const Archive& state) const {
  state.load("curvature", manifold->curvature());
  model->load_state(state);
}

}  // namespace horo
