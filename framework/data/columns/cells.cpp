#include <algorithm>
#include <array>
#include <cmath>

#include <horo/framework/core/text.hpp>
#include <horo/framework/data/columns/cells.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {
namespace {

constexpr std::array<std::string_view, 3> spaces{" ", no_break_space, "\u202F"};

// Takes the first of `marks` that the text starts or ends with off it, with the space beside it.
std::string_view take_mark(std::string_view& text, std::initializer_list<std::string_view> marks) {
  for (const std::string_view mark : marks) {
    const bool is_first = text.starts_with(mark);
    if (!is_first && !text.ends_with(mark)) continue;
    is_first ? text.remove_prefix(mark.size()) : text.remove_suffix(mark.size());
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
    return mark;
  }
  return "";
}

// A cell without its sign and unit.
struct Amount {
  explicit Amount(std::string_view cell) : digits(trim(cell)) {
    if (digits.starts_with('(') && digits.ends_with(')')) {
      digits = digits.substr(1, digits.size() - 2);
      is_negative = true;
    }
    take_sign();
    currency = take_mark(digits, {"$", "€", "£", "¥", "₹"});
    is_percentage = currency.empty() && !take_mark(digits, {"%"}).empty();
    take_sign();
  }

  void take_sign() {
    for (const std::string_view minus : {"-", "−"}) {
      if (is_negative || !digits.starts_with(minus)) continue;
      digits.remove_prefix(minus.size());
      is_negative = true;
    }
  }

  // Every group after the first has three digits.
  std::optional<double> value(bool has_decimal_comma) const {
    const std::size_t mark = std::min(digits.find(has_decimal_comma ? ',' : '.'), digits.size());
    std::string plain(digits.substr(0, mark));
    const std::array<std::string_view, 5> separators{has_decimal_comma ? "." : ",", "'", spaces[0], spaces[1],
                                                     spaces[2]};
    const auto separator = std::ranges::find_if(
        separators, [&](std::string_view each) { return plain.find(each) != std::string::npos; });
    for (std::size_t end = plain.size(); separator != separators.end() && end > 3;) {
      const std::size_t at = plain.rfind(*separator, end - 1);
      if (at == 0 || at == std::string::npos || at + separator->size() + 3 != end || plain.starts_with('0'))
        return std::nullopt;
      plain.erase(at, separator->size());
      end = at;
    }
    if (mark < digits.size()) plain.append(".").append(digits.substr(mark + 1));
    // As an exponent, so that 12.3% has the bits of 0.123.
    const std::optional<double> number = parse_number(is_percentage ? plain + "e-2" : plain);
    if (!number || std::signbit(*number)) return std::nullopt;
    return is_negative ? -*number : *number;
  }

  std::string_view digits;
  std::string_view currency;
  bool is_negative = false;
  bool is_percentage = false;
};

}  // namespace

WordColumn WordColumnBuilder::of(const std::vector<std::string>& cells) {
  WordColumnBuilder builder;
  for (const std::string& cell : cells) builder.add(cell);
  return std::move(builder).finish();
}

WordColumn WordColumnBuilder::finish() && {
  WordColumn column{std::vector<std::string>(code_of_.size()), std::move(codes_)};
  while (!code_of_.empty()) {
    auto entry = code_of_.extract(code_of_.begin());
    column.words[entry.mapped()] = std::move(entry.key());
  }
  return column;
}

bool MissingValues::among_words(std::string_view cell) const {
  if (!spellings) return marks_missing_value(cell) || is_one_of(cell, {"<na>", "\\n"});
  return cell.empty() || std::ranges::count(*spellings, lowercase(cell), lowercase) > 0;
}

bool MissingValues::among_numbers(std::string_view cell) const {
  return among_words(trim(cell)) ||
         (!spellings && is_one_of(trim(cell), {"none", "nat", "-", "--", "–", "—", ".", "..", "n.a.",
                                               "#div/0!", "#value!", "#num!", "#ref!", "#null!", "#name?"}));
}

std::vector<double> MissingValues::codes() const {
  std::vector<double> numbers;
  for (const std::string& spelling : spellings.value_or(std::vector<std::string>())) {
    if (const std::optional<double> number = parse_number(spelling)) numbers.push_back(*number);
  }
  return numbers;
}

void DecimalMarks::add(const std::string& cell) {
  if (cell.find_first_of(",.") == std::string::npos) return;
  const Amount amount(cell);
  const bool with_comma = amount.value(true) && amount.value(true) != amount.value(false);
  const bool with_point = amount.value(false).has_value();
  if (with_comma != with_point) ++(with_comma ? commas : points);
  if (with_comma && with_point && either.empty() && cell.find('.') != std::string::npos) either = cell;
}

NumberParser::NumberParser(std::span<const std::string> first_cells, bool file_has_decimal_comma) {
  DecimalMarks marks;
  Index percentages_over_others = 0;
  for (const std::string& cell : first_cells) {
    marks.add(cell);
    if (cell.find_first_of("123456789") != std::string::npos)
      percentages_over_others += cell.find('%') != std::string::npos ? 1 : -1;
  }
  has_decimal_comma_ = marks.commas == marks.points ? file_has_decimal_comma : marks.commas > marks.points;
  if (percentages_over_others != 0) has_percentages_ = percentages_over_others > 0;
}

std::optional<double> NumberParser::operator()(std::string_view cell) {
  const auto unless_mixed = [&](double value, bool is_percentage) {
    if (value != 0 && !std::isnan(value) && !has_percentages_) has_percentages_ = is_percentage;
    return value == 0 || std::isnan(value) || has_percentages_ == is_percentage ? std::optional(value)
                                                                                : std::nullopt;
  };
  if (const std::optional<double> plain = has_decimal_comma_ ? std::nullopt : parse_number(cell))
    return unless_mixed(*plain, false);
  const Amount amount(cell);
  // The accounting format shows 0 as $ -.
  const bool is_dash = !amount.currency.empty() && amount.is_negative && amount.digits.empty();
  const std::optional<double> value = is_dash ? 0.0 : amount.value(has_decimal_comma_);
  if (!value) return std::nullopt;
  if (amount.currency.empty()) return unless_mixed(*value, amount.is_percentage);
  if (currency_.empty()) currency_ = amount.currency;
  return amount.currency == currency_ ? value : std::nullopt;
}

std::optional<bool> parse_boolean(std::string_view cell) {
  if (is_one_of(cell, {"true", "yes", "t", "y"})) return true;
  if (is_one_of(cell, {"false", "no", "f", "n"})) return false;
  return std::nullopt;
}

}  // namespace horo
