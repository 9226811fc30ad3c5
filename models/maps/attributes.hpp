#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/models/picture.hpp>

namespace horo {

/// The columns of `own`, then the table's annotations, and then those of `features`, which must outlive the
/// result as `data` must. The first `shown` of those go into the page.
Attributes attributes_of(const TableDataset& data, Frame own, std::vector<std::string> names,
                         const FeatureMatrix& features, Index shown);

/// The same with the table's own numeric columns, in the units of its file.
Attributes attributes_of(const TableDataset& data, Frame own);

/// The picture named "embedding".
Picture map_picture(const Embedding& points, const std::vector<std::string>& labels, Attributes attributes);

}  // namespace horo
