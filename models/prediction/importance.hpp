#pragma once

#include <horo/framework/data/tables/table_schema.hpp>
#include <horo/models/picture.hpp>

namespace horo {

/// Permutation importance (Breiman 2001): for each column of the file, how much the loss rises when its cells
/// are shuffled among `samples`. The result has the columns `importance` and `deviation`, largest first.
Frame permutation_importance(const Samples& samples, const TableSchema& schema,
                             const std::function<double(const Samples&)>& loss);

Picture importance_picture(const Frame& importance, std::string_view rows);

}  // namespace horo
