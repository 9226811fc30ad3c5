#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <horo/framework/core/index.hpp>

namespace horo {

/// The values of a sparse matrix. Very many are held in float32, which saves a third of the matrix's memory.
class SparseValues {
 public:
  static constexpr Index most_in_float64 = Index{1} << 24;

  SparseValues() = default;
  explicit SparseValues(std::vector<float> values) : narrow_(std::move(values)), is_narrow_(true) {}
  explicit SparseValues(std::vector<double> values) : wide_(std::move(values)) {}
  /// With room for this many. Throws, naming `where`, if a matrix of so many entries does not fit in memory.
  static SparseValues for_count(double count, const std::string& where);

  bool is_float32() const { return is_narrow_; }
  Index size() const { return is_narrow_ ? std::ssize(narrow_) : std::ssize(wide_); }
  double operator[](Index i) const { return is_narrow_ ? narrow_[i] : wide_[i]; }
  void set(Index i, double value) {
    if (is_narrow_) {
      narrow_[i] = static_cast<float>(value);
    } else {
      wide_[i] = value;
    }
  }
  void push_back(double value) {
    is_narrow_ ? narrow_.push_back(static_cast<float>(value)) : wide_.push_back(value);
  }

 private:
  std::vector<float> narrow_;
  std::vector<double> wide_;
  bool is_narrow_ = false;
};

/// The entries of a sparse matrix as a file lists them: in any order, and perhaps repeated.
struct SparseEntries {
  Index rows = 0;
  Index columns = 0;
  std::vector<std::int32_t> row_of = {};
  std::vector<std::int32_t> column_of = {};
  SparseValues values = {};

  void transpose();
  /// Fills `row_of` from the start of each row and the end of the last, as CSR gives them.
  void set_row_starts(const std::vector<Index>& starts, const std::string& where);
  /// Throws unless every entry is finite and lies within the shape, and the shape is within the limits.
  void require_valid(const std::string& where) const;
};

}  // namespace horo
