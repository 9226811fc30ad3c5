#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/table_dataset.hpp>

namespace horo {
namespace {

// NumPy and pandas write the class 3 as 3.0 or 3.000e+00.
void respell_whole_numbers(std::vector<std::string>& labels) {
  for (std::string& label : labels) {
    if (label.find('.') == std::string::npos) continue;
    if (const double value = parse_number(label).value_or(0.5); value == std::floor(value))
      label = fmt::format("{}", value);
  }
}

std::vector<std::string> distinct_labels(const std::vector<std::string>& labels, const Log& log) {
  const std::set<std::string> distinct(labels.begin(), labels.end());
  std::vector<std::string> classes(distinct.begin(), distinct.end());
  std::ranges::stable_sort(classes, {}, [](const std::string& label) {
    const double value = parse_number(label).value_or(NAN);
    return std::isnan(value) ? INFINITY : value;
  });
  std::unordered_map<std::string_view, Index> rows_of;
  for (const std::string& label : labels) ++rows_of[label];
  std::vector<std::string> lone;
  std::ranges::copy_if(classes, std::back_inserter(lone),
                       [&](const std::string& label) { return rows_of[label] == 1; });
  if (!lone.empty()) log.warn("these labels have one row each, and may be mistyped: " + listed(lone, 6));

  warn_of_letter_case("classes", classes, log);
  for (const std::string& label : classes) {
    if (marks_missing_value(label)) {
      log.warn(fmt::format(
          "the label {} is taken for a class; if it means that the label is missing, remove those rows",
          excerpt(label)));
    }
  }
  return classes;
}

// A file without a header may be as wide as the training file by chance, with an index in place of labels.
void require_labels_in_place(const Samples& samples, const std::vector<std::string>& classes) {
  const std::set<std::string_view> known(classes.begin(), classes.end());
  const auto is_strange = [&](const std::string& label) {
    return !known.contains(label) && !marks_missing_value(label);
  };
  if (2 * std::ranges::count_if(samples.labels, is_strange) <= std::ssize(samples.labels)) return;
  throw InputError(
      "{}: received {} in the place of the training file's labels, expected one of: {}; give the file a "
      "header, or keep its feature columns alone",
      samples.path.string(), excerpt(*std::ranges::find_if(samples.labels, is_strange)), listed(classes, 6));
}

void scale_new_rows(Samples& samples, const TableEncoding& encoding, DType dtype) {
  // Networks overflow float32 on such a value, and no meaningful input comes near it.
  constexpr double largest_scaled = 1e12;
  samples.features = encoding.scaler.apply(samples.features, dtype);
  if (largest_magnitude(samples.features) <= largest_scaled) return;
  Index place = 0;
  while (std::abs(samples.features.at(place)) <= largest_scaled) ++place;
  const Index width = samples.features.width();
  throw InputError(
      "{}: row {}, {}: received a value that scales to {:g}, expected one within {:g} like those of the "
      "training file",
      samples.path.string(), place / width + 1, excerpt(encoding.schema.feature_names()[place % width]),
      samples.features.at(place), largest_scaled);
}

// `keys` name a file of rows and, if they are not in it, one of labels.
Samples read_unscaled(const TableEncoding& encoding, const Options& data,
                      std::array<std::string_view, 2> keys, Labels labels, const DataContext& context) {
  const auto [rows_key, labels_key] = keys;
  const bool labels_apart = data.has(labels_key) && labels != Labels::ignored;
  Samples samples = encoding.schema.read(data.path(rows_key), TextFormat::from(data),
                                         labels_apart ? Labels::ignored : labels, context.log);
  if (labels_apart) samples.labels = read_label_file(data.path(labels_key), samples, context.log);
  respell_whole_numbers(samples.labels);
  if (labels == Labels::ignored) {
    require_labels_in_place(samples, encoding.classes);
    samples.labels.clear();
  }
  return samples;
}

void check_table_settings(const Options& data) {
  for (const char* key : {"path", "labels", "test_path", "test_labels"}) require_data_file(data, key);
  if (data.has("label") && data.has("labels")) {
    throw InputError("{}: received both data.label and data.labels, expected one of them",
                     data.where("labels"));
  }
  if (data.has("test_labels") != (data.has("labels") && data.has("test_path"))) {
    throw InputError("{}: expected exactly when data.labels and data.test_path are both given",
                     data.where("test_labels"));
  }
  if (const double held_out = data.number("validation") + data.number("test");
      held_out >= 1 && !data.has("test_path")) {
    throw InputError("{}: data.validation and data.test add up to {}, expected less than 1",
                     data.where("test"), held_out);
  }
}

Scaler::Method scaling_method(const Options& data, bool holds_images) {
  const std::string& name = data.text("scale");
  if (name == "none") return Scaler::Method::none;
  return name == "shared" || (name == "auto" && holds_images) ? Scaler::Method::shared
                                                              : Scaler::Method::standard;
}

// Returns whether the file holds images. The file's bytes are let go before anything else is read.
bool read_training_file(TableDataset& dataset, const Options& data, const DataContext& context) {
  std::vector<std::string> expected_names = data.texts("ignore");
  for (const char* key : {"label", "names"}) {
    if (data.has(key)) expected_names.push_back(data.text(key));
  }
  const std::unique_ptr<TableFile> file =
      TableFile::open(data.path("path"), TextFormat::from(data), expected_names);
  const Labels labels = context.needs_labels && !data.has("labels") ? Labels::required : Labels::optional;
  std::tie(dataset.encoding.schema, dataset.samples) = TableSchema::infer(*file, data, labels, context.log);
  Samples& samples = dataset.samples;
  context.log.note(fmt::format("{}: {} of {}, {}", file->path().filename().string(),
                               counted(samples.features.rows(), "row"),
                               counted(samples.features.width(), "feature"), file->description()));
  if (data.has("labels")) samples.labels = read_label_file(data.path("labels"), samples, context.log);
  respell_whole_numbers(samples.labels);
  return file->holds_images();
}

void fit_scaling(TableDataset& dataset, Scaler::Method method, double radius, const DataContext& context) {
  Scaler& scaler = dataset.encoding.scaler;
  scaler = Scaler(dataset.samples.features, dataset.split.train, method, radius);
  dataset.samples.features = scaler.apply(dataset.samples.features, context.dtype);
  const std::vector<std::string> names = dataset.encoding.schema.feature_names();
  std::vector<std::string> constant;
  for (const Index column : scaler.constant_columns()) constant.push_back(names[column]);
  if (!constant.empty())
    context.log.note("constant in the training rows, so of no use: " + listed(constant, 6));
}

std::unique_ptr<Dataset> load_table(const Options& data, const DataContext& context) {
  check_table_settings(data);
  auto dataset = std::make_unique<TableDataset>();
  const bool holds_images = read_training_file(*dataset, data, context);
  const Samples& samples = dataset->samples;
  Digest digest = Digest().add(samples.features.bytes()).add(samples.labels);

  TableEncoding& encoding = dataset->encoding;
  encoding.classes = distinct_labels(samples.labels, context.log);
  // Labels that a model does not train on must not shape its split either.
  const auto groups =
      context.needs_labels ? encoding.class_numbers(samples) : std::vector<Index>(samples.features.rows());
  Random random(context.seed, "split");
  const Split& split = dataset->split =
      split_rows(groups, data.number("validation"), data.has("test_path") ? 0 : data.number("test"), random);
  fit_scaling(*dataset, scaling_method(data, holds_images), data.number("radius"), context);

  Index test_rows = std::ssize(split.test);
  if (data.has("test_path")) {
    const Labels labels = samples.labels.empty() ? Labels::ignored : Labels::required;
    Samples& test = dataset->test_samples.emplace(
        read_unscaled(encoding, data, {"test_path", "test_labels"}, labels, context));
    test_rows = test.features.rows();
    digest.add(test.features.bytes()).add(test.labels);
    scale_new_rows(test, encoding, context.dtype);
  }
  dataset->digest = digest.hex();
  dataset->split_digest = Digest().add(split.train).add(split.validation).add(split.test).hex();
  context.log.note(fmt::format(
      "{} for training, {} for validation, {} for testing{}", counted(std::ssize(split.train), "row"),
      fmt::group_digits(split.validation.size()), fmt::group_digits(test_rows),
      samples.labels.empty()
          ? ""
          : fmt::format("; {}: {}", counted(std::ssize(encoding.classes), "class", "classes"),
                        listed(encoding.classes, 10))));
  return dataset;
}

}  // namespace

Samples TableEncoding::read(const Options& data, Labels labels, const DataContext& context) const {
  Samples samples = read_unscaled(*this, data, {"path", "labels"}, labels, context);
  scale_new_rows(samples, *this, context.dtype);
  return samples;
}

std::vector<Index> TableEncoding::class_numbers(const Samples& samples) const {
  std::unordered_map<std::string_view, Index> number_of;
  for (Index k = 0; k < std::ssize(classes); ++k) number_of[classes[k]] = k;
  std::vector<Index> numbers;
  for (const std::string& label : samples.labels) {
    const auto found = number_of.find(label);
    if (found == number_of.end()) {
      throw InputError("{}: row {}: received the label {}, expected one from the training file: {}.{}",
                       samples.path.string(), numbers.size() + 1, excerpt(label), listed(classes),
                       suggestion(label, classes));
    }
    numbers.push_back(found->second);
  }
  return numbers;
}

Archive TableEncoding::save() const {
  Archive archive;
  archive.put_all("columns.", schema.save());
  archive.put_all("scaling.", scaler.save());
  archive.put_texts("classes", classes);
  return archive;
}

TableEncoding TableEncoding::load(const Archive& archive) {
  return {TableSchema::load(archive.under("columns.")), Scaler::load(archive.under("scaling.")),
          archive.texts("classes")};
}

void register_table_source(Registry& registry) {
  const std::vector<Option> options{
      {"path", type::path(), Option::required,
       "A CSV, TSV, .npy or IDX file, plain or gzipped, with one sample a row."},
      {"label", type::text(), Option::unset,
       "The label column: its name, or its number from 1 (-1 is the last)."},
      {"labels", type::path(), Option::unset, "A file of labels, in place of a label column."},
      {"names", type::text(), Option::unset,
       "The column that names the rows. Found from the file if not set."},
      {"ignore", type::list(type::text()), "[]", "Columns to leave out."},
      {"categories", type::list(type::text()), "[]",
       "Columns whose values are categories although they look like numbers."},
      {"validation", type::share(), "0.1", "The share of the rows held out for choosing when to stop."},
      {"test", type::share(), "0.2",
       "The share of the rows held out for the final score, unless test_path is given."},
      {"test_path", type::path(), Option::unset, "A file of test rows."},
      {"test_labels", type::path(), Option::unset, "Their labels, if labels is a file."},
      {"scale", type::choice({"auto", "standard", "shared", "none"}), "auto",
       "After centring: standard gives each column the same spread, and shared gives all one factor. auto is "
       "shared for "
       "arrays of images, and standard otherwise."},
      {"radius", type::positive(), "2",
       "The root mean squared length of a scaled row, and so its distance from the origin after exp_map."},
      package_option(),
  };
  registry.add<DataKind>("table", "Rows of features, with labels or without.",
                         options + TextFormat::options(), load_table);
}

}  // namespace horo
