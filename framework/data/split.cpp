#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include <horo/framework/core/text.hpp>
#include <horo/framework/data/split.hpp>

namespace horo {

Split split_rows(const std::vector<Index>& group_of_row, double validation, double test, Random& random) {
  std::map<Index, std::vector<Index>> groups;
  for (Index row = 0; row < std::ssize(group_of_row); ++row) groups[group_of_row[row]].push_back(row);

  Split split;
  double rows_so_far = 0;
  // Each group fills the part up to its running target, so that rounding errors do not accumulate.
  const auto hold_out = [&](std::vector<Index>& rows, double fraction, std::vector<Index>& part) {
    while (std::ssize(part) < std::llround(fraction * rows_so_far) && rows.size() > 1) {
      part.push_back(rows.back());
      rows.pop_back();
    }
  };
  for (auto& [group, rows] : groups) {
    random.shuffle(rows);
    rows_so_far += static_cast<double>(rows.size());
    hold_out(rows, test, split.test);
    hold_out(rows, validation, split.validation);
    split.train.insert(split.train.end(), rows.begin(), rows.end());
  }
  for (std::vector<Index>* part : {&split.train, &split.validation, &split.test}) std::ranges::sort(*part);
  return split;
}

void warn_if_few_to_score(Index count, std::string_view noun, const Log& log) {
  constexpr Index fewest = 30;
  if (count == 0 || count >= fewest) return;
  log.warn(fmt::format(
      "the test scores rest on {}, too few to trust; `horo compare` shows how they vary with the seed",
      counted(count, noun)));
}

}  // namespace horo
