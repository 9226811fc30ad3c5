#include <horo/framework/ops/ops.hpp>
#include <horo/models/common/batches.hpp>
#include <horo/models/maps/attributes.hpp>

namespace horo {

Attributes attributes_of(const TableDataset& data, Frame own, std::vector<std::string> names,
                         const FeatureMatrix& features, Index shown) {
  Attributes all;
  for (const Frame::Column& column : own.columns) all.names.push_back(column.name);
  for (const auto& [name, cells] : data.annotations) all.names.push_back(name);
  const Index first_feature = std::ssize(all.names);
  all.shown = first_feature + shown;
  std::ranges::move(names, std::back_inserter(all.names));
  all.read = [&data, own = std::move(own), features, first_feature](std::span<const Index> columns,
                                                                    std::span<const Index> rows) {
    // In one pass, since a sparse table is stored by rows.
    std::vector<Index> wanted;
    for (const Index column : columns) {
      if (column >= first_feature) wanted.push_back(column - first_feature);
    }
    const Tensor numbers = wanted.empty() ? Tensor() : in_batches(features, rows, [&](const Tensor& some) {
      return cast(take(some, Tensor::of_indices(wanted), 1), DType::float32);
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
  std::vector<Index> places;
  for (const TableSchema::FeatureColumn& column : data.encoding.schema.feature_columns()) {
    if (column.kind != TableSchema::FeatureColumn::Kind::number) continue;
    names.push_back(column.name);
    places.push_back(column.first);
  }
  const FeatureMatrix numbers(data.samples.rows(), std::ssize(places),
                              [&data, places](std::span<const Index> rows) {
                                return take(data.encoding.scaler.invert(data.samples.matrix().gather(rows)),
                                            Tensor::of_indices(places), 1);
                              });
  return attributes_of(data, std::move(own), std::move(names), numbers,
                       data.encoding.image ? 0 : numbers.width());
}

Picture map_picture(const Embedding& points, const std::vector<std::string>& labels, Attributes attributes) {
  return {"embedding", "Map",
          std::string(labels.empty() ? "" : "Training did not use the labels. ") +
              "Colour it by neighbours_kept to see where to trust it.",
          Scatter{.points = points, .labels = labels, .is_map = true, .attributes = std::move(attributes)}};
}

}  // namespace horo
