#pragma once

#include <functional>
#include <iosfwd>

#include <horo/models/model.hpp>

namespace horo {

/// What writes split.tsv; null if the dataset is neither a table nor a graph. Both arguments must outlive it.
std::function<void(std::ostream&)> split_writer(const Dataset& dataset, const Model& model);

}  // namespace horo
