#include <array>
#include <cmath>
#include <sstream>

// English month names in any letter case, whatever the locale.
#define ONLY_C_LOCALE 1
// At -O3, GCC 12 imagines an overflow in its reading of numbers.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/date.h>
#pragma GCC diagnostic pop

#include <horo/framework/core/text.hpp>
#include <horo/framework/data/columns/dates.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {
namespace {

using Days = std::chrono::duration<double, date::days::period>;

// What follows the part of `text` that matches; nothing if none does.
template <class Value>
std::optional<std::string_view> scan(std::string_view text, const char* format, Value& value,
                                     std::chrono::minutes* offset = nullptr) {
  thread_local std::istringstream in;
  in.clear();
  in.str(std::string(text));
  date::from_stream(in, format, value, static_cast<std::string*>(nullptr), offset);
  if (in.fail()) return std::nullopt;
  return trim(text.substr(text.size() -
                          static_cast<std::size_t>(std::max<std::streamsize>(in.rdbuf()->in_avail(), 0))));
}

std::optional<double> parse_time(std::string_view text) {
  for (const char* format :
       {"%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "%H:%M:%S %Ez", "%H:%M:%S %z", "%H:%M %Ez"}) {
    std::chrono::nanoseconds time{};
    std::chrono::minutes offset{};
    const std::optional<std::string_view> rest = scan(text, format, time, &offset);
    if (rest && is_one_of(*rest, {"", "z", "utc", "gmt"})) return Days(time - offset).count();
  }
  return std::nullopt;
}

date::year full_year(date::year year, std::string_view format, int earliest) {
  return format.find("%y") == std::string_view::npos
             ? year
             : date::year(earliest + (static_cast<int>(year) + 10'000 - earliest) % 100);
}

// The first day of a month or of a quarter.
std::optional<double> parse_period(std::string_view cell, int earliest_year) {
  for (const char* format :
       {"%Y-%m", "%Y/%m", "%m/%Y", "%b %Y", "%b-%Y", "%Y %b", "%b-%y", "%YQ%m", "%Y Q%m", "%Y-Q%m"}) {
    date::year_month month{};
    if (scan(cell, format, month) != "" || month.year() < date::year(1000)) continue;
    const bool is_quarter = std::string_view(format).find('Q') != std::string_view::npos;
    const auto number = static_cast<unsigned>(month.month());
    const date::year_month_day first = full_year(month.year(), format, earliest_year) /
                                       date::month(is_quarter ? 3 * number - 2 : number) / 1;
    if (first.ok()) return date::sys_days(first).time_since_epoch().count();
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> parse_date(std::string_view cell, bool day_first, int earliest_year) {
  constexpr std::size_t longest = 48;
  if (cell.size() > longest || cell.find_first_of("0123456789") == std::string_view::npos ||
      parse_number(cell))
    return std::nullopt;
  const std::array formats{"%Y-%m-%d",
                           "%Y/%m/%d",
                           "%Y.%m.%d",
                           day_first ? "%d/%m/%Y" : "%m/%d/%Y",
                           day_first ? "%d-%m-%Y" : "%m-%d-%Y",
                           "%d.%m.%Y",
                           "%d %b %Y",
                           "%d-%b-%Y",
                           "%b %d, %Y",
                           "%b %d %Y",
                           "%a, %b %d, %Y",
                           "%a, %d %b %Y",
                           day_first ? "%d/%m/%y" : "%m/%d/%y",
                           day_first ? "%d-%m-%y" : "%m-%d-%y",
                           "%d.%m.%y",
                           "%d-%b-%y"};
  for (const char* format : formats) {
    // 1.2.10 is a version.
    if (format == std::string_view("%d.%m.%y") && cell.find('.', 3) != 5) continue;
    date::year_month_day day{};
    std::optional<std::string_view> rest = scan(cell, format, day);
    if (!rest || day.year() < date::year(1000)) continue;
    day = full_year(day.year(), format, earliest_year) / day.month() / day.day();
    if (rest->starts_with('T') || rest->starts_with(',')) rest = trim(rest->substr(1));
    if (const std::optional<double> time = rest->empty() ? 0.0 : parse_time(*rest))
      return date::sys_days(day).time_since_epoch().count() + *time;
  }
  const std::optional<double> period = parse_period(cell, earliest_year);
  return period ? period : parse_time(cell);
}

std::string format_date(double days, bool with_date, bool with_time) {
  const date::sys_seconds moment(
      std::chrono::round<std::chrono::seconds>(Days(with_time ? days : std::round(days))));
  return date::format(!with_time ? "%F" : with_date ? "%F %T" : "%T", moment);
}

}  // namespace horo
