#include <algorithm>
#include <set>
#include <sstream>

#include <horo/models/model.hpp>

namespace horo {
namespace {

// Each is named after the first parameter of its network.
std::vector<Parameter> buffers_of(const std::vector<Parameter>& parameters) {
  std::vector<Parameter> found;
  std::set<const void*> networks;
  for (const Parameter& parameter : parameters) {
    if (!parameter.buffers || !networks.insert(parameter.buffers.get()).second) continue;
    for (const Parameter& buffer : *parameter.buffers)
      found.push_back({fmt::format("buffers.{}.{}", parameter.name, buffer.name), buffer.value});
  }
  return found;
}

}  // namespace

Index Model::parameter_count() const {
  Index count = 0;
  for (const Parameter& parameter : parameters()) count += parameter.value.size();
  return count;
}

Archive Model::save_state() const {
  const std::vector<Parameter> all = parameters();
  require_distinct_names(all);
  Archive state;
  for (const Parameter& parameter : all) state.put(parameter.name, parameter.value);
  for (const Parameter& buffer : buffers_of(all)) state.put(buffer.name, buffer.value);
  return state;
}

void Model::load_state(const Archive& state) {
  const std::vector<Parameter> all = parameters();
  for (const Parameter& parameter : all) state.load(parameter.name, parameter.value);
  if (state.under("buffers.").empty()) return;  // release 0.1.0 saved none
  for (const Parameter& buffer : buffers_of(all)) state.load(buffer.name, buffer.value);
}

Metrics Model::evaluate_on(const Options& data) {
  throw Unsupported("{}: received other data, but this model can score only its own data",
                    data.where("path"));
}

Embedding Model::transform(const Options& data) {
  throw Unsupported("{}: received other data, but this model cannot be applied to new data",
                    data.where("path"));
}

Frame Model::predict(const Options& data) { return frame_of(transform(data)); }

Frame Model::draw(Index /*count*/, Random& /*random*/) {
  throw Unsupported(
      "received a run whose model has nothing to draw from, expected a mixture, a flow or a vae");
}

void Model::apply(const Options& data, std::ostream& out) { write_frame(out, predict(data)); }

// In batches, so that memory does not grow with the count.
void Model::sample(Index count, Random& random, std::ostream& out) {
  constexpr Index batch_rows = 4096;
  for (Index first = 0; first < count; first += batch_rows) {
    const Frame draws = draw(std::min(batch_rows, count - first), random);
    if (first == 0) write_frame_header(out, draws);
    write_frame_rows(out, draws);
  }
}

std::map<std::string, std::string> Model::tables() {
  std::map<std::string, std::string> texts;
  for (const auto& [name, frame] : result_frames()) {
    std::ostringstream text;
    write_frame(text, frame);
    texts[name] = std::move(text).str();
  }
  return texts;
}

std::string headline_among(const Model& model, const Metrics& metrics) {
  for (const std::string& name : model.headline_metrics()) {
    if (metrics.contains(name)) return name;
  }
  return "";
}

std::string selection_metric(const std::string& metric, const Metrics& metrics, const Model& model) {
  if (!metric.starts_with("test_") && !metric.starts_with("cv_")) return metric;
  for (const std::string& name : {"val" + metric.substr(metric.find('_')), model.monitored_metric()}) {
    if (metrics.contains(name)) return name;
  }
  return "";
}

}  // namespace horo
