#include <algorithm>
#include <sstream>

#include <horo/models/model.hpp>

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

}  // namespace horo
