#include <horo/framework/ops/shape.hpp>
#include <horo/models/table_model.hpp>

namespace horo {

TableModel::TableModel(Options options, ModelContext context, Start start)
    : options_(std::move(options)),
      context_(std::move(context)),
      random_(context_.data.seed, "weights"),
      start_(start) {}

void TableModel::read_data(const Options& source) {
  data_ = context_.read<TableDataset>(source, "a table");
  encoding_ = data_->encoding;
}

void TableModel::load_setup(const Archive& setup) {
  encoding_ = TableEncoding::load(setup);
  build();
}

std::vector<Parameter> TableModel::parameters() const {
  std::vector<Parameter> all;
  for (const auto& [name, network] : networks_)
    std::ranges::move(network->parameters(name + "."), std::back_inserter(all));
  return all;
}

Archive TableModel::save_state() const {
  Archive state;
  for (const auto& [name, network] : networks_) state.put_all(name + ".", network->save());
  return state;
}

void TableModel::load_state(const Archive& state) {
  for (const auto& [name, network] : networks_) network->load(state.under(name + "."));
}

LayerContext TableModel::layer_context(const Space& input) {
  return {.input = input,
          .manifold = context_.manifold,
          .dtype = context_.data.dtype,
          .random = &random_,
          .registry = context_.registry,
          .default_dim = options_.integer(options_.has("width") ? "width" : "dim"),
          .classes = context_.data.needs_labels ? std::ssize(encoding_.classes) : 0,
          .where = options_.where(),
          .start = start_};
}

LayerContext TableModel::layer_context() {
  return layer_context({std::ssize(encoding_.schema.feature_names())});
}

Samples TableModel::samples_at(std::span<const Index> rows) const {
  const Samples& all = data_->samples;
  return {all.path,
          gather_rows(all.features, rows),
          {},
          all.labels.empty() ? all.labels : picked(all.labels, rows)};
}

Samples TableModel::test_samples() const {
  return data_->test_samples ? *data_->test_samples : samples_at(data_->split.test);
}

}  // namespace horo
