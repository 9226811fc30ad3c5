// Whether each feature of the training file holds numbers, categories, booleans, dates or identifiers.
#include <algorithm>
#include <cmath>
#include <set>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/columns/dates.hpp>
#include <horo/framework/data/tables/built_in_table.hpp>
#include <horo/framework/data/tables/role_chooser.hpp>
#include <horo/framework/data/tables/table_checks.hpp>
#include <horo/framework/ops/indexing.hpp>

namespace horo {
namespace {

// What some cells spell, gaps apart.
struct Census {
  Census(std::span<const std::string> cells, const MissingValues& missing, bool has_decimal_comma) {
    NumberParser parser(cells, has_decimal_comma);
    for (const std::string& cell : cells) {
      if (missing.among_numbers(cell)) continue;
      ++values;
      if (NumberParser(parser)(cell)) {
        ++numbers;
      } else if (is_date(cell)) {
        ++dates;
      } else {
        words.insert(cell);
      }
    }
  }

  // A few different words among numbers or dates are strays, and will be errors. Many are codes, such as A/5.
  bool is_mostly(Index count) const {
    constexpr std::size_t most_strays = 4;
    return count > 0 && 2 * count >= values && words.size() <= most_strays;
  }

  Index values = 0;
  Index numbers = 0;
  Index dates = 0;
  std::set<std::string_view> words;
};

bool is_id_heading(const std::string& heading) {
  const std::string lower = lowercase(heading);
  const std::size_t before = heading.size() - 3;
  const bool ends_in_id = heading.size() > 2 && lower.ends_with("id") &&
                          (std::string_view("_ .-").find(heading[before]) != std::string_view::npos ||
                           (heading[before + 1] == 'I' && heading[before] == lower[before]));
  return ends_in_id || lower.starts_with("id_") ||
         is_one_of(heading, {"id", "uuid", "guid", "rownames", "row.names", "row_number", "rownumber"});
}

bool are_booleans(const std::vector<std::string>& words, const MissingValues& missing, bool allows_digits) {
  std::set<bool> found;
  // F, N and T are three categories.
  std::set<bool> in_yes_or_no;
  for (const std::string& word : words) {
    if (missing.among_words(word)) continue;
    const std::string whole = respelled_if_whole(word);
    const std::optional<bool> value =
        allows_digits && (whole == "0" || whole == "1") ? whole == "1" : parse_boolean(word);
    if (!value) return false;
    found.insert(*value);
    in_yes_or_no.insert(is_one_of(word, {"y", "yes", "n", "no"}));
  }
  return allows_digits || (found.size() == 2 && in_yes_or_no.size() == 1);
}

// Whether the values are 0 or 1 up to the number of rows, in any order.
bool counts_rows(const Tensor& numbers, Index column) {
  constexpr Index fewest_rows = 20;
  const Index rows = numbers.rows();
  std::set<double> seen;
  for (Index row = 0; row < rows; ++row) {
    const double value = numbers.at(row * numbers.width() + column);
    if (value != std::floor(value) || value < 0 || value > static_cast<double>(rows) ||
        !seen.insert(value).second)
      return false;
  }
  return rows >= fewest_rows && *seen.rbegin() - *seen.begin() == static_cast<double>(rows - 1);
}

}  // namespace

std::optional<Index> TableSchema::RoleChooser::column_at(std::string_view key) const {
  return data_.has(key) ? std::optional(file_.resolve(data_.text(key), data_.where(key))) : std::nullopt;
}

std::vector<Index> TableSchema::RoleChooser::also_as_words(bool with_ignored) const {
  constexpr std::size_t most_ignored = 200;
  std::vector<Index> columns;
  for (Index j = 0; j < file_.width() && with_ignored && columns.size() < most_ignored; ++j) {
    if (columns_[j].role == Role::ignored) columns.push_back(j);
  }
  for (const char* key : {"group", "time"}) {
    if (const std::optional<Index> column = column_at(key)) columns.push_back(*column);
  }
  return columns;
}

// A column that is not clearly numeric is read as words, and judged again by all of them.
TableSchema::Role TableSchema::RoleChooser::kind_by_first_rows(Index column) const {
  const bool has_features = schema_.rules_ && !data_.has("text");
  const std::vector<std::string> cells =
      has_features ? file_.first_cells(column) : std::vector<std::string>();
  if (has_features && schema_.has_header_ && is_id_heading(file_.names()[column]) &&
      (!cells.empty() || file_.format().empty()))
    return Role::category;
  if (cells.empty()) return file_.looks_numeric(column) ? Role::number : Role::category;
  const Census census(cells, schema_.rules_->missing, file_.has_decimal_comma());
  return census.is_mostly(census.numbers) ? Role::number
         : census.is_mostly(census.dates) ? Role::date
                                          : Role::category;
}

TableSchema::Role TableSchema::RoleChooser::kind_of_words(const RawTable& table, Index column) const {
  constexpr std::size_t first_words = 200;
  const auto& [cells, title] = table.words.at(column);
  const MissingValues& missing = schema_.rules_->missing;
  const Census census(std::span(cells.words).first(std::min(cells.words.size(), first_words)), missing,
                      table.has_decimal_comma);
  const bool is_id = is_id_heading(columns_[column].name);
  if (census.dates > 0 && census.dates == census.values) return Role::date;
  // The few words among them, such as <0.5, will be errors.
  const bool has_fractions = std::ranges::any_of(cells.words, [](const std::string& word) {
    return parse_number(word) && respelled_if_whole(word).find('.') != std::string::npos;
  });
  if (census.numbers > 0 && 10 * census.numbers >= 9 * census.values && (!is_id || has_fractions) &&
      !file_.is_annotation(column))
    return Role::number;
  if (are_booleans(cells.words, missing, false)) return Role::boolean;

  const Index distinct = std::ssize(cells.words);
  if (distinct == cells.rows() && !schema_.names_rows() && std::ranges::count(cells.words, "") == 0) {
    log_.note(title + " names the rows");
    return Role::row_name;
  }
  if (distinct == cells.rows() ||
      (distinct > static_cast<Index>(first_words) && 10 * distinct > 9 * cells.rows())) {
    log_.note(title + " differs in nearly every row, as identifiers and free text do, and is left out");
    return Role::ignored;
  }
  if (!is_id) warn_of_categories(title, cells.words, log_);
  return Role::category;
}

TableSchema::Role TableSchema::RoleChooser::released_kind_of_words(const RawTable& table, Index column) {
  constexpr std::size_t most_categories = 100;
  const auto& [cells, title] = table.words.at(column);
  if (std::ssize(cells.words) == cells.rows() && !schema_.names_rows()) {
    log_.note(title + " names the rows");
    return Role::row_name;
  }
  if (cells.words.size() > most_categories || std::ssize(cells.words) == cells.rows()) {
    throw InputError(
        "{}: {}: received {} different words, such as {}, expected numbers or at most {} categories; "
        "leave the column out with data.ignore, or let it name the rows with data.names",
        file_.path().string(), title, cells.words.size(), excerpt(cells.words.front()), most_categories);
  }
  std::vector<std::string> words = cells.words;
  std::ranges::sort(words);
  columns_[column].encoder = one_hot_encoder(std::move(words));
  return Role::category;
}

void TableSchema::RoleChooser::take_groups_and_times(RawTable& table) const {
  const CellRules& rules = schema_.cell_rules();
  const auto require_no_gap = [&](const ColumnOfWords& column, std::string_view expected) {
    const auto gap = std::ranges::find_if(
        column.cells.words, [&](const std::string& word) { return rules.missing.among_words(word); });
    if (gap != column.cells.words.end())
      throw InputError("{}: received a gap, expected {} in every row",
                       column.where(gap - column.cells.words.begin()), expected);
  };
  if (const std::optional<Index> group = column_at("group")) {
    const ColumnOfWords column = table.column(*group, rules);
    require_no_gap(column, "the group of data.group");
    WordColumnBuilder respelled;
    for (const std::string& word : column.cells.words) respelled.add(respelled_if_whole(word));
    const std::vector<std::int32_t> group_of_word = std::move(respelled).finish().codes;
    for (const std::int32_t code : column.cells.codes) table.groups.push_back(group_of_word[code]);
  }
  if (const std::optional<Index> time = column_at("time")) {
    const ColumnOfWords column = table.column(*time, rules);
    require_no_gap(column, "the date or number of data.time");
    DateConventions conventions;
    table.times = is_date(column.cells[0])
                      ? column.at_rows(dates_of(column, conventions), indices(column.cells.rows()))
                      : table.numbers_in(*time, rules, "; or dates such as 2024-03-31 in every row");
    if (const auto gap = std::ranges::find_if(table.times, [](double value) { return std::isnan(value); });
        gap != table.times.end())
      refuse_cell(column.location(gap - table.times.begin()), column.title,
                  column.cells[gap - table.times.begin()], "a time");
  }
}

void TableSchema::RoleChooser::choose_kind_of_labels(const RawTable& table) {
  std::vector<Index> labels = indices(file_.width());
  std::erase_if(labels, [&](Index j) { return columns_[j].role != Role::label; });
  if (labels.size() < 2) return;
  const auto is_flag = [&](Index j) {
    return are_booleans(table.words.at(j).cells.words, schema_.cell_rules().missing, true);
  };
  const Index flags = std::ranges::count_if(labels, is_flag);
  if (flags == 0) {
    Index level = 0;
    for (const std::string& name : data_.texts("label"))
      columns_[file_.resolve(name, data_.where("label"))].level = level++;
    log_.note("those columns are levels of a hierarchy, from coarse to fine");
    return;
  }
  if (flags < std::ssize(labels)) {
    throw InputError(
        "{}: received {} beside {}, which says yes or no, expected all columns to say yes or no, or all to "
        "be levels of a hierarchy",
        data_.where("label"), file_.column_title(*std::ranges::find_if_not(labels, is_flag)),
        file_.column_title(*std::ranges::find_if(labels, is_flag)));
  }
  for (const Index j : labels) columns_[j].role = Role::label_flag;
  log_.note("each of those columns says whether a row has that label");
}

// Brings the matrix of numbers into line with the roles, which may have changed since it was read.
void TableSchema::RoleChooser::settle_numbers(RawTable& table, const std::vector<Index>& as_read) {
  const Tensor read = table.samples.features;
  // Beside a file of labels or a graph, such a column may be the key to it.
  const bool may_drop =
      schema_.has_header_ && !data_.has("labels") && !data_.has("features") && !table.samples.sparse;
  for (Index place = 0; place < std::ssize(as_read) && may_drop; ++place) {
    const Index j = as_read[place];
    if (is_named_[j] || j == column_at("time") || !counts_rows(read, place) ||
        std::ranges::count_if(columns_, &Column::is_feature) == 1)
      continue;
    columns_[j].role = Role::ignored;
    log_.warn(file_.column_title(j) + " counts the rows, like an id, and is left out; data.numbers keeps it");
  }
  std::vector<Index> numeric = indices(file_.width());
  std::erase_if(numeric, [&](Index j) { return columns_[j].role != Role::number; });
  if (numeric == as_read) return;
  const Index width = std::ssize(numeric);
  table.samples.features = Tensor::empty({read.rows(), width}, DType::float64);
  auto* out = table.samples.features.data<double>();
  for (Index place = 0; place < width; ++place) {
    const auto old = std::ranges::lower_bound(as_read, numeric[place]);
    const std::vector<double> values =
        old != as_read.end() && *old == numeric[place]
            ? take(read, old - as_read.begin(), 1).to_vector()
            : table.numbers_in(numeric[place], *schema_.rules_,
                               "; correct the cell, or name the column in data.categories or data.ignore");
    for (Index row = 0; row < read.rows(); ++row) out[row * width + place] = values[row];
  }
}

// A first column such as `name` or `id` may say whose each row is.
void TableSchema::RoleChooser::doubt_repeated_names(const RawTable& table) {
  const Index j = schema_.find(Role::row_name);
  if (!schema_.rules_ || j == absent || is_named_[j] || data_.has("labels") || data_.has("features") ||
      data_.has("text"))
    return;
  const auto& [cells, title] = table.words.at(j);
  if (2 * std::ssize(cells.words) > cells.rows()) return;
  columns_[j].role = Role::category;
  log_.warn(title +
            " repeats its values, and so is taken for categories after all; data.group keeps the rows of "
            "each in one part of the split");
}

void TableSchema::RoleChooser::after_reading(RawTable& table) {
  std::vector<Index> numeric = indices(file_.width());
  std::erase_if(numeric, [&](Index j) { return columns_[j].role != Role::number; });
  take_groups_and_times(table);
  choose_kind_of_labels(table);
  doubt_repeated_names(table);
  for (const auto& [j, words] : table.words) {
    if (columns_[j].role != Role::category || (is_named_[j] && schema_.rules_)) continue;
    columns_[j].role = schema_.rules_ ? kind_of_words(table, j) : released_kind_of_words(table, j);
  }
  if (schema_.rules_) settle_numbers(table, numeric);
}

}  // namespace horo
