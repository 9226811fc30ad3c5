// The format of Boisvert, Pozo and Remington, "The Matrix Market Exchange Formats" (NIST, 1996).
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/matrices/readers.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {
namespace {

class MatrixMarketReader {
 public:
  explicit MatrixMarketReader(InputStream& in) : in_(in) {
    const std::string banner = lowercase(in.next_line(unlimited).value_or(""));
    const std::vector<std::string_view> words = split_at(banner);
    if (words.size() != 5 || !words[0].ends_with("%matrixmarket") || words[1] != "matrix" ||
        !is_one_of(words[2], {"coordinate", "array"}) ||
        !is_one_of(words[3], {"real", "double", "integer", "unsigned-integer", "pattern"}) ||
        !is_one_of(words[4], {"general", "symmetric", "skew-symmetric"})) {
      throw InputError(
          "{}: received {}, expected '%%MatrixMarket matrix', coordinate or array, real, integer or pattern, "
          "and general, symmetric or skew-symmetric",
          in.where(), excerpt(banner));
    }
    is_sparse_ = words[2] == "coordinate";
    has_values_ = words[3] != "pattern";
    mirror_sign_ = words[4] == "general" ? 0 : words[4] == "symmetric" ? 1 : -1;
    description_ = fmt::format("Matrix Market, {} {}", words[3], words[4]);
  }

  MatrixFile read() {
    constexpr Index longest = std::numeric_limits<std::int32_t>::max();
    read_numbers(is_sparse_ ? 3 : 2, "the sizes of the matrix");
    entries_.rows = whole(0, 1, longest);
    entries_.columns =
        whole(1, mirror_sign_ == 0 ? 1 : entries_.rows, mirror_sign_ == 0 ? longest : entries_.rows);
    is_sparse_ ? read_coordinates(whole(2, 0, Index{1} << 53)) : read_columns();
    if (const auto line = next_data_line())
      throw InputError("{}: received {}, expected no more entries than the line of sizes states", in_.where(),
                       excerpt(*line));
    return {.description = description_, .sparse = std::move(entries_), .first_number = 1};
  }

 private:
  // The lines are not kept, and the entries are limited by the memory.
  static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

  std::optional<std::string_view> next_data_line() {
    while (const auto line = in_.next_line(unlimited)) {
      if (const std::string_view text = trim(*line); !text.empty() && !text.starts_with('%')) return text;
    }
    return std::nullopt;
  }

  void read_numbers(std::size_t count, std::string_view what) {
    const auto line = next_data_line();
    if (!line)
      throw InputError("{}: the file ends after {}, expected {}; it is cut off", in_.path().string(),
                       counted(listed_, "entry", "entries"), what);
    std::string_view rest = *line;
    bool is_valid = true;
    for (double& number : std::span(numbers_).first(count)) {
      const std::size_t length =
          std::ranges::find_if(rest, [](char byte) { return byte == ' ' || byte == '\t'; }) - rest.begin();
      number = parse_number(rest.substr(0, length)).value_or(NAN);
      is_valid = is_valid && std::isfinite(number);
      rest = trim(rest.substr(length));
    }
    if (!is_valid || !rest.empty())
      throw InputError("{}: received {}, expected {}: {}", in_.where(), excerpt(*line), what,
                       counted(static_cast<Index>(count), "finite number"));
  }

  Index whole(int position, Index low, Index high) const {
    const double number = numbers_.at(position);
    if (number == std::floor(number) && number >= static_cast<double>(low) &&
        number <= static_cast<double>(high))
      return static_cast<Index>(number);
    throw InputError("{}: received {}, expected a whole number from {} to {}", in_.where(), number, low,
                     high);
  }

  void add(Index row, Index column, double value) {
    const auto push = [&](Index i, Index j, double number) {
      entries_.row_of.push_back(static_cast<std::int32_t>(i));
      entries_.column_of.push_back(static_cast<std::int32_t>(j));
      entries_.values.push_back(number);
    };
    ++listed_;
    push(row, column, value);
    if (mirror_sign_ != 0 && row != column) push(column, row, mirror_sign_ * value);
  }

  void reserve(double count) {
    // A line has at least two bytes.
    if (in_.is_plain_file()) count = std::min(count, static_cast<double>(file_size(in_.path())));
    entries_.values = SparseValues::for_count(count, in_.where());
    entries_.row_of.reserve(static_cast<std::size_t>(count));
    entries_.column_of.reserve(static_cast<std::size_t>(count));
  }

  void read_coordinates(Index count) {
    reserve(static_cast<double>(mirror_sign_ == 0 ? count : 2 * count));
    while (listed_ < count) {
      read_numbers(has_values_ ? 3 : 2, "an entry");
      add(whole(0, 1, entries_.rows) - 1, whole(1, 1, entries_.columns) - 1, has_values_ ? numbers_[2] : 1);
    }
  }

  // A symmetric matrix lists its lower triangle, and a skew-symmetric one leaves out the diagonal too.
  void read_columns() {
    reserve(static_cast<double>(entries_.rows * entries_.columns));
    for (Index column = 0; column < entries_.columns; ++column) {
      for (Index row = mirror_sign_ == 0  ? 0
                       : mirror_sign_ > 0 ? column
                                          : column + 1;
           row < entries_.rows; ++row) {
        read_numbers(1, "an entry");
        add(row, column, numbers_[0]);
      }
    }
  }

  InputStream& in_;
  bool is_sparse_;
  bool has_values_;
  double mirror_sign_;
  std::string description_;
  std::array<double, 3> numbers_{};
  Index listed_ = 0;
  SparseEntries entries_;
};

}  // namespace

MatrixFile read_matrix_market(InputStream& in, const FileFormat& /*format*/) {
  return MatrixMarketReader(in).read();
}

}  // namespace horo
