#include <algorithm>
#include <cmath>
#include <numbers>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/columns/dates.hpp>
#include <horo/framework/data/columns/imputer.hpp>
#include <horo/framework/data/columns/word_encoder.hpp>

namespace horo {
namespace {

constexpr double days_in_year = 365.2425;

const char* name_of_period(double days) { return days == 1 ? "day" : days == 7 ? "week" : "year"; }

// The moment itself, and the sine and cosine of its place in the year, the week and the day.
class DateEncoder final : public WordEncoder {
 public:
  DateEncoder(Imputer imputer, std::vector<double> periods, DateConventions conventions,
              std::string range = "")
      : imputer_(imputer),
        periods_(std::move(periods)),
        conventions_(conventions),
        range_(std::move(range)) {}

  std::vector<std::string> feature_names(const std::string& column) const override {
    std::vector<std::string> names = imputer_.feature_names(column);
    for (const double period : periods_) {
      for (const char* wave : {"sine", "cosine"})
        names.push_back(fmt::format("{} {} {}", column, name_of_period(period), wave));
    }
    return names;
  }

  std::string description() const override {
    std::vector<std::string> names;
    std::ranges::transform(periods_, std::back_inserter(names), name_of_period);
    return fmt::format("{}{}{}", has_date() ? "dates" + range_ : "times of day",
                       !conventions_.day_first   ? ""
                       : *conventions_.day_first ? ", day first"
                                                 : ", month first",
                       names.empty() || !has_date() ? "" : ", and their place in the " + listed(names));
  }

  std::vector<double> values_of(const ColumnOfWords& column, const Log& log) const override {
    DateConventions found = conventions_;
    std::vector<double> days = dates_of(column, found);
    if (conventions_.day_first && found.day_first != conventions_.day_first && !column.rules.day_first)
      log.warn(
          fmt::format("{} is read with the {} first, unlike in training, since a date allows only that; "
                      "data.day_first confirms or overrules it",
                      column.title, *conventions_.day_first ? "month" : "day"));
    return days;
  }

  void encode(double days, double* features) const override {
    imputer_.encode(days, features);
    if (std::isnan(days)) return;
    features += imputer_.width();
    for (const double period : periods_) {
      const double angle = 2 * std::numbers::pi * std::fmod(days, period) / period;
      *features++ = std::sin(angle);
      *features++ = std::cos(angle);
    }
  }

  std::string decode(const double* features) const override {
    const double days = imputer_.decode(features);
    return std::isnan(days) ? "" : format_date(days, has_date(), std::ranges::count(periods_, 1) > 0);
  }

  Archive save() const override {
    Archive archive;
    archive.put("imputer", imputers_as_tensor({&imputer_, 1}));
    if (!periods_.empty()) archive.put("periods", Tensor({std::ssize(periods_)}, periods_));
    if (conventions_.day_first) archive.put_number("day_first", *conventions_.day_first ? 1 : 0);
    if (conventions_.earliest_year) archive.put_number("earliest_year", *conventions_.earliest_year);
    return archive;
  }

 private:
  bool has_date() const { return imputer_.fill < 0 || imputer_.fill >= 1; }

  Imputer imputer_;
  std::vector<double> periods_;
  DateConventions conventions_;
  /// For the run's notes. It is not saved.
  std::string range_;
};

// Infinite if a word is no date.
double span_of(const ColumnOfWords& column,
               const std::function<std::optional<double>(const std::string&)>& parse) {
  double first = HUGE_VAL;
  double last = -HUGE_VAL;
  for (const std::string& word : column.cells.words) {
    if (column.rules.missing.among_numbers(word)) continue;
    const std::optional<double> days = parse(word);
    if (!days) return HUGE_VAL;
    first = std::min(first, *days);
    last = std::max(last, *days);
  }
  return last - first;
}

// The hundred years in which the dates lie closest together. Nothing if their years have four digits.
std::optional<int> earliest_year_of(const ColumnOfWords& column, bool day_first) {
  const std::vector<std::string>& words = column.cells.words;
  const auto first = std::ranges::find_if(words, is_date);
  if (first == words.end() || parse_date(*first, day_first, 1800) == parse_date(*first, day_first, 1900))
    return std::nullopt;
  const auto span_from = [&](int year) {
    return span_of(column, [&](const std::string& word) { return parse_date(word, day_first, year); });
  };
  const int earliest = std::ranges::min({1950, 1940, 1930, 1920}, {}, span_from);
  if (span_of(column, [](const std::string& word) { return parse_date("20" + word, true); }) <
          span_from(earliest) &&
      !column.rules.day_first)
    throw InputError(
        "{}: {} may start with the year; write years with four digits, or set data.day_first if it does not",
        column.where(first - words.begin()), excerpt(*first));
  return earliest;
}

}  // namespace

std::vector<double> dates_of(const ColumnOfWords& column, DateConventions& known) {
  std::optional<bool>& day_first = known.day_first;
  std::optional<bool> order = column.rules.day_first;
  std::optional<Index> ambiguous;
  for (Index code = 0; code < std::ssize(column.cells.words) && !order; ++code) {
    const std::string& word = column.cells.words[code];
    // Those that start with a year or a month's name have one order.
    if (word.find_first_of("/-") > 2) continue;
    const std::optional<double> as_day = parse_date(word, true);
    const std::optional<double> as_month = parse_date(word, false);
    if (as_day.has_value() != as_month.has_value()) order = as_day.has_value();
    if (as_day != as_month && !ambiguous) ambiguous = code;
  }
  if (order) day_first = order;
  if (ambiguous && !day_first) {
    throw InputError(
        "{}: {} may start with the day or the month, and no date of the column tells which; set "
        "data.day_first to true or false",
        column.where(*ambiguous), excerpt(column.cells.words[*ambiguous]));
  }
  if (!known.earliest_year) known.earliest_year = earliest_year_of(column, day_first.value_or(true));
  const char* example = !order ? "2024-03-31" : *order ? "31/03/2024" : "03/31/2024";
  return column.parsed(
      [&](const std::string& word) {
        return parse_date(word, day_first.value_or(true), known.earliest_year.value_or(1950));
      },
      fmt::format("a date such as {}; correct the cell, or name the column in data.categories or "
                  "data.ignore",
                  example));
}

WordEncoderPtr fit_dates(const ColumnOfWords& column, std::span<const Index> rows) {
  DateConventions conventions;
  std::vector<double> days = column.at_rows(dates_of(column, conventions), rows);
  const Imputer imputer = Imputer::fit(days);
  std::erase_if(days, [](double day) { return std::isnan(day); });
  if (days.empty()) return nullptr;
  const auto [first, last] = std::ranges::minmax(days);
  if (first == last && !imputer.marks_gaps) return nullptr;
  // A cycle that the rows do not go round adds nothing to the moment itself.
  std::vector<double> periods;
  for (const double period : {days_in_year, 7.0, 1.0}) {
    const auto is_out_of_step = [&, start = first](double day) {
      return std::fmod(day - start, period) != 0;
    };
    if ((period == 1 || last - first > period) && std::ranges::any_of(days, is_out_of_step))
      periods.push_back(period);
  }
  return std::make_shared<DateEncoder>(
      imputer, std::move(periods), conventions,
      fmt::format(" from {} to {}", format_date(first, true, false), format_date(last, true, false)));
}

WordEncoderPtr load_dates(const Archive& saved) {
  return std::make_shared<DateEncoder>(
      imputer_in(saved.tensor("imputer")),
      saved.has("periods") ? saved.tensor("periods").to_vector() : std::vector<double>(),
      DateConventions{saved.has("day_first") ? std::optional(saved.integer("day_first") != 0) : std::nullopt,
                      saved.has("earliest_year")
                          ? std::optional(static_cast<int>(saved.integer("earliest_year")))
                          : std::nullopt});
}

}  // namespace horo
