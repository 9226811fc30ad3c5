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

// Null for a row whose name is not among the keys. The file may list more rows than the table has.
std::vector<const std::string*> labels_by_name(const std::vector<std::string>& keys,
                                               const std::vector<std::string>& labels,
                                               const Samples& samples) {
  std::unordered_map<std::string, const std::string*> label_of;
  for (std::size_t i = 0; i < keys.size(); ++i) label_of.emplace(respelled_if_whole(keys[i]), &labels[i]);
  std::vector<const std::string*> found(samples.names.size());
  std::ranges::transform(samples.names, found.begin(),
                         [&](const std::string& name) { return label_of[respelled_if_whole(name)]; });
  return found;
}

void require_one_label_each(const std::vector<std::string>& keys, const std::vector<std::string>& labels,
                            const Path& path) {
  std::unordered_map<std::string_view, const std::string*> label_of;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (const std::string& first = *label_of.emplace(keys[i], &labels[i]).first->second; first != labels[i])
      throw InputError("{}: received both {} and {} for {}, expected one label", path.string(),
                       excerpt(first), excerpt(labels[i]), excerpt(keys[i]));
  }
}

// By the last column of keys that names all rows. Nothing if none names even half of them.
std::optional<std::vector<std::string>> match_by_name(const std::vector<std::vector<std::string>>& columns,
                                                      const Samples& samples, const Path& path,
                                                      bool is_released) {
  std::optional<Index> unlabelled;
  for (std::size_t key = columns.size() - 1; key-- > 0 && !samples.names.empty();) {
    const std::vector<const std::string*> found = labels_by_name(columns[key], columns.back(), samples);
    if (const Index missing = std::ranges::count(found, nullptr); missing > 0) {
      if (2 * missing < samples.rows() && !unlabelled)
        unlabelled = std::ranges::find(found, nullptr) - found.begin();
      continue;
    }
    if (!is_released) require_one_label_each(columns[key], columns.back(), path);
    std::vector<std::string> labels(found.size());
    std::ranges::transform(found, labels.begin(), [](const std::string* label) { return *label; });
    return labels;
  }
  if (!unlabelled) return std::nullopt;
  throw InputError("{} has no label for row {} of {}, expected one for each", path.string(),
                   excerpt(samples.names[*unlabelled]), samples.path.string());
}

std::unique_ptr<TableFile> open_with_header(const Path& path, bool has_header, TextFormat format = {}) {
  format.header = has_header;
  return TableFile::open(path, format);
}

// By the headings: the ids may follow a saved index, or the labels.
std::optional<Index> column_of_ids(const TableFile& file) {
  const std::vector<std::string>& headings = file.names();
  if (headings.size() < 2) return std::nullopt;
  const bool may_follow =
      (is_index_heading(headings[0]) && headings.size() > 2) || is_label_heading(headings[0]);
  return may_follow && !is_label_heading(headings[1]) && !file.repeats_values(1) ? 1 : 0;
}

// The columns that may identify the rows, and then the labels.
std::vector<std::vector<std::string>> read_keys_and_labels(const Path& path, const Options* data,
                                                           bool is_released) {
  const bool is_named = data != nullptr && data->has("label");
  std::unique_ptr<TableFile> file = open_with_header(path, true);
  // Names of rows do not repeat, so such a line is one label of several words.
  TextFormat format;
  if (!is_named && !is_released && file->description().starts_with("space") && file->repeats_values(0)) {
    format.separator = '\t';
    file = open_with_header(path, true, format);
  }
  const std::vector<std::string> headings = file->names();
  const bool has_second_key = !is_released && column_of_ids(*file) == 1;
  const Index label = is_named ? file->resolve(data->text("label"), data->where("label"))
                      : has_second_key && is_label_heading(headings[0]) ? 0
                                                                        : file->width() - 1;
  // A blank first cell marks a pandas header. Otherwise the row count decides, later, as it is more reliable
  // than the look of the first row.
  if (!has_second_key && !(is_named && file->find(data->text("label"))))
    file = open_with_header(path, !headings.empty() && headings.front().empty(), format);
  if (!is_named && file->width() > (has_second_key && label != 0 ? 3 : 2)) {
    throw InputError(
        "{} ({}): received {} columns, expected labels, or row names and labels; data.label chooses among "
        "more",
        path.string(), file->description(), file->width());
  }
  std::vector<Index> columns = indices(has_second_key ? 2 : 1);
  std::erase(columns, label);
  columns.push_back(label);
  return file->read({}, columns, is_released ? std::nullopt : std::optional(label)).texts;
}

}  // namespace

Options with_ids_of_labels(const Options& data, const TableFile& table) {
  if (!data.has("labels") || data.has("names") || data.text("labels") == memory_path ||
      FileFormat::from(data).is_released())
    return data;
  const std::unique_ptr<TableFile> labels = open_with_header(data.path("labels"), true);
  const std::vector<std::string>& headings = labels->names();
  const std::optional<Index> ids = column_of_ids(*labels);
  const std::optional<Index> column =
      !ids || is_index_heading(headings[*ids]) ? std::nullopt : table.find(headings[*ids]);
  if (!column) return data;
  Config ignored = *data.config().find("ignore");
  std::erase_if(ignored.items, [&](const Config& item) {
    return table.resolve(item.text, data.where("ignore")) == *column;
  });
  return data.with("names", Config::scalar(headings[*ids])).with("ignore", ignored);
}

std::vector<std::string> read_label_file(const Path& path, const Samples& samples, const Log& log) {
  return read_label_column(path, nullptr, samples, log);
}

std::vector<std::string> read_label_column(const Path& path, const Options* data, const Samples& samples,
                                           const Log& log) {
  const bool is_released = data == nullptr || FileFormat::from(*data).is_released();
  auto columns = read_keys_and_labels(path, data, is_released);
  if (auto named = match_by_name(columns, samples, path, is_released)) {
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
  if (samples.names.empty() && !is_released) refuse_ids_among_features(samples, columns.end()[-2], path);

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
