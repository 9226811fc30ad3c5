#include <horo/framework/data/table_writer.hpp>
#include <horo/models/classifier/classifier.hpp>
#include <horo/models/embedding/embedding.hpp>

namespace horo {

void write_embedding(std::ostream& out, const Embedding& embedding) {
  const Tensor& stored = embedding.values;
  const Tensor values = stored.manifold() ? stored.manifold()->ambient(stored) : stored;
  TableWriter table(out);
  table.text("name").numbered("x", values.width() > stored.width() ? 0 : 1, values.width()).end_row();
  for (Index row = 0; row < values.rows(); ++row)
    table.text(embedding.names[row]).numbers(values, row).end_row();
}

void register_models(Registry& registry) {
  register_classifier(registry);
  register_embedding(registry);
}

}  // namespace horo
