#include <horo/framework/ops/shape.hpp>
#include <horo/models/common/table_model.hpp>

namespace horo {

void TableModel::read_data(const Options& source) {
  data_ = context().read<TableDataset>(source, "a table");
  if (data_->samples.texts.empty() == takes_text()) {
    throw InputError("{}: received '{}', expected {} for this model", source.where("type"),
                     source.text("type"), takes_text() ? "the source text" : "a table of features");
  }
  encoding_ = data_->encoding;
}

void TableModel::load_setup(const Archive& setup) {
  load_encoding(setup);
  build();
}

Space TableModel::rows_of_table() const {
  return {std::ssize(encoding_.schema.feature_names()), nullptr, encoding_.image};
}

Samples TableModel::samples_at(std::span<const Index> rows) const { return data_->samples.subset(rows); }

Samples TableModel::test_samples() const {
  return data_->test_samples ? *data_->test_samples : samples_at(data_->split.test);
}

}  // namespace horo
