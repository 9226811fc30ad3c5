#include <algorithm>
#include <unordered_map>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/table_schema.hpp>
#include <horo/framework/io/text/first_row.hpp>

namespace horo {
namespace {

// Without names in the table, the keys are row numbers from 0 or from 1.
std::vector<std::string> keys_of_rows(const Samples& samples, const std::vector<std::string>& given_keys) {
  if (!samples.names.empty()) return samples.names;
  const Index first = std::ranges::count(given_keys, "0") > 0 ? 0 : 1;
  std::vector<std::string> keys(samples.features.rows());
  for (Index row = 0; row < std::ssize(keys); ++row) keys[row] = std::to_string(first + row);
  return keys;
}

}  // namespace

std::vector<std::string> read_label_file(const Path& path, const Samples& samples, const Log& log) {
  TextFormat format;
  format.header = true;
  // A blank first cell marks a pandas header. Otherwise the row count decides, below, as it is more reliable
  // than the look of the first row.
  const std::vector<std::string> first_row = TableFile::open(path, format)->names();
  format.header = !first_row.empty() && first_row.front().empty();
  const std::unique_ptr<TableFile> file = TableFile::open(path, format);
  if (file->width() > 2) {
    throw InputError("{} ({}): received {} columns, expected labels, or row names and labels", path.string(),
                     file->description(), file->width());
  }
  auto columns = file->read({}, indices(file->width()), std::nullopt).texts;
  const std::vector<std::string>& keys = columns.front();
  const std::vector<std::string>& labels = columns.back();
  const Index rows = samples.features.rows();
  const bool starts_with_unique_word =
      !parse_number(labels.front()) && std::ranges::count(labels, labels.front()) == 1;
  if (std::ssize(labels) == rows && rows > 2 && starts_with_unique_word &&
      std::all_of(labels.begin() + 1, labels.end(),
                  [](const std::string& label) { return parse_number(label); })) {
    throw InputError(
        "{}: {} looks like a header, which leaves one label too few; if {} has a header too, set "
        "data.header=true",
        path.string(), excerpt(labels.front()), samples.path.string());
  }
  // pandas gives an unnamed column the heading 0.
  const bool may_be_heading = starts_with_unique_word || (columns.size() == 1 && labels.front() == "0");
  if (FirstRow().expect(std::ssize(labels) != rows + 1).expect(!may_be_heading).is_header()) {
    (starts_with_unique_word ? log.note : log.warn)(
        fmt::format("{}: {} is taken for a header", path.filename().string(), excerpt(labels.front())));
    for (std::vector<std::string>& column : columns) column.erase(column.begin());
  }
  if (std::ssize(labels) != rows) {
    throw InputError("{}: received {}, expected one for each of the {} rows of {}", path.string(),
                     counted(std::ssize(labels), "label"), rows, samples.path.string());
  }
  if (columns.size() == 1) return labels;

  std::unordered_map<std::string_view, Index> index_of_key;
  for (Index i = 0; i < rows; ++i) index_of_key[keys[i]] = i;
  std::vector<std::string> in_row_order;
  for (const std::string& key : keys_of_rows(samples, keys)) {
    const auto found = index_of_key.find(key);
    if (found == index_of_key.end()) {
      throw InputError(
          "{} has no label for row {} of {}; its first column, which starts with {}, should name or number "
          "the rows",
          path.string(), excerpt(key), samples.path.string(), excerpt(keys.front()));
    }
    in_row_order.push_back(labels[found->second]);
  }
  return in_row_order;
}

}  // namespace horo
