#include <fmt/format.h>

#include <horo/framework/io/text/table_writer.hpp>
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

void write_predictions(std::ostream& out, const std::vector<std::string>& names,
                       const std::vector<std::string>& classes, const Tensor& scores) {
  const Tensor probabilities = softmax(scores);
  const std::vector<Index> predictions = argmax(probabilities);
  TableWriter table(out);
  table.text("name").text("prediction");
  for (const std::string& name : classes) table.text("p_" + name);
  table.end_row();
  for (Index row = 0; row < probabilities.rows(); ++row)
    table.text(names[row]).text(classes[predictions[row]]).numbers(probabilities, row).end_row();
}

}  // namespace horo
