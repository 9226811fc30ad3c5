#include <fmt/format.h>

#include <horo/framework/ops/softmax.hpp>
#include <horo/layers/manifold/maps.hpp>
#include <horo/models/common/class_head.hpp>

namespace horo {

void add_class_head(Sequential& network, Index classes, const Registry& registry) {
  if (network.gives_scores() && network.output().dim == classes) return;
  const ManifoldPtr manifold = network.output().manifold;
  if (manifold && !manifold->has(Ability::hyperplanes)) network.add<LogMap>();
  const std::string head = network.output().manifold ? "mlr" : "linear";
  network.add(registry.parse<LayerKind>(fmt::format("{{type: {}, dim: {}}}", head, classes), "the head"));
}

Frame class_predictions(std::vector<std::string> names, const std::vector<std::string>& classes,
                        const Tensor& scores) {
  const Tensor probabilities = softmax(scores);
  std::vector<std::string> headings = classes;
  for (std::string& heading : headings) heading.insert(0, "p_");
  Frame frame{.row_names = std::move(names)};
  frame.add_texts("prediction", picked(classes, argmax(probabilities))).add_matrix(headings, probabilities);
  return frame;
}

}  // namespace horo
