#pragma once

#include <iosfwd>

#include <horo/layers/sequential.hpp>

namespace horo {

/// Ends a network with an mlr or a linear layer, unless it gives one score for each class already. In a
/// geometry without hyperplanes, the linear layer follows a log map.
void add_class_head(Sequential& network, Index classes, const Registry& registry);

/// Writes `name, prediction` and the probability of each class, as TSV.
void write_predictions(std::ostream& out, const std::vector<std::string>& names,
                       const std::vector<std::string>& classes, const Tensor& scores);

}  // namespace horo
