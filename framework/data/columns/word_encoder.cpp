#include <algorithm>
#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/columns/word_encoder.hpp>

namespace horo {

CellRules CellRules::with_settings(const Options& data) const {
  CellRules rules = *this;
  if (data.has("missing")) rules.missing.spellings = data.texts("missing");
  if (data.has("day_first")) rules.day_first = data.flag("day_first");
  return rules;
}

std::string ColumnOfWords::where(Index code) const {
  return fmt::format("{}: {}", location(std::ranges::find(cells.codes, code) - cells.codes.begin()), title);
}

std::vector<double> ColumnOfWords::parsed(
    const std::function<std::optional<double>(const std::string&)>& parse, std::string_view expected) const {
  std::vector<double> values;
  for (const std::string& word : cells.words) {
    const bool is_gap = rules.missing.among_numbers(word);
    const std::optional<double> value = is_gap ? NAN : parse(word);
    if (!value || (!is_gap && !std::isfinite(*value)))
      throw InputError("{}: received {}, expected {}", where(std::ssize(values)), excerpt(word), expected);
    values.push_back(*value);
  }
  return values;
}

std::vector<double> ColumnOfWords::at_rows(const std::vector<double>& of_words,
                                           std::span<const Index> rows) const {
  std::vector<double> values(rows.size());
  std::ranges::transform(rows, values.begin(), [&](Index row) { return of_words[cells.codes[row]]; });
  return values;
}

}  // namespace horo
