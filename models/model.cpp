
#include <horo/models/classifier/classifier.hpp>
#include <horo/models/embedding/embedding.hpp>

namespace horo {

void register_models(Registry& registry) {
  register_classifier(registry);
  register_embedding(registry);
}

}  // namespace horo
