#pragma once

#include <horo/framework/data/frame.hpp>
#include <horo/layers/sequential.hpp>

namespace horo {

/// Ends a network with an mlr or a linear layer, unless it gives one score for each class already. In a
/// geometry without hyperplanes, the linear layer follows a log map.
void add_class_head(Sequential& network, Index classes, const Registry& registry);

/// The column `prediction`, and the probability of each class as `p_CLASS`.
Frame class_predictions(std::vector<std::string> names, const std::vector<std::string>& classes,
                        const Tensor& scores);

}  // namespace horo
