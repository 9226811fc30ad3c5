#include <algorithm>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/matrix_file.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {

void MatrixFile::transpose(const Path& path) {
  if (shape().rank() != 2)
    throw InputError("{}: received shape {} to transpose, expected rows and columns", path.string(),
                     to_string(shape()));
  if (sparse) {
    sparse->transpose();
  } else {
    dense = horo::transpose(dense);
  }
  std::swap(row_names, column_names);
  annotations.clear();
}

void MatrixFile::require_valid(const Path& path) const {
  if (sparse) sparse->require_valid(path.string());
  if (shape().rank() == 0 || shape().size() == 0)
    throw InputError("{}: received shape {}, expected an array with rows and columns", path.string(),
                     to_string(shape()));
  const auto require_length = [&](const std::vector<std::string>& cells, const std::string& what,
                                  Index length) {
    if (cells.empty() || std::ssize(cells) == length) return;
    throw InputError("{}: received {} {}, expected {} for a matrix of shape {}", path.string(), cells.size(),
                     what, length, to_string(shape()));
  };
  require_length(row_names, "names of rows", rows());
  require_length(column_names, "names of columns", columns());
  for (const auto& [name, cells] : annotations) require_length(cells, "values of " + excerpt(name), rows());
}

std::string choose_array(const Path& path, const FileFormat& format,
                         const std::vector<std::string>& candidates, const std::vector<std::string>& all) {
  if (format.array.empty() && candidates.size() == 1) return candidates.front();
  if (std::ranges::count(all, format.array) > 0) return format.array;
  if (all.empty()) throw InputError("{} holds no array of numbers, expected one", path.string());
  throw InputError("{}: received {}, expected {}.array to name one of its arrays: {}.{}", path.string(),
                   format.array.empty() ? counted(std::ssize(candidates), "matrix", "matrices")
                                        : "the name " + excerpt(format.array),
                   format.section.empty() ? "data" : format.section, listed(all),
                   suggestion(format.array, all));
}

}  // namespace horo
