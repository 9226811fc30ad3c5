#pragma once

#include <horo/framework/data/frame.hpp>
#include <horo/layers/sequential.hpp>

namespace horo {

/// Appends an mlr or linear layer, unless the network already outputs one score for each class. In a geometry
/// without hyperplanes, it appends a log map and a linear layer.
void add_class_head(Sequential& network, Index classes, const Registry& registry);

/// The column `prediction`, and the probability of each class as `p_CLASS`.
Frame class_predictions(std::vector<std::string> names, const std::vector<std::string>& classes,
                        const Tensor& scores);

}  // namespace horo
