#include <algorithm>
#include <cmath>
#include <set>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/features/compressed_rows.hpp>
#include <horo/framework/data/tables/built_in_table.hpp>
#include <horo/framework/data/tables/matrix_table.hpp>

namespace horo {
namespace {

class MatrixTable final : public BuiltInTable {
 public:
  MatrixTable(const Path& path, MatrixFile matrix)
      : BuiltInTable(path),
        matrix_(std::move(matrix)),
        columns_(matrix_.columns()),
        description_(fmt::format("{} {}", matrix_.description, to_string(matrix_.shape()))) {
    if (const std::optional<SparseEntries>& entries = matrix_.sparse)
      description_ += fmt::format(", {}{}", counted(entries->values.size(), "entry", "entries"),
                                  entries->values.is_float32() ? ", held in float32" : "");
    std::vector<std::string> headings = matrix_.column_names;
    if (headings.empty() && !matrix_.annotations.empty()) headings = numbered_names("column ", 1, columns_);
    for (const MatrixFile::Annotation& annotation : matrix_.annotations) headings.push_back(annotation.name);
    set_names(std::move(headings));
    add_warnings(matrix_.warnings);
  }

  Index width() const override { return columns_ + std::ssize(matrix_.annotations); }
  bool is_annotation(Index column) const override { return column >= columns_; }
  bool looks_numeric(Index column) const override { return !is_annotation(column); }
  bool repeats_values(Index column) const override {
    return !is_annotation(column) ||
           std::ssize(std::set(cells_of(column).begin(), cells_of(column).end())) < matrix_.rows();
  }
  std::vector<Index> row_shape() const override {
    const Shape shape = matrix_.shape();
    return {shape.rank() > 2 ? shape.begin() + 1 : shape.end(), shape.end()};
  }
  std::string description() const override { return description_; }
  std::vector<std::string> row_names() const override { return matrix_.row_names; }

  TableColumns read_columns(const std::vector<Index>& numeric_columns, const std::vector<Index>& text_columns,
                            const MissingValues* gaps) override {
    for (const Index column : numeric_columns) {
      if (is_annotation(column))
        throw InputError("{}: {}: received an annotation, expected a column of the matrix", path().string(),
                         column_title(column));
    }
    if (matrix_.sparse) compressed_ = std::make_shared<CompressedRows>(std::move(*matrix_.sparse));
    TableColumns cells;
    for (const Index column : text_columns) cells.words.push_back(WordColumnBuilder::of(texts_of(column)));
    if (compressed_) {
      cells.sparse = sparse_columns(numeric_columns);
    } else {
      cells.numbers = dense_columns(numeric_columns, gaps != nullptr);
    }
    return cells;
  }

 private:
  const std::vector<std::string>& cells_of(Index annotation) const {
    return matrix_.annotations[annotation - columns_].cells;
  }

  std::vector<std::string> texts_of(Index column) const {
    if (is_annotation(column)) return cells_of(column);
    const Tensor numbers = compressed_ ? sparse_columns({column}).gather(indices(matrix_.rows()))
                                       : dense_columns({column}, true);
    std::vector<std::string> texts;
    dispatch(numbers.dtype(), [&]<class T>() {
      for (const T value : numbers.values<T>())
        texts.push_back(std::isnan(value) ? "" : fmt::format("{}", value));
    });
    return texts;
  }

  FeatureMatrix sparse_columns(const std::vector<Index>& columns) const {
    const auto places = std::make_shared<std::vector<Index>>(columns_, -1);
    const Index count = std::ssize(columns);
    for (Index place = 0; place < count; ++place) (*places)[columns[place]] = place;
    return {matrix_.rows(), count, [all = compressed_, places, count](std::span<const Index> rows) {
              return all->gather(rows, *places, count);
            }};
  }

  Tensor dense_columns(const std::vector<Index>& columns, bool allows_nan) const {
    const Tensor all = matrix_.dense.view({matrix_.rows(), columns_});
    Tensor chosen =
        columns == indices(columns_) ? all : Tensor::empty({all.rows(), std::ssize(columns)}, all.dtype());
    dispatch(all.dtype(), [&]<class T>() {
      T* out = chosen.data<T>();
      for (Index row = 0; row < all.rows(); ++row) {
        const T* values = all.data<T>() + row * columns_;
        for (const Index column : columns) {
          *out++ = values[column];
          if (allows_nan ? std::isinf(values[column]) : !std::isfinite(values[column]))
            throw InputError("{}: row {}, {}: received {}, expected a finite number", path().string(),
                             row + 1, column_title(column), values[column]);
        }
      }
    });
    return chosen;
  }

  MatrixFile matrix_;
  Index columns_;
  std::string description_;
  std::shared_ptr<const CompressedRows> compressed_;
};

}  // namespace

std::unique_ptr<TableFile> table_of_matrix(const Path& path, MatrixFile matrix) {
  return std::make_unique<MatrixTable>(path, std::move(matrix));
}

}  // namespace horo
