#pragma once

#include <horo/framework/core/random.hpp>

namespace horo {

/// Row indices, in ascending order within each part.
struct Split {
  std::vector<Index> train;
  std::vector<Index> validation;
  std::vector<Index> test;
};

/// Holds out the given fractions of the rows, stratified by group (such as class) as nearly as possible.
/// Every group keeps a training row. The test rows do not depend on the validation fraction.
Split split_rows(const std::vector<Index>& group_of_row, double validation, double test, Random& random);

}  // namespace horo
