#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/table_schema.hpp>
#include <horo/framework/data/tables/table_source.hpp>
#include <horo/framework/io/text/first_row.hpp>

namespace horo {
namespace {

// Without names in the table, the keys are row numbers from 0 or from 1.
std::vector<std::string> keys_of_rows(const Samples& samples, const std::vector<std::string>& given_keys) {
  if (!samples.names.empty()) return samples.names;
  const Index first = std::ranges::count(given_keys, "0") > 0 ? 0 : 1;
  std::vector<std::string> keys(samples.rows());
  for (Index row = 0; row < std::ssize(keys); ++row) keys[row] = std::to_string(first + row);
  return keys;
}

// Row numbers would match ids that are a permutation of them, and give each row another's label.
void refuse_ids_among_features(const Samples& samples, const std::vector<std::string>& keys,
                               const Path& path) {
  const std::unordered_set<std::string_view> known(keys.begin(), keys.end());
  const std::vector<std::string> in_order = keys_of_rows(samples, keys);
  for (Index column = 0; !samples.sparse && column < samples.features.width(); ++column) {
    std::unordered_set<std::string> seen;
    bool is_row_number = true;
    for (Index row = 0; row < samples.rows(); ++row) {
      const std::string id = fmt::to_string(samples.features.at(row * samples.features.width() + column));
      if (!known.contains(id) || !seen.insert(id).second) break;
      is_row_number = is_row_number && id == in_order[row];
    }
    if (std::ssize(seen) < std::max<Index>(samples.rows(), 10) || is_row_number) continue;
    throw InputError(
        "{}: its first column may hold row numbers, or the ids in feature {} of {}; set data.names to the "
        "column of ids, or leave the first column out of the labels",
        path.string(), column + 1, samples.path.string());
  }
}

// Nothing if a row has no label. The file may list more rows than the table has.
std::optional<std::vector<std::string>> labels_by_name(const std::vector<std::vector<std::string>>& columns,
                                                       const Samples& samples, const Path& path) {
  std::unordered_map<std::string, const std::string*> label_of;
  for (std::size_t i = 0; i < columns[0].size(); ++i) {
    const auto [entry, is_new] = label_of.emplace(respelled_if_whole(columns[0][i]), &columns[1][i]);
    if (*entry->second != columns[1][i])
      throw InputError("{}: received both {} and {} for {}, expected one label", path.string(),
                       excerpt(*entry->second), excerpt(columns[1][i]), excerpt(columns[0][i]));
  }
  std::vector<std::string> labels;
  for (const std::string& name : samples.names) {
    const auto found = label_of.find(respelled_if_whole(name));
    if (found == label_of.end()) return std::nullopt;
    labels.push_back(*found->second);
  }
  return labels;
}

std::unique_ptr<TableFile> open_with_header(const Path& path, bool has_header) {
  TextFormat format;
  format.header = has_header;
  return TableFile::open(path, format);
}

// The labels, after the first column if that is another.
std::vector<std::vector<std::string>> read_keys_and_labels(const Path& path, const Options* data) {
  std::unique_ptr<TableFile> file = open_with_header(path, true);
  if (data != nullptr && data->has("label")) {
    const Index column = file->resolve(data->text("label"), data->where("label"));
    if (!file->find(data->text("label")))
      file = open_with_header(path, !file->names().empty() && file->names().front().empty());
    return file->read({}, column == 0 ? std::vector{column} : std::vector{Index{0}, column}, std::nullopt)
        .texts;
  }
  // A blank first cell marks a pandas header. Otherwise the row count decides, later, as it is more reliable
  // than the look of the first row.
  file = open_with_header(path, !file->names().empty() && file->names().front().empty());
  if (file->width() > 2) {
    throw InputError(
        "{} ({}): received {} columns, expected labels, or row names and labels; data.label chooses among "
        "more",
        path.string(), file->description(), file->width());
  }
  return file->read({}, indices(file->width()), std::nullopt).texts;
}

}  // namespace

Options with_ids_of_labels(const Options& data, const TableFile& table) {
  if (!data.has("labels") || data.has("names") || data.text("labels") == memory_path ||
      FileFormat::from(data).is_released())
    return data;
  const std::vector<std::string> headings = open_with_header(data.path("labels"), true)->names();
  const std::optional<Index> column =
      headings.size() < 2 || is_index_heading(headings[0]) ? std::nullopt : table.find(headings[0]);
  if (!column) return data;
  Config ignored = *data.config().find("ignore");
  std::erase_if(ignored.items, [&](const Config& item) {
    return table.resolve(item.text, data.where("ignore")) == *column;
  });
  return data.with("names", Config::scalar(headings[0])).with("ignore", ignored);
}

std::vector<std::string> read_label_file(const Path& path, const Samples& samples, const Log& log) {
  return read_label_column(path, nullptr, samples, log);
}

std::vector<std::string> read_label_column(const Path& path, const Options* data, const Samples& samples,
                                           const Log& log) {
  auto columns = read_keys_and_labels(path, data);
  if (auto named = columns.size() == 2 && !samples.names.empty() ? labels_by_name(columns, samples, path)
                                                                 : std::nullopt) {
    log.note(fmt::format("{}: {}, matched to the rows by name", path.filename().string(),
                         counted(std::ssize(*named), "label")));
    return std::move(*named);
  }
  const std::vector<std::string>& keys = columns.front();
  const std::vector<std::string>& labels = columns.back();
  const Index rows = samples.rows();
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
  if (samples.names.empty()) refuse_ids_among_features(samples, keys, path);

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
