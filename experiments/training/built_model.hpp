#pragma once

#include <horo/models/model.hpp>

namespace horo {

/// An experiment's geometry and model, built from its checked settings. The registry must outlive it.
struct BuiltModel {
  BuiltModel(Options checked_experiment, const Registry& registry, const Log& log);
  /// With `ModelContext::first_read`.
  BuiltModel(Options checked_experiment, const Registry& registry, const Log& log,
             std::shared_ptr<std::unique_ptr<Dataset>> first_read);

  /// Reads the data, and builds the model to fit it. The format that was found becomes data.format.
  void prepare();
  /// The model's parameters, and the curvature if it is learned.
  std::vector<Parameter> parameters() const { return with_curvature(model->parameters(), manifold); }
  Index parameter_count() const;

  /// What training changes: the model's state and the curvature.
  Archive save_state() const;
  void load_state(const Archive& state) const;

  Options experiment;
  ManifoldPtr manifold;
  std::unique_ptr<Model> model;
  /// Null until `prepare`.
  const Dataset* dataset = nullptr;
};

}  // namespace horo
