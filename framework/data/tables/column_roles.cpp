// How TableSchema decides what each column of the training file is for.
#include <algorithm>
#include <set>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/table_checks.hpp>
#include <horo/framework/data/tables/table_schema.hpp>

namespace horo {
namespace {

// More distinct words than this are names or free text, not categories.
constexpr std::size_t most_categories = 100;

// Those of a matrix are too many to list, and hardly hold labels if it has annotations.
std::string columns_to_choose_from(const TableFile& file) {
  std::vector<Index> columns = indices(std::ssize(file.names()));
  if (file.is_annotation(file.width() - 1))
    std::erase_if(columns, [&](Index j) { return !file.is_annotation(j); });
  return columns.empty() ? "" : " The columns are: " + listed(picked(file.names(), columns));
}

}  // namespace

std::pair<TableSchema, Samples> TableSchema::infer(TableFile& file, const Options& data, Labels labels,
                                                   const Log& log) {
  // The note on the file comes first, but needs the counts.
  std::vector<std::string> notes;
  const Log later{[&](const std::string& note) { notes.push_back(note); }, log.warn};
  TableSchema schema;
  schema.assign_roles(file, data, labels, later);
  const ColumnMap file_columns = indices(file.width());
  TableCells cells = schema.read_cells(file, file_columns, labels);
  schema.learn_categories(file, cells, data, later);
  if (std::ranges::none_of(schema.columns_, &Column::is_input)) {
    throw InputError("{} ({}) has no feature columns, expected at least one", file.path().string(),
                     file.description());
  }
  Samples samples = schema.assemble(file, file_columns, std::move(cells));
  const std::string inputs = samples.texts.empty() ? counted(samples.matrix().width(), "feature")
                                                   : counted(std::ssize(samples.texts), "text");
  log.note(fmt::format("{}: {} of {}, {}", file.path().filename().string(), counted(samples.rows(), "row"),
                       inputs, file.description()));
  if (samples.texts.empty()) log.note("features: " + listed(schema.feature_names(), 6));
  std::ranges::for_each(notes, log.note);
  std::ranges::for_each(file.warnings(), log.warn);
  // A frame's row names are written under `name`, so later files may have that column.
  schema.ends_in_added_names_ = !file.row_names().empty() && !schema.names_rows() && !file.find("name");
  if (schema.ends_in_added_names_) schema.columns_.push_back({"name", Role::row_name, {}});
  return {std::move(schema), std::move(samples)};
}

std::vector<bool> TableSchema::apply_settings(const TableFile& file, const Options& data) {
  std::vector<bool> is_named(file.width());
  const auto give = [&](Role role, std::string_view key, const std::string& given) {
    const Index column = file.resolve(given, data.where(key));
    if (!columns_[column].is_feature()) {
      throw InputError("{}: {} is named twice among data.label, data.names and data.{}, expected one use",
                       data.where(key), file.column_title(column), data.has("text") ? "text" : "ignore");
    }
    columns_[column].role = role;
    is_named[column] = true;
  };
  if (data.has("label")) give(Role::label, "label", data.text("label"));
  if (data.has("names")) give(Role::row_name, "names", data.text("names"));
  for (const auto& [key, role] :
       {std::pair{"ignore", Role::ignored}, {"categories", Role::category}, {"text", Role::text}}) {
    if (!data.has(key)) continue;
    for (const std::string& name : data.texts(key)) give(role, key, name);
  }
  return is_named;
}

void TableSchema::assign_roles(const TableFile& file, const Options& data, Labels labels, const Log& log) {
  has_header_ = !file.names().empty();
  for (Index j = 0; j < file.width(); ++j)
    columns_.push_back(
        {has_header_ ? file.names()[j] : "", file.looks_numeric(j) ? Role::number : Role::category, {}});
  const std::vector<bool> is_named = apply_settings(file, data);
  if (data.has("label")) log.note(fmt::format("{} holds the labels", file.column_title(find(Role::label))));
  for (Index j = 1; j < file.width(); ++j) {
    if (!columns_[j].is_feature() || !columns_[j].name.starts_with("Unnamed: 0")) continue;
    columns_[j].role = Role::ignored;
    log.note(fmt::format("{} is an old row index from pandas, and is left out", file.column_title(j)));
  }
  if (has_header_) guess_row_names(file, log);
  if (data.has("text") && text_columns() == 0) guess_text_by_heading(file, log);
  if (find(Role::label) == absent && !data.has("labels")) guess_label(file, labels, log);
  leave_out_annotations(file, is_named, log);
  if (data.has("text")) keep_text_alone(file, log);
  for (Index j = 0; j < file.width() && data.has("labels"); ++j) {
    if (columns_[j].is_feature() && is_label_heading(columns_[j].name))
      log.warn(fmt::format("{} is taken for a feature, and may leak data.labels; data.ignore leaves it out",
                           file.column_title(j)));
  }
}

void TableSchema::leave_out_annotations(const TableFile& file, const std::vector<bool>& is_named,
                                        const Log& log) {
  std::vector<std::string> unused;
  for (Index j = 0; j < file.width(); ++j) {
    if (file.is_annotation(j) && columns_[j].is_feature() && !is_named[j]) columns_[j].role = Role::ignored;
    if (columns_[j].role == Role::ignored && (is_named[j] || file.is_annotation(j)))
      unused.push_back(has_header_ ? excerpt(columns_[j].name) : file.column_title(j));
  }
  if (!unused.empty()) log.note("not used: " + listed(unused, 12));
}

void TableSchema::guess_text_by_heading(const TableFile& file, const Log& log) {
  const auto holds_text = [](const Column& column) {
    return column.role == Role::category &&
           is_one_of(column.name,
                     {"text", "sentence", "message", "review", "question", "comment", "content", "body"});
  };
  if (std::ranges::count_if(columns_, holds_text) != 1) return;
  std::ranges::find_if(columns_, holds_text)->role = Role::text;
  log.note(fmt::format("{} is taken for the text; data.text chooses another",
                       file.column_title(find(Role::text))));
}

void TableSchema::keep_text_alone(const TableFile& file, const Log& log) {
  if (text_columns() == 0) {
    if (std::ranges::count(columns_, Role::category, &Column::role) != 1) {
      throw InputError(
          "{}: cannot tell which column holds the text; set data.text to its name or number, or to two for "
          "pairs of texts.{}",
          file.path().string(), columns_to_choose_from(file));
    }
    columns_[find(Role::category)].role = Role::text;
    log.note(fmt::format("{} is taken for the text", file.column_title(find(Role::text))));
  }
  std::vector<std::string> unused;
  for (Index j = 0; j < file.width(); ++j) {
    if (!columns_[j].is_feature()) continue;
    columns_[j].role = Role::ignored;
    unused.push_back(file.column_title(j));
  }
  if (!unused.empty()) log.note("not used, since only the text is: " + listed(unused, 12));
}

// A data frame is saved with its index first, even if it has a column of names too.
void TableSchema::guess_row_names(const TableFile& file, const Log& log) {
  const auto may_name = [&](Index j) {
    return columns_[j].is_feature() && is_name_heading(columns_[j].name);
  };
  const bool starts_with_index = may_name(0) && is_index_heading(columns_[0].name);
  const Index first = starts_with_index && file.width() > 1 && may_name(1) && !file.repeats_values(1) ? 1 : 0;
  if (find(Role::row_name) == absent && may_name(first)) {
    columns_[first].role = Role::row_name;
    log.note(fmt::format("{} names the rows", file.column_title(first)));
  }
  if (starts_with_index && columns_[0].is_feature()) {
    columns_[0].role = Role::ignored;
    log.note(fmt::format("{} is a row index, and is left out", file.column_title(0)));
  }
}

void TableSchema::guess_label(const TableFile& file, Labels labels, const Log& log) {
  std::vector<Index> by_heading;
  std::vector<Index> by_words;
  for (Index j = 0; j < file.width(); ++j) {
    if (columns_[j].is_feature() && is_label_heading(columns_[j].name)) by_heading.push_back(j);
    if (columns_[j].role == Role::category && (labels == Labels::required || !file.is_annotation(j)) &&
        file.repeats_values(j))
      by_words.push_back(j);
  }
  const std::vector<Index>& candidates = by_heading.empty() ? by_words : by_heading;
  if (candidates.size() != 1 && labels != Labels::required) return;
  if (candidates.size() != 1) {
    throw InputError(
        "{}: cannot tell which column holds the labels; set data.label to its name or number (-1 is the "
        "last), or data.labels to a file of labels.{}",
        file.path().string(), columns_to_choose_from(file));
  }
  columns_[candidates.front()].role = Role::label;
  log.note(fmt::format("{} is taken for the labels; data.label chooses another",
                       file.column_title(candidates.front())));
}

void TableSchema::learn_categories(const TableFile& file, const TableCells& cells, const Options& data,
                                   const Log& log) {
  const ColumnMap file_columns = indices(file.width());
  auto texts = cells.texts.begin();
  for (Index j = 0; j < file.width(); ++j) {
    if (!is_text(j, file_columns)) continue;
    const std::vector<std::string>& words = *texts++;
    if (columns_[j].role != Role::category) continue;
    const std::set<std::string> distinct(words.begin(), words.end());
    if (distinct.size() == words.size() && find(Role::row_name) == absent) {
      columns_[j].role = Role::row_name;
      log.note(fmt::format("{} names the rows", file.column_title(j)));
    } else if (distinct.size() <= most_categories && distinct.size() < words.size()) {
      columns_[j].categories.assign(distinct.begin(), distinct.end());
      log.note(fmt::format("{} holds words, and gives one feature for each: {}", file.column_title(j),
                           listed(columns_[j].categories, 6)));
      if (data.texts("categories").empty())
        warn_of_categories(file.column_title(j), columns_[j].categories, log);
    } else {
      throw InputError(
          "{}: {}: received {} different words, such as {}, expected numbers or at most {} categories; "
          "leave the column out with data.ignore, or let it name the rows with data.names",
          file.path().string(), file.column_title(j), distinct.size(), excerpt(words.front()),
          most_categories);
    }
  }
}

}  // namespace horo
