#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include <fmt/ranges.h>

#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/raw_table.hpp>
#include <horo/framework/data/tables/table_checks.hpp>
#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/framework/data/tables/table_source.hpp>

namespace horo {
namespace {

// A file without a header may match the training file's width by chance, with an index in place of labels.
void require_known_labels(const Samples& samples, const std::vector<std::string>& classes) {
  const std::set<std::string_view> known(classes.begin(), classes.end());
  const auto is_unknown = [&](const std::string& label) {
    return !known.contains(label) && !marks_missing_value(label);
  };
  if (2 * std::ranges::count_if(samples.labels, is_unknown) <= std::ssize(samples.labels)) return;
  throw InputError(
      "{}: received {} where the training file has its labels, expected one of: {}; give the file a header, "
      "or keep its feature columns alone",
      samples.path.string(), excerpt(*std::ranges::find_if(samples.labels, is_unknown)), listed(classes, 6));
}

// Pixels in another order would fit the model's input all the same.
void require_image_layout(const Samples& samples, const ImageShape& image) {
  std::vector<Index> given = samples.row_shape;
  std::vector<Index> trained{image.height, image.width, image.channels};
  std::erase(given, 1);
  std::erase(trained, 1);
  if (!image || samples.row_shape.empty() || given == trained) return;
  throw InputError(
      "{}: received images of shape [{}], expected [{}, {}, {}] as in training, with the channels last",
      samples.path.string(), fmt::join(samples.row_shape, ", "), image.height, image.width, image.channels);
}

// The bytes of dense features are added at once, as the digests of stored runs have them.
std::string digest_with(Digest digest, const Samples& samples) {
  if (samples.sparse) {
    samples.sparse->for_each_row(indices(samples.rows()), [&](const auto& values, Index /*row*/) {
      digest.add(std::as_bytes(values));
    });
  } else {
    digest.add(samples.features.bytes());
  }
  for (const std::vector<std::string>& column : samples.texts) digest.add(column);
  if (samples.targets.defined()) digest.add(samples.targets.bytes());
  for (const std::vector<std::int32_t>& column : samples.codes) digest.add(std::as_bytes(std::span(column)));
  return digest.add(samples.labels).hex();
}

void keep_rows(Samples& samples, std::span<const Index> rows) {
  if (std::ssize(rows) < samples.rows()) samples = samples.subset(rows);
}

// `keys` name a file of rows and, if they are not in it, one of labels.
Samples read_unscaled(const TableEncoding& encoding, const Options& data,
                      std::array<std::string_view, 2> keys, Labels labels, const DataContext& context) {
  const auto [rows_key, labels_key] = keys;
  const bool has_label_file = data.has(labels_key) && labels != Labels::ignored;
  const FileFormat format = FileFormat::from(data);
  Samples samples = read_rows(rows_key == "path" ? encoding.schema.with_settings(data) : encoding.schema,
                              data, rows_key, rows_key == "path" ? format : format.for_other_file(),
                              has_label_file ? Labels::ignored : labels, context.log);
  require_image_layout(samples, encoding.image);
  if (has_label_file) samples.labels = read_labels(data, labels_key, samples, context.log);
  normalise_labels(samples, encoding, context);
  if (labels == Labels::ignored) {
    if (!encoding.has_label_sets()) require_known_labels(samples, encoding.classes);
    samples.labels.clear();
  } else if (labels == Labels::required && context.needs_labels) {
    keep_rows(samples, rows_with_labels(samples, encoding, context.log));
  } else {
    name_missing_labels(samples, encoding.schema);
  }
  mark_label_sets(samples, encoding);
  return samples;
}

void check_table_settings(const Options& data) {
  for (const char* key : {"path", "labels", "test_path", "test_labels", "hierarchy"})
    require_data_file(data, key);
  if (data.has("test_labels") != (data.has("labels") && data.has("test_path"))) {
    throw InputError("{}: expected exactly when data.labels and data.test_path are both given",
                     data.where("test_labels"));
  }
}

ImageShape image_shape_of(const Samples& samples, const Options& data) {
  const Index features = samples.matrix().width();
  std::vector<Index> sizes = samples.row_shape;
  if (const std::vector<std::string> given = data.texts("image"); !given.empty()) {
    sizes.resize(given.size());
    std::ranges::transform(given, sizes.begin(),
                           [](const std::string& size) { return parse_integer(size).value(); });
    if (sizes.size() == 2) sizes.push_back(1);
    if (sizes.size() != 3 || sizes[0] * sizes[1] * sizes[2] != features) {
      throw InputError(
          "{}: received [{}], expected a height, a width and perhaps channels that multiply to the {}",
          data.where("image"), listed(given), counted(features, "feature"));
    }
  }
  const bool has_channels_first =
      sizes.size() == 3 && data.texts("image").empty() && sizes[0] <= 4 && sizes[2] > 4;
  if (has_channels_first && sizes[0] == 1) return {sizes[1], sizes[2], 1};
  if (has_channels_first) {
    throw InputError(
        "{}: received images of shape [{}, {}, {}], expected the channels last; in NumPy, save "
        "array.transpose(0, 2, 3, 1), or set data.image if they are last already",
        samples.path.string(), sizes[0], sizes[1], sizes[2]);
  }
  if (sizes.empty() || features % (sizes[0] * sizes[1]) != 0) return {};
  return {sizes[0], sizes[1], features / (sizes[0] * sizes[1])};
}

void read_label_settings(TableEncoding& encoding, const Options& data, const DataContext& context) {
  std::vector<std::string> given;
  if (encoding.schema.label_names().size() > 1) given.emplace_back("several columns in data.label");
  for (const std::string key : {"label_separator", "level_separator", "hierarchy"}) {
    if (!data.has(key)) continue;
    given.push_back("data." + key);
    if (context.needs_numeric_labels || !context.needs_labels || data.text(key).empty())
      throw InputError(
          "{}: received {}, expected {}", data.where(key), excerpt(data.text(key)),
          data.text(key).empty() ? "some characters" : "none for a model that predicts no classes");
  }
  if (given.size() > 1)
    throw InputError("{}: received {}, expected one of them", data.where(), listed(given, 4, " and "));
  if (data.has("label_separator")) encoding.label_separator = data.text("label_separator");
  if (data.has("level_separator")) encoding.level_separator = data.text("level_separator");
  if (encoding.schema.label_names().size() > 1 && !encoding.schema.has_label_flags() &&
      !context.needs_numeric_labels)
    encoding.level_separator = TableSchema::level_separator;
}

// A function of its own, so that the file's bytes are freed before anything else is read.
RawTable read_training_file(TableDataset& dataset, const Options& data, const DataContext& context) {
  // Beside a file of labels, data.label names a column of that file.
  const Options of_table = data.has("labels") ? data.with("label", Config()) : data;
  const std::unique_ptr<TableFile> file = open_table(of_table, "path", FileFormat::from(data));
  const Labels labels = context.needs_labels && !data.has("labels") ? Labels::required : Labels::optional;
  auto [schema, table] =
      TableSchema::read_training(*file, with_ids_of_labels(of_table, *file), labels, context);
  dataset.encoding.schema = std::move(schema);
  dataset.annotations = std::move(table.annotations);
  dataset.format = file->format();
  read_label_settings(dataset.encoding, data, context);
  Samples& samples = table.samples;
  if (data.has("labels")) samples.labels = read_labels(data, "labels", samples, context.log);
  normalise_labels(samples, dataset.encoding, context);
  if (!context.needs_labels) name_missing_labels(samples, dataset.encoding.schema);
  return std::move(table);
}

// Of these rows, which the split numbers from 0.
void find_classes_and_split(TableDataset& dataset, const RawTable& table, std::span<const Index> rows,
                            const Options& data, const DataContext& context) {
  fit_classes(dataset.encoding, table.samples, rows, context);
  // Labels that a model does not train on must not shape its split either.
  const SplitKeys keys{context.needs_labels ? strata_of(table.samples, rows, dataset.encoding)
                                            : std::vector<Index>(rows.size()),
                       table.groups.empty() ? table.groups : picked(table.groups, rows),
                       table.times.empty() ? table.times : picked(table.times, rows)};
  const Split& split = dataset.split = split_as_set(keys, data, context.seed, context.log);
  dataset.split_digest = Digest().add(split.train).add(split.validation).add(split.test).hex();
}

void encode_training_file(TableDataset& dataset, const Options& data, const DataContext& context) {
  TableEncoding& encoding = dataset.encoding;
  RawTable table = read_training_file(dataset, data, context);
  const std::vector<Index> rows = context.needs_labels
                                      ? rows_with_labels(table.samples, encoding, context.log)
                                      : indices(table.samples.rows());
  find_classes_and_split(dataset, table, rows, data, context);
  encoding.schema.fit(table, picked(rows, dataset.split.train), context.log);
  const bool is_sparse = table.samples.sparse.has_value();
  // Held-out rows are expected to have some words and gaps that the training rows lack.
  Samples& samples = dataset.samples = encoding.schema.encode(std::move(table), {});
  if (samples.texts.empty()) {
    encoding.image = image_shape_of(samples, data);
    warn_of_columns(samples, encoding.schema, is_sparse, context.log);
  }
  keep_rows(samples, rows);
  mark_label_sets(samples, encoding);
  dataset.digest = digest_with(Digest(), samples);
  fit_scaling(dataset, data, context);
}

void report_split(const TableDataset& dataset, const DataContext& context) {
  const Log& log = context.log;
  const std::vector<std::string>& classes = dataset.encoding.classes;
  const Index tested = dataset.test_samples ? dataset.test_samples->rows() : std::ssize(dataset.split.test);
  log.note(fmt::format(
      "{} for training, {} for validation, {} for testing{}", counted(std::ssize(dataset.split.train), "row"),
      fmt::group_digits(dataset.split.validation.size()), fmt::group_digits(tested),
      classes.empty()
          ? ""
          : fmt::format("; {}: {}", counted(std::ssize(classes), "class", "classes"), listed(classes, 10))));
  warn_if_few_to_score(tested, "row", log);
  warn_of_repeats(dataset, log);
  if (context.needs_labels && dataset.samples.texts.empty()) warn_of_leaks(dataset, log);
}

}  // namespace

std::unique_ptr<TableDataset> load_table(const Options& data, const DataContext& context) {
  check_table_settings(data);
  auto dataset = std::make_unique<TableDataset>();
  encode_training_file(*dataset, data, context);
  if (data.has("test_path")) {
    const Labels labels = dataset->samples.labels.empty() && !dataset->samples.targets.defined()
                              ? Labels::ignored
                              : Labels::required;
    Samples& test = dataset->test_samples.emplace(
        read_unscaled(dataset->encoding, data, {"test_path", "test_labels"}, labels, context));
    dataset->digest = digest_with(Digest().add(std::vector{dataset->digest}), test);
    scale_new_rows(test, dataset->encoding, context);
  }
  report_split(*dataset, context);
  return dataset;
}

Samples TableEncoding::read(const Options& data, Labels labels, const DataContext& context) const {
  Samples samples = read_unscaled(*this, data, {"path", "labels"}, labels, context);
  scale_new_rows(samples, *this, context);
  return samples;
}

std::vector<Index> TableEncoding::class_numbers(const Samples& samples) const {
  std::unordered_map<std::string_view, Index> number_of;
  for (Index k = 0; k < std::ssize(classes); ++k) number_of[classes[k]] = k;
  std::vector<Index> numbers;
  for (const std::string& label : samples.labels) {
    const auto found = number_of.find(label);
    if (found == number_of.end()) refuse_label(samples, std::ssize(numbers), label);
    numbers.push_back(found->second);
  }
  return numbers;
}

void TableEncoding::refuse_label(const Samples& samples, Index row, const std::string& label) const {
  throw InputError("{}: row {}: received the label {}, expected one from the training file: {}.{}",
                   samples.path.string(), row + 1, excerpt(label), listed(classes),
                   suggestion(label, classes));
}

Archive TableEncoding::save() const {
  Archive archive;
  archive.put_all("columns.", schema.save());
  archive.put_all("scaling.", scaler.save());
  archive.put_texts("classes", classes);
  if (range.defined()) archive.put("range", range);
  if (!label_separator.empty()) archive.put_text("label_separator", label_separator);
  if (!level_separator.empty()) archive.put_text("level_separator", level_separator);
  if (image) {
    for (const auto& [name, size] :
         {std::pair{"height", image.height}, {"width", image.width}, {"channels", image.channels}})
      archive.put_number(fmt::format("image.{}", name), static_cast<double>(size));
  }
  return archive;
}

TableEncoding TableEncoding::load(const Archive& archive) {
  const Archive sizes = archive.under("image.");
  const auto text_or_none = [&](const char* name) { return archive.has(name) ? archive.text(name) : ""; };
  return {TableSchema::load(archive.under("columns.")),
          Scaler::load(archive.under("scaling.")),
          archive.texts("classes"),
          sizes.empty()
              ? ImageShape()
              : ImageShape{sizes.integer("height"), sizes.integer("width"), sizes.integer("channels")},
          archive.has("range") ? archive.tensor("range") : Tensor(),
          text_or_none("label_separator"),
          text_or_none("level_separator")};
}

std::pair<Tensor, std::vector<Index>> TableDataset::labelled_rows(std::span<const Index> rows) const {
  const Tensor features = samples.matrix().gather(rows);
  Samples chosen{samples.path, features, {}, {}};
  for (const Index row : rows) chosen.labels.push_back(samples.labels.at(row));
  return {features, encoding.class_numbers(chosen)};
}

TableDataset read_table(const Path& path, const std::string& label, std::uint64_t seed, DType dtype) {
  Registry registry;
  register_table_source(registry);
  Config settings = Config::typed(Config::scalar("table"));
  settings.set("path", Config::scalar(path.string()));
  if (!label.empty()) settings.set("label", Config::scalar(label));
  return std::move(*load_table(Options::check(settings, type::component(DataKind::name), registry, "data"),
                               {seed, dtype, !label.empty(), {}}));
}

std::vector<Option> table_options() { return split_options("0.1", "0.2") + scaling_options(); }

std::unique_ptr<TableDataset> make_table_dataset(Samples samples,
                                                 const std::vector<std::string>& feature_names,
                                                 const Options& data, const DataContext& context) {
  if (samples.path.empty()) samples.path = data.text("type");
  const Tensor& features = samples.features;
  if (features.rank() != 2 || features.size() == 0 || features.width() != std::ssize(feature_names)) {
    throw InputError("{}: received features of shape {}, expected some rows of {}, one for each name",
                     samples.path.string(), to_string(features.shape()), feature_names.size());
  }
  if (!std::isfinite(largest_magnitude(features)))
    throw InputError("{}: received a feature that is NaN or infinite, expected numbers",
                     samples.path.string());
  for (const auto& [what, texts, is_needed] :
       {std::tuple{"label", &samples.labels, context.needs_labels && !samples.targets.defined()},
        {"name", &samples.names, false}}) {
    if (std::ssize(*texts) == features.rows() || (texts->empty() && !is_needed)) continue;
    throw InputError("{}: received {}, expected one for each of {}", samples.path.string(),
                     counted(std::ssize(*texts), what), counted(features.rows(), "row"));
  }
  samples.features = features.clone();
  const TableSchema schema =
      TableSchema::of_numbers(feature_names, !samples.labels.empty() || samples.targets.defined());
  return split_table(std::move(samples), schema, data, context);
}

std::unique_ptr<TableDataset> split_table(Samples samples, const TableSchema& schema, const Options& data,
                                          const DataContext& context) {
  auto dataset = std::make_unique<TableDataset>();
  dataset->encoding.schema = schema;
  if (context.needs_numeric_labels) normalise_labels(samples, dataset->encoding, context);
  RawTable table{std::move(samples)};
  find_classes_and_split(*dataset, table, indices(table.samples.rows()), data, context);
  dataset->samples = std::move(table.samples);
  dataset->digest = digest_with(Digest(), dataset->samples);
  fit_scaling(*dataset, data, context);
  report_split(*dataset, context);
  return dataset;
}

}  // namespace horo
