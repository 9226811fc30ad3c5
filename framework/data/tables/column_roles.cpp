// Which columns of the training file are the labels, the names, the texts and the features.
#include <algorithm>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/role_chooser.hpp>

namespace horo {
namespace {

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
  auto [schema, table] = read_training(file, data, labels, {.log = log});
  schema.fit(table, indices(table.samples.rows()), log);
  Samples samples = schema.encode(std::move(table), {});
  return {std::move(schema), std::move(samples)};
}

std::pair<TableSchema, RawTable> TableSchema::read_training(TableFile& file, const Options& data,
                                                            Labels labels, const DataContext& context) {
  const Log& log = context.log;
  // The note on the file comes first, but needs the count of its rows.
  std::vector<std::string> notes;
  TableSchema schema;
  // A source without this option, such as `points`, has no use for gaps.
  if (data.config().find("missing") != nullptr && !FileFormat::from(data).is_released())
    schema.rules_ = std::make_shared<CellRules>(CellRules().with_settings(data));
  RoleChooser roles(schema, file, data, {[&](const std::string& note) { notes.push_back(note); }, log.warn});
  roles.before_reading(labels, context.needs_numeric_labels);
  RawTable table =
      schema.read_cells(file, indices(file.width()), roles.also_as_words(context.keeps_annotations));
  roles.after_reading(table);
  for (const auto& [j, words] : table.words) {
    const Role role = schema.columns_[j].role;
    if (context.keeps_annotations && role != Role::number && role != Role::row_name)
      table.annotations.emplace_back(schema.name_of_column(j), words.cells);
  }
  const Index inputs = std::ranges::count_if(schema.columns_, &Column::is_input);
  if (inputs == 0) {
    throw InputError("{} ({}) has no feature columns, expected at least one", file.path().string(),
                     file.description());
  }
  schema.take_names_and_labels(table, labels);
  log.note(fmt::format("{}: {} of {}, {}", file.path().filename().string(),
                       counted(table.samples.rows(), "row"),
                       counted(inputs, schema.text_columns() > 0 ? "text" : "feature"), file.description()));
  std::ranges::for_each(notes, log.note);
  std::ranges::for_each(file.warnings(), log.warn);
  // A frame's row names are written under `name`, so later files may have that column.
  schema.ends_in_added_names_ = !file.row_names().empty() && !schema.names_rows() && !file.find("name");
  if (schema.ends_in_added_names_) schema.columns_.push_back({"name", Role::row_name});
  return {std::move(schema), std::move(table)};
}

TableSchema::RoleChooser::RoleChooser(TableSchema& schema, const TableFile& file, const Options& data,
                                      Log log)
    : schema_(schema),
      columns_(schema.columns_),
      file_(file),
      data_(data),
      log_(std::move(log)),
      is_named_(file.width()) {
  schema_.has_header_ = !file.names().empty();
  for (Index j = 0; j < file.width(); ++j)
    columns_.push_back({schema_.has_header_ ? file.names()[j] : "", kind_by_first_rows(j)});
}

void TableSchema::RoleChooser::apply_settings() {
  std::vector<const char*> named_by(file_.width());
  for (const auto& [key, role] : {std::pair{"label", Role::label},
                                  {"names", Role::row_name},
                                  {"ignore", Role::ignored},
                                  {"categories", Role::category},
                                  {"numbers", Role::number},
                                  {"dates", Role::date},
                                  {"text", Role::text}}) {
    for (const std::string& name : data_.has(key) ? data_.texts(key) : std::vector<std::string>()) {
      const Index column = file_.resolve(name, data_.where(key));
      if (is_named_[column] && !(role == Role::category && columns_[column].role == role)) {
        throw InputError("{}: {} is named twice, in data.{} and here, expected one use", data_.where(key),
                         file_.column_title(column), named_by[column]);
      }
      columns_[column].role = role;
      is_named_[column] = true;
      named_by[column] = key;
      if (role == Role::label) log_.note(fmt::format("{} holds the labels", file_.column_title(column)));
    }
  }
  if (const std::optional<Index> group = column_at("group"); group && !is_named_[*group]) {
    columns_[*group].role = Role::ignored;
    is_named_[*group] = true;
  }
}

void TableSchema::RoleChooser::before_reading(Labels labels, bool has_numeric_labels) {
  apply_settings();
  for (Index j = 1; j < file_.width(); ++j) {
    if (!columns_[j].is_feature() || !columns_[j].name.starts_with("Unnamed: 0")) continue;
    columns_[j].role = Role::ignored;
    log_.note(fmt::format("{} is an old row index from pandas, and is left out", file_.column_title(j)));
  }
  if (schema_.has_header_) guess_row_names();
  if (data_.has("text") && schema_.text_columns() == 0) guess_text_by_heading();
  if (schema_.find(Role::label) == absent && !data_.has("labels")) guess_label(labels, has_numeric_labels);
  leave_out_annotations();
  if (data_.has("text")) keep_text_alone();
  for (Index j = 0; j < file_.width(); ++j) {
    if (has_numeric_labels && columns_[j].role == Role::label) columns_[j].role = Role::numeric_label;
    if (data_.has("labels") && columns_[j].is_feature() && is_label_heading(columns_[j].name))
      log_.warn(fmt::format("{} is taken for a feature, and may leak data.labels; data.ignore leaves it out",
                            file_.column_title(j)));
  }
}

void TableSchema::RoleChooser::leave_out_annotations() {
  std::vector<std::string> unused;
  for (Index j = 0; j < file_.width(); ++j) {
    if (file_.is_annotation(j) && columns_[j].is_feature() && !is_named_[j]) columns_[j].role = Role::ignored;
    if (columns_[j].role == Role::ignored && (is_named_[j] || file_.is_annotation(j)))
      unused.push_back(schema_.has_header_ ? excerpt(columns_[j].name) : file_.column_title(j));
  }
  if (!unused.empty()) log_.note("not among the features: " + listed(unused, 12));
}

void TableSchema::RoleChooser::guess_text_by_heading() {
  const auto holds_text = [](const Column& column) {
    return column.role == Role::category &&
           is_one_of(column.name,
                     {"text", "sentence", "message", "review", "question", "comment", "content", "body"});
  };
  if (std::ranges::count_if(columns_, holds_text) != 1) return;
  std::ranges::find_if(columns_, holds_text)->role = Role::text;
  log_.note(fmt::format("{} is taken for the text; data.text chooses another",
                        file_.column_title(schema_.find(Role::text))));
}

void TableSchema::RoleChooser::keep_text_alone() {
  if (schema_.text_columns() == 0) {
    if (std::ranges::count(columns_, Role::category, &Column::role) != 1) {
      throw InputError(
          "{}: cannot tell which column holds the text; set data.text to its name or number, or to two for "
          "pairs of texts.{}",
          file_.path().string(), columns_to_choose_from(file_));
    }
    columns_[schema_.find(Role::category)].role = Role::text;
    log_.note(fmt::format("{} is taken for the text", file_.column_title(schema_.find(Role::text))));
  }
  std::vector<std::string> unused;
  for (Index j = 0; j < file_.width(); ++j) {
    if (!columns_[j].is_feature()) continue;
    columns_[j].role = Role::ignored;
    unused.push_back(file_.column_title(j));
  }
  if (!unused.empty()) log_.note("not used, since only the text is: " + listed(unused, 12));
}

// A data frame is saved with its index first, even if it has a column of names too.
void TableSchema::RoleChooser::guess_row_names() {
  const auto may_name = [&](Index j) {
    return columns_[j].is_feature() && is_name_heading(columns_[j].name) && !(is_named_[j] && schema_.rules_);
  };
  const bool starts_with_index = may_name(0) && is_index_heading(columns_[0].name);
  const Index first =
      starts_with_index && file_.width() > 1 && may_name(1) && !file_.repeats_values(1) ? 1 : 0;
  if (schema_.find(Role::row_name) == absent && may_name(first)) {
    columns_[first].role = Role::row_name;
    log_.note(fmt::format("{} names the rows", file_.column_title(first)));
  }
  if (starts_with_index && columns_[0].is_feature()) {
    columns_[0].role = Role::ignored;
    log_.note(fmt::format("{} is a row index, and is left out", file_.column_title(0)));
  }
}

void TableSchema::RoleChooser::guess_label(Labels labels, bool is_numeric) {
  std::vector<Index> by_heading;
  std::vector<Index> by_words;
  for (Index j = 0; j < file_.width(); ++j) {
    if (columns_[j].is_feature() && is_label_heading(columns_[j].name)) by_heading.push_back(j);
    if (!is_numeric && columns_[j].role == Role::category &&
        !(schema_.rules_ && (is_named_[j] || file_.looks_numeric(j))) &&
        (labels == Labels::required || !file_.is_annotation(j)) && file_.repeats_values(j))
      by_words.push_back(j);
  }
  const std::vector<Index>& candidates = by_heading.empty() ? by_words : by_heading;
  if (candidates.size() != 1 && labels != Labels::required) return;
  if (candidates.size() != 1) {
    throw InputError(
        "{}: cannot tell which column holds the {}; set data.label to its name or number (-1 is the "
        "last), or data.labels to a file of labels.{}",
        file_.path().string(), is_numeric ? "numbers to predict" : "labels", columns_to_choose_from(file_));
  }
  columns_[candidates.front()].role = Role::label;
  log_.note(fmt::format("{} is taken for the labels; data.label chooses another",
                        file_.column_title(candidates.front())));
}

}  // namespace horo
