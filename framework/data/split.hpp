#pragma once

#include <horo/framework/core/random.hpp>

namespace horo {

/// Row numbers, each part in rising order.
struct Split {
  std::vector<Index> train;
  std::vector<Index> validation;
  std::vector<Index> test;
};

/// Holds out the given shares of the rows, and as nearly as can be of each group, such as a class. Every
/// group keeps a training row. The test rows do not depend on the share for validation.
Split split_rows(const std::vector<Index>& group_of_row, double validation, double test, Random& random);

}  // namespace horo
