#include <horo/framework/data/columns/imputer.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/common/batches.hpp>
#include <horo/models/maps/attributes.hpp>

namespace horo {

Attributes attributes_of(const TableDataset& data, Frame own, DerivedColumns derived) {
  Attributes all;
  for (const Frame::Column& column : own.columns) all.names.push_back(column.name);
  for (const auto& [name, cells] : data.annotations) all.names.push_back(name);
  const Index first_feature = std::ssize(all.names);
  all.shown = first_feature + derived.shown;
  std::ranges::move(derived.names, std::back_inserter(all.names));
  all.read = [&data, own = std::move(own), derived = std::move(derived), first_feature](
                 std::span<const Index> columns, std::span<const Index> rows) {
    // In one pass, since a sparse table is stored by rows.
    std::vector<Index> wanted;
    for (const Index column : columns) {
      if (column >= first_feature) wanted.push_back(column - first_feature);
    }
    const Tensor numbers =
        wanted.empty() ? Tensor() : in_batches(derived.rows, rows, [&](const Tensor& some) {
          return derived.compute(some, wanted);
        });
    std::vector<Frame::Cells> found;
    Index taken = 0;
    for (const Index column : columns) {
      if (column >= first_feature) {
        found.emplace_back(take(numbers, taken++, 1));
      } else if (column < std::ssize(own.columns)) {
        found.emplace_back(gather_rows(std::get<Tensor>(own.columns[column].cells), rows));
      } else {
        found.emplace_back(picked(data.annotations[column - own.columns.size()].second.cells(), rows));
      }
    }
    return found;
  };
  return all;
}

Attributes attributes_of(const TableDataset& data, Frame own) {
  std::vector<std::string> names;
  std::vector<TableSchema::FeatureColumn> numeric = data.encoding.schema.feature_columns();
  std::erase_if(numeric,
                [](const auto& column) { return column.kind != TableSchema::FeatureColumn::Kind::number; });
  std::ranges::transform(numeric, std::back_inserter(names), &TableSchema::FeatureColumn::name);
  const auto compute = [&data, numeric](const Tensor& rows, std::span<const Index> columns) {
    const Tensor given = data.encoding.scaler.invert(rows);
    const Tensor values = Tensor::empty({rows.rows(), std::ssize(columns)}, DType::float64);
    auto* out = values.data<double>();
    for (Index row = 0; row < rows.rows(); ++row) {
      for (const Index column : columns) {
        const Imputer imputer{.marks_gaps = numeric[column].end - numeric[column].first > 1};
        *out++ = imputer.decode(given.data<const double>() + row * given.width() + numeric[column].first);
      }
    }
    return values;
  };
  return attributes_of(data, std::move(own),
                       {names, data.samples.matrix(), compute, data.encoding.image ? 0 : std::ssize(names)});
}

Picture map_picture(const Embedding& points, const std::vector<std::string>& labels, Attributes attributes) {
  return {"embedding", "Map",
          std::string(labels.empty() ? "" : "Training did not use the labels. ") +
              "Colour it by neighbours_kept to see where to trust it.",
          Scatter{.points = points, .labels = labels, .is_map = true, .attributes = std::move(attributes)}};
}

}  // namespace horo
