#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/models/picture.hpp>

namespace horo {

/// Numeric columns that are computed from a table's rows.
struct DerivedColumns {
  std::vector<std::string> names;
  FeatureMatrix rows;
  /// These of the columns, for a batch of those rows.
  std::function<Tensor(const Tensor& rows, std::span<const Index> columns)> compute;
  /// How many of the first go into the page.
  Index shown;
};

/// The columns of `own`, then the table's annotations, and then the derived ones. The data must outlive the
/// result.
Attributes attributes_of(const TableDataset& data, Frame own, DerivedColumns derived);

/// The same with the table's own numeric columns, in the units of its file.
Attributes attributes_of(const TableDataset& data, Frame own);

/// The picture named "embedding".
Picture map_picture(const Embedding& points, const std::vector<std::string>& labels, Attributes attributes);

}  // namespace horo
