#include <algorithm>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/matrix_in_memory.hpp>
#include <horo/framework/data/readers.hpp>
#include <horo/framework/data/tables/matrix_table.hpp>
#include <horo/framework/data/tables/table_source.hpp>

namespace horo {

namespace {

// Null if the setting names a file.
std::unique_ptr<TableFile> table_in_memory(const Options& data, std::string_view key) {
  if (const auto* frame = data.in_memory<Frame>(key)) return TableFile::of(*frame);
  if (std::optional<MatrixFile> matrix = matrix_in_memory(data, key)) {
    // A copy, because scaling works in place.
    if (!matrix->sparse) matrix->dense = matrix->dense.clone();
    return table_of_matrix(memory_path, std::move(*matrix));
  }
  if (data.text(key) != memory_path) return nullptr;
  require_data_file(data, key);
  throw InputError(
      "{}: received a graph, expected a table for this model: a Frame, a Tensor or a SparseMatrix",
      data.where(key));
}

std::vector<Option> neighbour_options() {
  return {
      {"neighbours", type::path(), Option::unset,
       "For a map, in place of its search: a matrix of distances, dense or sparse, or a table with the "
       "numbers of each row's nearest."},
      {"neighbours_array", type::text(), Option::unset, "Which array of that file, such as obsp/distances."}};
}

}  // namespace

std::unique_ptr<TableFile> open_table(const Options& data, std::string_view key, const FileFormat& format) {
  if (auto table = table_in_memory(data, key)) return table;
  std::vector<std::string> expected_names = data.texts(data.has("text") ? "text" : "ignore");
  for (const char* column : {"label", "names"}) {
    if (data.has(column)) std::ranges::copy(data.texts(column), std::back_inserter(expected_names));
  }
  return TableFile::open_as(data.path(key), format, expected_names);
}

Samples read_rows(const TableSchema& schema, const Options& data, std::string_view key,
                  const FileFormat& format, Labels labels, const Log& log) {
  const std::unique_ptr<TableFile> table = table_in_memory(data, key);
  return table ? schema.read(*table, labels, log) : schema.read_as(data.path(key), format, labels, log);
}

std::vector<std::string> read_labels(const Options& data, std::string_view key, const Samples& samples,
                                     const Log& log) {
  if (data.has("label") && data.texts("label").size() > 1)
    throw InputError(
        "{}: received several columns of a file of labels, expected one; put them in the table itself",
        data.where("label"));
  const auto* labels = data.in_memory<std::vector<std::string>>(key);
  if (labels == nullptr) return read_label_column(data.path(key), &data, samples, log);
  if (std::ssize(*labels) != samples.rows())
    throw InputError("{}: received {}, expected one for each of {}", data.where(key),
                     counted(std::ssize(*labels), "label"), counted(samples.rows(), "row"));
  return *labels;
}

std::vector<Option> table_file_options(const std::string& path_fallback) {
  const std::vector<Option> own{
      {"path", type::path(), path_fallback,
       "A table or a matrix with one sample a row, in any format that Horo reads."},
      {"label", type::one_or_several(type::text()), Option::unset,
       "The label column: its name, or its number from 1 (-1 is the last). If labels is given, a column of "
       "that file. Several are targets, labels that a row may have together, or levels of a hierarchy."},
      {"labels", type::path(), Option::unset, "A file of labels, in place of a label column."},
      {"names", type::text(), Option::unset,
       "The column that names the rows. Detected from the file if not set."},
      {"ignore", type::list(type::text()), "[]", "Columns to leave out."},
      {"categories", type::list(type::text()), "[]",
       "Columns whose values are categories although they look like numbers."},
      {"image", type::list(type::integer(1, 100'000)), "[]",
       "If each row is an image: its height, width and perhaps channels. Not needed for an array of images."},
      {"test_path", type::path(), Option::unset, "A file of test rows, in place of the fraction `test`."},
      {"test_labels", type::path(), Option::unset, "Their labels, if labels is a file."},
      package_option(),
  };
  return own + format_options(Contents::table);
}

std::vector<Option> cell_options() {
  return {
      {"numbers", type::list(type::text()), "[]", "Columns to take for numbers, whatever they look like."},
      {"dates", type::list(type::text()), "[]", "Columns to take for dates or times."},
      {"day_first", type::flag(), Option::unset,
       "Whether 01/03/2024 is in March. Detected from the file if not set."},
      {"missing", type::list(type::text()), Option::unset,
       "The cells that stand for a gap, such as [NA, -9999], in place of the usual ones. An empty cell "
       "always does."}};
}

void register_table_source(Registry& registry) {
  registry.add<DataKind>("table", "Rows of features, with labels or without.",
                         table_file_options(Option::required) + cell_options() + label_options() +
                             split_options("0.1", "0.2") + split_method_options() + scaling_options() +
                             TextFormat::options(),
                         load_table);
  registry.add<DataKind>("whole_table", "The same, but no rows are held out unless you ask for it.",
                         table_file_options(Option::required) + cell_options() + split_options("0", "0") +
                             neighbour_options() + split_method_options() + scaling_options() +
                             TextFormat::options(),
                         load_table);
}

}  // namespace horo
