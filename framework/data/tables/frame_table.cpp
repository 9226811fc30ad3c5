// Reads a Frame through the interface of a table file.
#include <algorithm>
#include <cmath>
#include <set>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/built_in_table.hpp>

namespace horo {
namespace {

class FrameTable final : public BuiltInTable {
 public:
  explicit FrameTable(const Frame& frame) : BuiltInTable(memory_path), frame_(frame), rows_(frame.rows()) {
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

  std::vector<std::string> first_cells(Index column) const override {
    constexpr Index first_rows = 200;
    std::vector<std::string> cells;
    for (Index row = 0; row < std::min(rows_, first_rows) && !looks_numeric(column); ++row)
      cells.push_back(text_at(row, column));
    return cells;
  }

  TableColumns read_columns(const std::vector<Index>& numeric_columns, const std::vector<Index>& text_columns,
                            const MissingValues* gaps) override {
    const Index width = std::ssize(numeric_columns);
    TableColumns columns{Tensor::empty({rows_, width}, DType::float64)};
    auto* out = columns.numbers.data<double>();
    for (Index j = 0; j < width; ++j) {
      NumberParser parser(first_cells(numeric_columns[j]), false);
      for (Index row = 0; row < rows_; ++row)
        out[row * width + j] = number_at(row, numeric_columns[j], parser, gaps);
    }
    for (const Index column : text_columns) {
      WordColumnBuilder words;
      for (Index row = 0; row < rows_; ++row) words.add(text_at(row, column));
      columns.words.push_back(std::move(words).finish());
    }
    return columns;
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

  double number_at(Index row, Index column, NumberParser& parser, const MissingValues* gaps) const {
    const Tensor* numbers = numbers_in(column);
    const std::optional<double> number =
        numbers != nullptr
            ? numbers->at(row)
            : number_or_gap(text_at(row, column), parser, gaps != nullptr ? *gaps : MissingValues());
    if (!number || std::isinf(*number) || (std::isnan(*number) && gaps == nullptr))
      refuse_cell(row_location(path(), {}, row), column_title(column), text_at(row, column),
                  "a finite number");
    return *number;
  }

  const Frame& frame_;
  Index rows_;
};

}  // namespace

std::unique_ptr<TableFile> TableFile::of(const Frame& frame) { return std::make_unique<FrameTable>(frame); }

}  // namespace horo
