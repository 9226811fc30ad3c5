#include <horo/experiments/training/built_model.hpp>
#include <horo/framework/geometry/geometry_kind.hpp>

namespace horo {
BuiltModel::BuiltModel(Options checked_experiment, const Registry& registry, const Log& log)
    : experiment(std::move(checked_experiment)),
      manifold(with_default_geometries(registry).make<GeometryKind>(experiment.section("geometry"))) {
  const DataContext data{.seed = static_cast<std::uint64_t>(experiment.integer("seed")),
                         .dtype = experiment.text("precision") == "float32" ? DType::float32 : DType::float64,
                         .log = log};
  model = registry.make<ModelKind>(experiment.section("model"), ModelContext{&registry, manifold, data});
}

void BuiltModel::prepare() {
  // Reading is work for the host, and the starting values are then the same for both devices.
  const DeviceScope on_cpu(Device::cpu);
  const Options data = experiment.section("data");
  dataset = &model->prepare(data);
  if (!dataset->format.empty() && data.has("format") && data.text("format") == "auto")
    experiment = experiment.with("data.format", Config::scalar(dataset->format));
}

Index BuiltModel::parameter_count() const {
  return model->parameter_count() + (manifold->learns_curvature() ? 1 : 0);
}

Archive BuiltModel::save_state() const {
  Archive state = model->save_state();
  if (manifold->has(Ability::constant_curvature)) state.put("curvature", manifold->curvature());
  return state;
}

void BuiltModel::load_state(const Archive& state) const {
  if (manifold->has(Ability::constant_curvature)) state.load("curvature", manifold->curvature());
  model->load_state(state);
}

}  // namespace horo
