// The feature-barcode matrices of 10x Genomics' Cell Ranger.
#include <array>
#include <set>
#include <unordered_map>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/matrices/readers.hpp>

namespace horo {
namespace {

// The first three columns of a file without a header. A lone id is its own symbol.
std::array<std::vector<std::string>, 3> leading_columns(const Path& path) {
  std::array<std::vector<std::string>, 3> columns;
  InputStream in(path);
  while (const auto line = in.next_line()) {
    const std::vector<std::string_view> cells = split_at(*line, "\t");
    for (std::size_t j = 0; j < columns.size() && !cells.empty(); ++j)
      columns.at(j).emplace_back(j < cells.size() ? cells[j] : j == 1 ? cells[0] : "");
  }
  if (columns[0].empty()) throw InputError("{} has no rows, expected one name a line", path.string());
  return columns;
}

}  // namespace

std::vector<Path> files_beside_10x_matrix(const Path& matrix) {
  // GEO puts the sample's name before each file's.
  const std::string name = matrix.filename().string();
  const std::size_t prefix = name.rfind("matrix.mtx");
  if (prefix == std::string::npos) return {};
  const auto find = [&](const char* file) {
    return find_compressed(matrix.parent_path() / (name.substr(0, prefix) + file));
  };
  const std::optional<Path> genes = find("features.tsv") ? find("features.tsv") : find("genes.tsv");
  const std::optional<Path> barcodes = find("barcodes.tsv");
  return genes && barcodes ? std::vector{*genes, *barcodes} : std::vector<Path>();
}

void name_10x_matrix(MatrixFile& matrix, const Path& path, std::vector<std::string> barcodes,
                     std::vector<std::string> symbols, const std::vector<std::string>& feature_types) {
  // Parse Biosciences and others use the same files, with the cells as rows.
  const bool has_cells_as_rows =
      matrix.rows() != std::ssize(symbols) && matrix.rows() == std::ssize(barcodes);
  if (!has_cells_as_rows) matrix.transpose(path);
  std::unordered_map<std::string, Index> uses;
  for (std::string& symbol : symbols) {
    if (const Index earlier = uses[symbol]++; earlier > 0) symbol += fmt::format("-{}", earlier);
  }
  matrix.row_names = std::move(barcodes);
  matrix.column_names = std::move(symbols);
  if (const std::set<std::string> types(feature_types.begin(), feature_types.end()); types.size() > 1) {
    matrix.warnings.push_back(fmt::format("{} has features of several types, and all are used: {}",
                                          path.string(), listed({types.begin(), types.end()}, 6)));
  }
}

MatrixFile read_10x_folder(InputStream& in, const FileFormat& format) {
  const std::vector<Path> beside = files_beside_10x_matrix(in.path());
  if (beside.empty())
    throw InputError(
        "{}: received no barcodes.tsv and features.tsv or genes.tsv beside it, expected a 10x folder",
        in.path().string());
  auto [ids, symbols, types] = leading_columns(beside[0]);
  std::vector<std::string> barcodes = std::move(leading_columns(beside[1])[0]);
  MatrixFile matrix = read_matrix_market(in, format);
  matrix.description = "10x folder, cells by genes";
  name_10x_matrix(matrix, in.path(), std::move(barcodes), std::move(symbols), types);
  return matrix;
}

}  // namespace horo
