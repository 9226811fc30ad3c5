
#include <horo/models/classifier/classifier.hpp>
#include <horo/models/embedding/embedding.hpp>

namespace horo {

std::string headline_among(const Model& model, const Metrics& metrics) {
  for (const std::string& name : model.headline_metrics()) {
    if (metrics.contains(name)) return name;
  }
  return "";
}

void register_models(Registry& registry) {
  register_classifier(registry);
  register_embedding(registry);
}

}  // namespace horo
