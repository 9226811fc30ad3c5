#pragma once

#include <string_view>

#include <horo/framework/core/log.hpp>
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

/// Warns if the test part is not empty, but too small for its scores to say much. `noun` is "row" or the
/// like.
void warn_if_few_to_score(Index count, std::string_view noun, const Log& log);

}  // namespace horo
