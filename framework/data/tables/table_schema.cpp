#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/raw_table.hpp>
#include <horo/framework/data/tables/table_schema.hpp>
#include <horo/framework/io/input_stream.hpp>
#include <horo/framework/io/text/first_row.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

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

}  // namespace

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
  named.columns_.insert(named.columns_.begin(), {first, Role::row_name});
  return named;
}

Samples TableSchema::read(TableFile& file, Labels labels, const Log& log) const {
  if (const std::optional<TableSchema> named = with_names_of(file)) return named->read(file, labels, log);
  const Path& path = file.path();
  // A matrix without headings is given these, so that its annotations can have theirs.
  const bool lacks_made_up_names = columns_.front().name == "column 1" && !file.find("column 1");
  const bool by_name = has_header_ && !file.names().empty() && !lacks_made_up_names;
  ColumnMap file_columns = by_name ? match_by_name(file, log) : match_by_position(file);
  const auto refuse_without = [&](const std::string& column) {
    throw InputError("{} has no labels, expected {}data.labels to name a file of them", path.string(),
                     column);
  };
  if (labels == Labels::required && label_names().empty()) refuse_without("");
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (!columns_[j].is_label()) continue;
    if (labels == Labels::required && file_columns[j] == absent)
      refuse_without(fmt::format("a column {} or ", excerpt(columns_[j].name)));
    if (labels == Labels::ignored && by_name) file_columns[j] = absent;
  }
  RawTable table = read_cells(file, file_columns);
  take_names_and_labels(table, labels);
  Samples samples = encode(std::move(table), log);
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
      [](const Column&) { return true; }, [](const Column& column) { return !column.is_label(); },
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

Index TableSchema::find(Role role) const {
  const auto found = std::ranges::find(columns_, role, &Column::role);
  return found == columns_.end() ? absent : found - columns_.begin();
}

bool TableSchema::names_rows() const { return find(Role::row_name) != absent; }
bool TableSchema::has_categories() const { return std::ranges::any_of(columns_, &Column::has_encoder); }
Index TableSchema::text_columns() const { return std::ranges::count(columns_, Role::text, &Column::role); }

std::vector<std::string> TableSchema::numeric_names() const {
  std::vector<std::string> names;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (columns_[j].role == Role::number) names.push_back(name_of_column(j));
  }
  return names;
}

std::vector<std::string> TableSchema::label_names() const {
  std::vector<std::string> names;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (columns_[j].is_label()) names.push_back(name_of_column(j));
  }
  return names;
}

const CellRules& TableSchema::cell_rules() const {
  static const CellRules strict{.is_strict = true};
  return rules_ ? *rules_ : strict;
}

std::string TableSchema::name_of_column(std::size_t column) const {
  return has_header_ ? columns_[column].name : fmt::format("column {}", column + 1);
}

Archive TableSchema::save() const {
  Archive archive;
  std::string roles;
  std::vector<std::string> names;
  for (const Column& column : columns_) {
    if (column.encoder) archive.put_all(fmt::format("encoders.{}.", roles.size()), column.encoder->save());
    if (column.level > 0)
      archive.put_number(fmt::format("levels.{}", roles.size()), static_cast<double>(column.level));
    roles += static_cast<char>(column.role);
    names.push_back(column.name);
  }
  archive.put_text("roles", roles);
  if (has_header_) archive.put_texts("names", names);
  if (imputers_.defined()) archive.put("imputers", imputers_);
  if (rules_) archive.put_number("takes_gaps", 1);
  if (cell_rules().missing.spellings) archive.put_texts("missing", *cell_rules().missing.spellings);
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
    Column& column = schema.columns_.emplace_back(Column{names.at(j), static_cast<Role>(roles[j])});
    if (const std::string level = fmt::format("levels.{}", j); column.is_label() && archive.has(level))
      column.level = archive.integer(level);
    if (!column.has_encoder()) continue;
    const auto load = column.role == Role::boolean ? load_booleans
                      : column.role == Role::date  ? load_dates
                                                   : load_categories;
    const std::string released = fmt::format("categories.{}", j);
    column.encoder = archive.has(released) ? one_hot_encoder(archive.texts(released))
                                           : load(archive.under(fmt::format("encoders.{}.", j)));
  }
  if (archive.has("imputers")) schema.imputers_ = archive.tensor("imputers");
  if (archive.has("takes_gaps")) {
    schema.rules_ = std::make_shared<CellRules>(
        CellRules{{archive.has("missing") ? std::optional(archive.texts("missing")) : std::nullopt}});
  }
  return schema;
}

TableSchema TableSchema::with_settings(const Options& data) const {
  TableSchema renamed = *this;
  if (rules_) renamed.rules_ = std::make_shared<CellRules>(rules_->with_settings(data));
  if (!data.has("text")) return renamed;
  const std::vector<std::string> headings = data.texts("text");
  if (!headings.empty() && std::ssize(headings) != text_columns())
    throw InputError("{}: received {}, expected {} as in training", data.where("text"),
                     counted(std::ssize(headings), "column"), text_columns());
  renamed.has_header_ = has_header_ || !headings.empty();
  auto heading = headings.begin();
  const std::vector<std::string> labels =
      data.has("label") && !data.has("labels") ? data.texts("label") : std::vector<std::string>();

  for (Column& column : renamed.columns_) {
    if (column.role == Role::text && heading != headings.end()) column.name = *heading++;
    if (column.is_label() && labels.size() == 1) column.name = labels.front();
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
  for (const std::string& name : names) schema.columns_.push_back({name, Role::number});
  if (has_labels) schema.columns_.push_back({"label", Role::label});
  return schema;
}

}  // namespace horo
