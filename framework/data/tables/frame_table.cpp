// Reads a Frame through the interface of a table file.
#include <algorithm>
#include <cmath>
#include <set>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/table_file.hpp>

namespace horo {
namespace {

class FrameTable final : public TableFile {
 public:
  explicit FrameTable(const Frame& frame) : TableFile(memory_path), frame_(frame), rows_(frame.rows()) {
    if (rows_ == 0 || frame.columns.empty())
      throw InputError("{}: received a frame of {} and {}, expected at least one of each", memory_path,
                       counted(rows_, "row"), counted(std::ssize(frame.columns), "column"));
    std::vector<std::string> headings(frame.columns.size());
    std::ranges::transform(frame.columns, headings.begin(), &Frame::Column::name);
    set_names(std::move(headings));
  }

  Index width() const override { return std::ssize(frame_.columns); }
  bool looks_numeric(Index column) const override { return numbers_in(column) != nullptr; }
  std::vector<Index> row_shape() const override { return {}; }
  std::string description() const override { return "a frame"; }
  std::vector<std::string> row_names() const override { return frame_.row_names; }

  bool repeats_values(Index column) const override {
    std::set<std::string> seen;
    for (Index row = 0; row < rows_; ++row) {
      if (!seen.insert(text_at(row, column)).second) return true;
    }
    return false;
  }

  TableCells read(const std::vector<Index>& numeric_columns, const std::vector<Index>& text_columns,
                  std::optional<Index> optional_column) override {
    TableCells cells;
    cells.numbers = Tensor::empty({rows_, std::ssize(numeric_columns)}, DType::float64);
    auto* out = cells.numbers.data<double>();
    for (Index row = 0; row < rows_; ++row) {
      for (const Index column : numeric_columns) {
        *out = number_at(row, column);
        if (!std::isfinite(*out++)) refuse(row, column, "a finite number");
      }
    }
    for (const Index column : text_columns) {
      std::vector<std::string>& texts = cells.texts.emplace_back();
      for (Index row = 0; row < rows_; ++row) {
        if (texts.emplace_back(text_at(row, column)).empty() && column != optional_column)
          refuse(row, column, "a value");
      }
    }
    return cells;
  }

 private:
  const Tensor* numbers_in(Index column) const { return std::get_if<Tensor>(&frame_.columns[column].cells); }

  std::string text_at(Index row, Index column) const {
    const Tensor* numbers = numbers_in(column);
    if (numbers == nullptr) return std::get<std::vector<std::string>>(frame_.columns[column].cells)[row];
    const double number = numbers->at(row);
    if (std::isnan(number)) return "";
    return numbers->dtype() == DType::float32 ? fmt::format("{}", static_cast<float>(number))
                                              : fmt::format("{}", number);
  }

  double number_at(Index row, Index column) const {
    const Tensor* numbers = numbers_in(column);
    return numbers != nullptr ? numbers->at(row) : parse_number(trim(text_at(row, column))).value_or(NAN);
  }

  [[noreturn]] void refuse(Index row, Index column, std::string_view expected) const {
    const std::string cell = text_at(row, column);
    throw InputError(
        "{}: row {}, {}: received {}, expected {}; correct the cell, or leave the column out with "
        "data.ignore",
        memory_path, row + 1, column_title(column), cell.empty() ? "a missing value" : excerpt(cell),
        expected);
  }

  const Frame& frame_;
  Index rows_;
};

}  // namespace

std::unique_ptr<TableFile> TableFile::of(const Frame& frame) { return std::make_unique<FrameTable>(frame); }

}  // namespace horo
