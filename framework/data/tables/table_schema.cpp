#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/table_schema.hpp>
#include <horo/framework/io/input_stream.hpp>
#include <horo/framework/io/text/first_row.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

std::string row_location(const TableFile& file, const TableCells& cells, Index row) {
  if (cells.lines.empty()) return fmt::format("{}: row {}", file.path().string(), row + 1);
  return fmt::format("{}:{}", file.path().string(), cells.lines[row]);
}

// Null unless it is a .txt file with one text a line: without tabs, and without the heading in its first
// lines.
std::unique_ptr<TableFile> open_plain_lines(const Path& path, const FileFormat& given,
                                            const std::string& heading) {
  constexpr std::size_t most_titles = 10;
  if (plain_extension(path) != ".txt" || given.separator || given.header) return nullptr;
  const std::string text = as_text(read_file(path), path);
  if (text.find('\t') != std::string::npos) return nullptr;
  const std::vector<std::string_view> start = split_at(std::string_view(text).substr(0, 1U << 16U), "\r\n");
  for (const std::string_view line : std::span(start).first(std::min(start.size(), most_titles))) {
    if (std::ranges::count(split_at(line, ",;|\""), lowercase(heading), lowercase) > 0) return nullptr;
  }
  FileFormat lines = given;
  std::tie(lines.name, lines.separator, lines.header, lines.quotes_cells) =
      std::tuple("text", '\t', false, false);
  return TableFile::open_as(path, lines);
}

Tensor widened(const Tensor& numbers, Index width) {
  if (width == numbers.width()) return numbers;
  Tensor features = Tensor::zeros({numbers.rows(), width}, numbers.dtype());
  dispatch(numbers.dtype(), [&]<class T>() {
    for (Index row = 0; row < numbers.rows(); ++row) {
      std::copy_n(numbers.data<T>() + row * numbers.width(), numbers.width(),
                  features.data<T>() + row * width);
    }
  });
  return features;
}

}  // namespace

std::vector<std::string> Samples::all_names() const {
  std::vector<std::string> all(rows());
  for (Index row = 0; row < rows(); ++row) all[row] = name(row);
  return all;
}

void Samples::make_dense() {
  if (sparse) features = sparse->gather(indices(rows()));
  sparse.reset();
}

Samples TableSchema::read_as(const Path& path, const FileFormat& format, Labels labels,
                             const Log& log) const {
  // The first and last names are enough to recognise a header, and a wide table has very many.
  std::vector<std::string> expected_names{columns_.front().name, columns_.back().name};
  if (text_columns() == 1) {
    expected_names = {columns_[find(Role::text)].name};
    if (const auto lines =
            labels == Labels::ignored ? open_plain_lines(path, format, expected_names[0]) : nullptr)
      return read(*lines, labels, log);
  }
  std::unique_ptr<TableFile> file = TableFile::open_as(path, format, expected_names);
  if (has_header_ && file->names().empty() && !format.header && file->format() == "text") {
    // Names that are numbers, such as wavelengths, look like data unless they are known.
    FileFormat with_header = format;
    with_header.header = true;
    auto named = TableFile::open_as(path, with_header);
    const std::set<std::string> found(named->names().begin(), named->names().end());
    const bool names_all_features = std::ranges::all_of(
        columns_, [&](const Column& column) { return !column.is_input() || found.contains(column.name); });
    if (FirstRow().has_heading(names_all_features).is_header()) file = std::move(named);
  }
  return read(*file, labels, log);
}

std::optional<TableSchema> TableSchema::with_names_of(const TableFile& file) const {
  if (names_rows() || file.names().empty() || !file.row_names().empty()) return std::nullopt;
  const std::string& first = file.names().front();
  const bool is_known = std::ranges::count(columns_, lowercase(first),
                                           [](const Column& column) { return lowercase(column.name); }) > 0;
  if (has_header_ ? is_known || (!is_name_heading(first) && file.looks_numeric(0)) || file.repeats_values(0)
                  : !is_name_heading(first) || file.width() == std::ssize(columns_))
    return std::nullopt;
  TableSchema named = *this;
  named.columns_.insert(named.columns_.begin(), {first, Role::row_name, {}});
  return named;
}

Samples TableSchema::read(TableFile& file, Labels labels, const Log& log) const {
  if (const std::optional<TableSchema> named = with_names_of(file)) return named->read(file, labels, log);
  const Path& path = file.path();
  // A matrix without headings is given these, so that its annotations can have theirs.
  const bool lacks_made_up_names = columns_.front().name == "column 1" && !file.find("column 1");
  const bool by_name = has_header_ && !file.names().empty() && !lacks_made_up_names;
  ColumnMap file_columns = by_name ? match_by_name(file, log) : match_by_position(file);
  const Index label = find(Role::label);
  if (labels == Labels::required && (label == absent || file_columns[label] == absent)) {
    throw InputError("{} has no labels, expected {}data.labels to name a file of them", path.string(),
                     label == absent ? "" : fmt::format("a column {} or ", excerpt(columns_[label].name)));
  }
  if (labels == Labels::ignored && label != absent && by_name) file_columns[label] = absent;
  Samples samples = assemble(file, file_columns, read_cells(file, file_columns, labels));
  log.note(fmt::format("{}: {}, {}", path.filename().string(), counted(samples.rows(), "row"),
                       file.description()));
  std::ranges::for_each(file.warnings(), log.warn);
  return samples;
}

TableSchema::ColumnMap TableSchema::match_by_name(const TableFile& file, const Log& log) const {
  if (std::ranges::equal(file.names(), columns_, {}, {}, &Column::name)) return indices(file.width());
  ColumnMap file_columns;
  std::vector<bool> used(file.width());
  // A linear search of the header for each column would be quadratic in its width.
  std::unordered_map<std::string, std::vector<Index>> by_lowercase_name;
  for (Index j = 0; j < file.width(); ++j) by_lowercase_name[lowercase(file.names()[j])].push_back(j);
  for (const Column& column : columns_) {
    const std::vector<Index>& alike = by_lowercase_name[lowercase(column.name)];
    file_columns.push_back(alike.size() > 1 ? file.find(column.name).value_or(absent)
                           : alike.empty()  ? absent
                                            : alike.front());
    if (file_columns.back() != absent) {
      used[file_columns.back()] = true;
    } else if (column.is_input()) {
      throw InputError(
          "{} has no column {}, which the run was trained on; its columns are: {}.{}", file.path().string(),
          excerpt(column.name), listed(file.names()),
          column.role == Role::text
              ? " Name the column with data.text, or set data.header=false if the first line is a text."
              : suggestion(column.name, file.names()));
    }
  }
  if (const Index names = find(Role::row_name);
      names != absent && file_columns[names] == absent && !used[0] && is_name_heading(file.names()[0]) &&
      !(is_index_heading(file.names()[0]) && file.looks_numeric(0))) {
    file_columns[names] = 0;
    used[0] = true;
  }
  std::vector<std::string> unused;
  for (Index j = 0; j < file.width(); ++j) {
    if (!used[j]) unused.push_back(file.column_title(j));
  }
  if (!unused.empty())
    log.note(fmt::format("not used, since the run was trained without: {}", listed(unused, 6)));
  return file_columns;
}

TableSchema::ColumnMap TableSchema::match_by_position(const TableFile& file) const {
  // The file may be like the training file, or lack its label, or hold the features alone.
  const std::array<bool (*)(const Column&), 3> layouts{
      [](const Column&) { return true; }, [](const Column& column) { return column.role != Role::label; },
      [](const Column& column) { return column.is_input(); }};
  const auto trained = std::span(columns_).first(columns_.size() - (ends_in_added_names_ ? 1 : 0));
  for (const auto is_present : layouts) {
    if (std::ranges::count_if(trained, is_present) != file.width()) continue;
    ColumnMap file_columns;
    Index next = 0;
    for (const Column& column : trained) file_columns.push_back(is_present(column) ? next++ : absent);
    file_columns.resize(columns_.size(), absent);
    return file_columns;
  }
  throw InputError("{} ({}): received {}, expected the {} of the training file, or its {} features alone",
                   file.path().string(), file.description(), counted(file.width(), "column"), trained.size(),
                   std::ranges::count_if(columns_, &Column::is_input));
}

bool TableSchema::is_text(Index column, const ColumnMap& file_columns) const {
  return file_columns[column] != absent && columns_[column].role != Role::number &&
         columns_[column].role != Role::ignored;
}

Index TableSchema::find(Role role) const {
  const auto found = std::ranges::find(columns_, role, &Column::role);
  return found == columns_.end() ? absent : found - columns_.begin();
}

TableCells TableSchema::read_cells(TableFile& file, const ColumnMap& file_columns, Labels labels) const {
  std::vector<Index> numeric;
  std::vector<Index> text;
  for (Index j = 0; j < std::ssize(columns_); ++j) {
    if (columns_[j].role == Role::number) numeric.push_back(file_columns[j]);
    if (is_text(j, file_columns)) text.push_back(file_columns[j]);
  }
  const Index label = find(Role::label);
  const bool allows_empty_labels =
      label != absent && (labels == Labels::partial || labels == Labels::ignored);
  TableCells cells =
      file.read(numeric, text, allows_empty_labels ? std::optional(file_columns[label]) : std::nullopt);
  // A file of texts may have empty cells, but not for labels.
  if (text_columns() == 0 || label == absent || file_columns[label] == absent || allows_empty_labels)
    return cells;
  const std::vector<std::string>& given =
      cells.texts[std::ranges::find(text, file_columns[label]) - text.begin()];
  if (const auto empty = std::ranges::find(given, ""); empty != given.end()) {
    throw InputError("{}: {}: received an empty cell, expected a label; label or remove {} without one",
                     row_location(file, cells, empty - given.begin()), file.column_title(file_columns[label]),
                     counted(std::ranges::count(given, ""), "row"));
  }
  return cells;
}

Samples TableSchema::assemble(const TableFile& file, const ColumnMap& file_columns, TableCells cells) const {
  Samples samples{file.path(), cells.numbers, {}, {}, cells.sparse, file.row_shape()};
  Index first_feature = samples.matrix().width();
  if (has_categories()) {
    samples.make_dense();
    samples.features = widened(samples.features, std::ssize(feature_names()));
  }
  auto texts = cells.texts.begin();
  for (Index j = 0; j < std::ssize(columns_); ++j) {
    if (!is_text(j, file_columns)) continue;
    const Column& column = columns_[j];
    std::vector<std::string>& words = *texts++;
    if (column.role != Role::category) {
      (column.role == Role::label  ? samples.labels
       : column.role == Role::text ? samples.texts.emplace_back()
                                   : samples.names) = std::move(words);
      continue;
    }
    for (Index row = 0; row < std::ssize(words); ++row) {
      const auto found = std::ranges::find(column.categories, words[row]);
      if (found == column.categories.end()) {
        throw InputError("{}: {}: received {}, expected a word from the training file: {}.{}",
                         row_location(file, cells, row), file.column_title(file_columns[j]),
                         excerpt(words[row]), listed(column.categories),
                         suggestion(words[row], column.categories));
      }
      samples.features.set(
          row * samples.features.width() + first_feature + (found - column.categories.begin()), 1);
    }
    first_feature += std::ssize(column.categories);
  }
  if (std::vector<std::string> names = file.row_names();
      !names.empty() && (samples.names.empty() || file.format().empty()))
    samples.names = std::move(names);
  return samples;
}

std::vector<std::string> TableSchema::feature_names() const {
  std::vector<std::string> numeric;
  std::vector<std::string> categories;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    const std::string name = name_of_column(j);
    if (columns_[j].role == Role::number) numeric.push_back(name);
    for (const std::string& category : columns_[j].categories)
      categories.push_back(fmt::format("{}={}", name, category));
  }
  numeric.insert(numeric.end(), categories.begin(), categories.end());
  return numeric;
}

std::vector<TableSchema::FeatureColumn> TableSchema::feature_columns() const {
  std::vector<FeatureColumn> found;
  for (const Role role : {Role::number, Role::category}) {
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      if (columns_[j].role != role) continue;
      const Index first = found.empty() ? 0 : found.back().end;
      found.push_back({name_of_column(j), first,
                       first + std::max<Index>(1, std::ssize(columns_[j].categories)), role == Role::number});
    }
  }
  return found;
}

bool TableSchema::names_rows() const { return find(Role::row_name) != absent; }
bool TableSchema::has_categories() const { return find(Role::category) != absent; }
Index TableSchema::text_columns() const { return std::ranges::count(columns_, Role::text, &Column::role); }

Frame TableSchema::decode(const Tensor& features) const {
  Frame encoded;
  encoded.add_matrix(feature_names(), cast(features, DType::float64));
  auto number = encoded.columns.begin();
  Index category = std::ranges::count(columns_, Role::number, &Column::role);
  Frame frame;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    const Column& column = columns_[j];
    if (column.role == Role::number) frame.columns.push_back(std::move(*number++));
    if (column.role != Role::category) continue;
    const Index end = category + std::ssize(column.categories);
    frame.add_texts(name_of_column(j), picked(column.categories, argmax(slice(features, 1, category, end))));
    category = end;
  }
  return frame;
}

void TableSchema::write_header(TableWriter& table) const {
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (columns_[j].is_feature()) table.text(name_of_column(j));
  }
  table.end_row();
}

void TableSchema::write_row(TableWriter& table, const Tensor& features, Index row) const {
  for (const auto& [name, cells] : decode(slice(features, 0, row, row + 1)).columns) {
    const auto* numbers = std::get_if<Tensor>(&cells);
    numbers != nullptr ? table.number(numbers->item())
                       : table.text(std::get<std::vector<std::string>>(cells).front());
  }
  table.end_row();
}

std::string TableSchema::name_of_column(std::size_t column) const {
  return has_header_ ? columns_[column].name : fmt::format("column {}", column + 1);
}

Archive TableSchema::save() const {
  Archive archive;
  std::string roles;
  std::vector<std::string> names;
  for (const Column& column : columns_) {
    if (column.role == Role::category)
      archive.put_texts(fmt::format("categories.{}", roles.size()), column.categories);
    roles += static_cast<char>(column.role);
    names.push_back(column.name);
  }
  archive.put_text("roles", roles);
  if (has_header_) archive.put_texts("names", names);
  if (ends_in_added_names_) archive.put_text("added_names", columns_.back().name);
  return archive;
}

TableSchema TableSchema::load(const Archive& archive) {
  TableSchema schema;
  schema.has_header_ = archive.has("names");
  schema.ends_in_added_names_ = archive.has("added_names");
  const std::string& roles = archive.text("roles");
  const auto names = schema.has_header_ ? archive.texts("names") : std::vector<std::string>(roles.size());
  for (std::size_t j = 0; j < roles.size(); ++j) {
    Column& column = schema.columns_.emplace_back(Column{names.at(j), static_cast<Role>(roles[j]), {}});
    if (column.role == Role::category) column.categories = archive.texts(fmt::format("categories.{}", j));
  }
  return schema;
}

TableSchema TableSchema::with_headings(const Options& data) const {
  const std::vector<std::string> headings = data.texts("text");
  if (!headings.empty() && std::ssize(headings) != text_columns())
    throw InputError("{}: received {}, expected {} as in training", data.where("text"),
                     counted(std::ssize(headings), "column"), text_columns());
  TableSchema renamed = *this;
  renamed.has_header_ = has_header_ || !headings.empty();
  auto heading = headings.begin();
  for (Column& column : renamed.columns_) {
    if (column.role == Role::text && heading != headings.end()) column.name = *heading++;
    if (column.role == Role::label && data.has("label") && !data.has("labels"))
      column.name = data.text("label");
  }
  return renamed;
}

TableSchema TableSchema::of_texts(const std::vector<std::string>& names) {
  TableSchema schema = of_numbers(names, true);
  for (std::size_t j = 0; j < names.size(); ++j) schema.columns_[j].role = Role::text;
  return schema;
}

TableSchema TableSchema::of_numbers(const std::vector<std::string>& names, bool has_labels) {
  TableSchema schema;
  schema.has_header_ = true;
  for (const std::string& name : names) schema.columns_.push_back({name, Role::number, {}});
  if (has_labels) schema.columns_.push_back({"label", Role::label, {}});
  return schema;
}

}  // namespace horo
