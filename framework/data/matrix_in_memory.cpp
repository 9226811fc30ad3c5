#include <algorithm>
#include <limits>

#include <horo/framework/data/annotated_matrix.hpp>
#include <horo/framework/data/matrix_in_memory.hpp>
#include <horo/framework/ops/sparse.hpp>

namespace horo {
namespace {

MatrixFile as_matrix_file(const SparseMatrix& matrix) {
  SparseEntries entries{matrix.rows(), matrix.columns()};
  matrix.for_each_entry([&](const SparseMatrix::Entry& entry) {
    entries.row_of.push_back(static_cast<std::int32_t>(entry.row));
    entries.column_of.push_back(static_cast<std::int32_t>(entry.column));
    entries.values.push_back(entry.value);
  });
  return {.description = "a sparse matrix", .sparse = std::move(entries)};
}

SparseEntries entries_in(const AnnotatedMatrix::SparseLayout& layout, const Tensor& values) {
  const std::string where(memory_path);
  SparseEntries entries{layout.row_starts.size() - 1, layout.width};
  entries.values = SparseValues::for_count(static_cast<double>(values.size()), where);
  dispatch(values.dtype(), [&]<class T>() {
    for (const T value : values.values<const T>()) entries.values.push_back(value);
  });
  entries.column_of.resize(layout.columns.size());
  // A column beyond 32 bits stays out of range, and so is refused.
  std::ranges::transform(layout.columns.values<const Index>(), entries.column_of.begin(), [](Index column) {
    return static_cast<std::int32_t>(std::clamp<Index>(column, -1, std::numeric_limits<std::int32_t>::max()));
  });
  entries.set_row_starts(layout.row_starts.to_indices(), where);
  return entries;
}

MatrixFile as_matrix_file(const AnnotatedMatrix& matrix) {
  MatrixFile file{matrix.sparse ? "a sparse matrix" : "an array"};
  if (matrix.sparse) {
    file.sparse = entries_in(*matrix.sparse, matrix.values);
  } else {
    file.dense = matrix.values.on(nullptr);
  }
  file.row_names = matrix.rows.row_names;
  file.column_names = matrix.column_names;
  for (const Frame::Column& column : matrix.rows.columns)
    file.annotations.push_back({column.name, matrix.rows.texts(column.name)});
  return file;
}

}  // namespace

std::optional<MatrixFile> matrix_in_memory(const Options& data, std::string_view key) {
  std::optional<MatrixFile> file;
  if (const auto* array = data.in_memory<Tensor>(key)) file = as_matrix_file(AnnotatedMatrix{*array});
  if (const auto* sparse = data.in_memory<SparseMatrix>(key)) file = as_matrix_file(*sparse);
  if (const auto* annotated = data.in_memory<AnnotatedMatrix>(key)) file = as_matrix_file(*annotated);
  if (file) file->require_valid(memory_path);
  return file;
}

}  // namespace horo
