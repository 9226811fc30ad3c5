#include <horo/experiments/training/built_model.hpp>
#include <horo/framework/geometry/geometries.hpp>
#include <horo/framework/geometry/geometry_kind.hpp>

namespace horo {
BuiltModel::BuiltModel(Options checked_experiment, const Registry& registry, const Log& log)
    : BuiltModel(std::move(checked_experiment), registry, log, nullptr) {}

BuiltModel::BuiltModel(Options checked_experiment, const Registry& registry, const Log& log,
                       std::shared_ptr<std::unique_ptr<Dataset>> first_read)
    : experiment(std::move(checked_experiment)),
      manifold(make_geometry(experiment.section("geometry"), with_default_geometries(registry))) {
  const DataContext data{.seed = static_cast<std::uint64_t>(experiment.integer("seed")),
                         .dtype = experiment.text("precision") == "float32" ? DType::float32 : DType::float64,
                         .log = log};
  model = registry.make<ModelKind>(experiment.section("model"),
                                   ModelContext{&registry, manifold, data, std::move(first_read)});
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
  return model->parameter_count() + std::ssize(with_curvature({}, manifold));
}

Archive BuiltModel::save_state() const {
  Archive state = model->save_state();
  for (const Parameter& curvature : curvatures_of(manifold)) state.put(curvature.name, curvature.value);
  return state;
}

void BuiltModel::load_state(const Archive& state) const {
  for (const Parameter& curvature : curvatures_of(manifold)) state.load(curvature.name, curvature.value);
  model->load_state(state);
}

}  // namespace horo
