#pragma once

#include <optional>
#include <string>
#include <string_view>

// A moment is a number of days since 1970, in UTC if its text has an offset. A time alone falls on day 0.

namespace horo {

/// Such as 2024-03-01T14:30:00Z, 1 Mar 2024, March 1, 2024 2:30 PM, 01.03.2024, 2024-03, 2024Q1 or 14:30.
/// `day_first` decides 01/03/2024. A year of two digits is the first such from `earliest_year` on.
std::optional<double> parse_date(std::string_view cell, bool day_first, int earliest_year = 1950);
inline bool is_date(std::string_view cell) { return parse_date(cell, true) || parse_date(cell, false); }

/// In ISO 8601, to the second.
std::string format_date(double days, bool with_date, bool with_time);

}  // namespace horo
