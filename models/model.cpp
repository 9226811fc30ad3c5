namespace horo {

Index Model::parameter_count() const {
  Index count = 0;
  for (const Parameter& parameter : parameters()) count += parameter.value.size();
  return count;
}

Archive Model::save_state() const {
  Archive state;
  for (const Parameter& parameter : parameters()) state.put(parameter.name, parameter.value);
  return state;
}

void Model::load_state(const Archive& state) {
  for (const Parameter& parameter : parameters()) state.load(parameter.name, parameter.value);
}

Metrics Model::evaluate_on(const Options& data) {
  throw InputError("{}: received another file, but this model can score only its own data",
                   data.where("path"));
}

void Model::apply(const Options& data, std::ostream& /*out*/) {
  throw InputError("{}: received another file, but this model cannot be applied to new data",
                   data.where("path"));
}

void Model::sample(Index /*count*/, Random& /*random*/, std::ostream& /*out*/) {
  throw InputError(
      "received a run whose model has nothing to draw from, expected a mixture, a flow or a vae");
}

std::string headline_among(const Model& model, const Metrics& metrics) {
  for (const std::string& name : model.headline_metrics()) {
    if (metrics.contains(name)) return name;
  }
  return "";
}

}  // namespace horo
