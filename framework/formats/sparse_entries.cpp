#include <algorithm>
#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/sparse_entries.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

SparseValues SparseValues::for_count(double count, const std::string& where) {
  constexpr double bytes_of_entry = 12;
  require_memory(fmt::format("{}: a sparse matrix of {:.0f} entries", where, count), count * bytes_of_entry);
  SparseValues values;
  values.is_narrow_ = count > most_in_float64;
  if (values.is_narrow_) values.narrow_.reserve(static_cast<std::size_t>(count));
  return values;
}

void SparseEntries::transpose() {
  std::swap(rows, columns);
  std::swap(row_of, column_of);
}

void SparseEntries::set_row_starts(const std::vector<Index>& starts, const std::string& where) {
  if (starts.empty() || std::ssize(starts) - 1 != rows || starts.front() != 0 ||
      starts.back() != values.size() || !std::ranges::is_sorted(starts)) {
    throw InputError("{}: received an indptr of {}, expected one more than {} that rise from 0 to {}", where,
                     counted(std::ssize(starts), "number"), rows, values.size());
  }
  row_of.reserve(starts.back());
  for (Index row = 0; row < rows; ++row) row_of.resize(starts[row + 1], static_cast<std::int32_t>(row));
}

void SparseEntries::require_valid(const std::string& where) const {
  const Index count = values.size();
  if (std::ssize(row_of) != count || std::ssize(column_of) != count)
    throw InputError("{}: received {} rows and {} columns, expected one of each for {}", where, row_of.size(),
                     column_of.size(), counted(count, "value"));
  // A stated size costs memory, so the entries must bear it out.
  const Index longest = std::min<Index>(100'000'000, 100'000 + 1000 * count);
  if (std::min(rows, columns) < 1 || std::max(rows, columns) > longest) {
    throw InputError(
        "{}: received the shape [{}, {}], expected sizes from 1 to {}, which is the limit for {}", where,
        rows, columns, fmt::group_digits(longest), counted(count, "entry", "entries"));
  }
  for (Index i = 0; i < count; ++i) {
    if (row_of[i] >= 0 && row_of[i] < rows && column_of[i] >= 0 && column_of[i] < columns &&
        std::isfinite(values[i]))
      continue;
    throw InputError(
        "{}: received {} in row {}, column {}, expected a finite number within the shape [{}, {}]", where,
        values[i], Index{row_of[i]} + 1, Index{column_of[i]} + 1, rows, columns);
  }
}

}  // namespace horo
