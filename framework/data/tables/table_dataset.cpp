#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include <fmt/ranges.h>

#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/readers.hpp>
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
  return digest.add(samples.labels).hex();
}

// `keys` name a file of rows and, if they are not in it, one of labels.
Samples read_unscaled(const TableEncoding& encoding, const Options& data,
                      std::array<std::string_view, 2> keys, Labels labels, const DataContext& context) {
  const auto [rows_key, labels_key] = keys;
  const bool has_label_file = data.has(labels_key) && labels != Labels::ignored;
  const FileFormat format = FileFormat::from(data);
  Samples samples = read_rows(
      rows_key == "path" && data.has("text") ? encoding.schema.with_headings(data) : encoding.schema, data,
      rows_key, rows_key == "path" ? format : format.for_other_file(),
      has_label_file ? Labels::ignored : labels, context.log);
  require_image_layout(samples, encoding.image);
  if (has_label_file) samples.labels = read_labels(data, labels_key, samples, context.log);
  respell_whole_numbers(samples.labels);
  if (labels == Labels::ignored) {
    require_known_labels(samples, encoding.classes);
    samples.labels.clear();
  }
  return samples;
}

void check_table_settings(const Options& data) {
  for (const char* key : {"path", "labels", "test_path", "test_labels"}) require_data_file(data, key);
  if (data.has("test_labels") != (data.has("labels") && data.has("test_path"))) {
    throw InputError("{}: expected exactly when data.labels and data.test_path are both given",
                     data.where("test_labels"));
  }
}

Scaler::Method scaling_method(const Options& data, bool holds_images) {
  const std::string name = data.has("scale") ? data.text("scale") : "none";
  if (name == "none") return Scaler::Method::none;
  return name == "shared" || (name == "auto" && holds_images) ? Scaler::Method::shared
                                                              : Scaler::Method::standard;
}

ImageShape image_shape_of(const TableFile& file, const Options& data, Index features) {
  std::vector<Index> sizes = file.row_shape();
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
        file.path().string(), sizes[0], sizes[1], sizes[2]);
  }
  if (sizes.empty() || features % (sizes[0] * sizes[1]) != 0) return {};
  return {sizes[0], sizes[1], features / (sizes[0] * sizes[1])};
}

// A function of its own, so that the file's bytes are freed before anything else is read.
void read_training_file(TableDataset& dataset, const Options& data, const DataContext& context) {
  // Beside a file of labels, data.label names a column of that file.
  const Options of_table = data.has("labels") ? data.with("label", Config()) : data;
  const std::unique_ptr<TableFile> file = open_table(of_table, "path", FileFormat::from(data));
  const Labels labels = context.needs_labels && !data.has("labels") ? Labels::required : Labels::optional;
  std::tie(dataset.encoding.schema, dataset.samples) =
      TableSchema::infer(*file, with_ids_of_labels(of_table, *file), labels, context.log);
  dataset.format = file->format();
  Samples& samples = dataset.samples;
  if (data.has("labels")) samples.labels = read_labels(data, "labels", samples, context.log);
  respell_whole_numbers(samples.labels);
  if (!samples.texts.empty()) return;
  dataset.encoding.image = image_shape_of(*file, data, samples.matrix().width());
  warn_of_columns(samples, dataset.encoding.schema, context.log);
}

void fit_scaling(TableDataset& dataset, Scaler::Method method, double radius, const DataContext& context) {
  Scaler& scaler = dataset.encoding.scaler;
  scaler = Scaler(dataset.samples.matrix(), dataset.split.train, method, radius);
  dataset.encoding.range = range_of_columns(dataset.samples.matrix(), dataset.split.train);
  scale_rows(dataset.samples, scaler, context);
  const std::vector<std::string> names = dataset.encoding.schema.feature_names();
  std::vector<std::string> constant;
  for (const Index column : scaler.constant_columns()) constant.push_back(names[column]);
  if (!constant.empty())
    context.log.note("constant in the training rows, so of no use: " + listed(constant, 6));
}

void split_and_scale(TableDataset& dataset, const Options& data, double test_fraction,
                     const DataContext& context) {
  if (const double held_out = data.number("validation") + test_fraction; held_out >= 1) {
    throw InputError("{}: data.validation and data.test add up to {}, expected less than 1",
                     data.where("test"), held_out);
  }
  const Samples& samples = dataset.samples;
  dataset.digest = digest_with(Digest(), samples);
  dataset.encoding.classes = distinct_labels(samples.labels, context.log);
  // Labels that a model does not train on must not shape its split either.
  const auto groups =
      context.needs_labels ? dataset.encoding.class_numbers(samples) : std::vector<Index>(samples.rows());
  Random random(context.seed, "split");
  const Split& split = dataset.split = split_rows(groups, data.number("validation"), test_fraction, random);
  dataset.split_digest = Digest().add(split.train).add(split.validation).add(split.test).hex();
  fit_scaling(dataset, scaling_method(data, static_cast<bool>(dataset.encoding.image)),
              data.has("radius") ? data.number("radius") : 1, context);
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
  if (context.needs_labels && !classes.empty() && dataset.samples.texts.empty()) warn_of_leaks(dataset, log);
}

}  // namespace

std::unique_ptr<TableDataset> load_table(const Options& data, const DataContext& context) {
  check_table_settings(data);
  auto dataset = std::make_unique<TableDataset>();
  read_training_file(*dataset, data, context);
  split_and_scale(*dataset, data, data.has("test_path") ? 0 : data.number("test"), context);
  if (data.has("test_path")) {
    const Labels labels = dataset->samples.labels.empty() ? Labels::ignored : Labels::required;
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
  if (range.defined()) archive.put("range", range);
  if (image) {
    for (const auto& [name, size] :
         {std::pair{"height", image.height}, {"width", image.width}, {"channels", image.channels}})
      archive.put_number(fmt::format("image.{}", name), static_cast<double>(size));
  }
  return archive;
}

TableEncoding TableEncoding::load(const Archive& archive) {
  const Archive sizes = archive.under("image.");
  return {TableSchema::load(archive.under("columns.")), Scaler::load(archive.under("scaling.")),
          archive.texts("classes"),
          sizes.empty()
              ? ImageShape()
              : ImageShape{sizes.integer("height"), sizes.integer("width"), sizes.integer("channels")},
          archive.has("range") ? archive.tensor("range") : Tensor()};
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

std::vector<Option> split_options(const std::string& validation_fraction, const std::string& test_fraction) {
  return {
      {"validation", type::fraction(), validation_fraction,
       "The fraction of the rows held out for choosing when to stop."},
      {"test", type::fraction(), test_fraction, "The fraction of the rows held out for the final score."},
  };
}

std::vector<Option> scaling_options() {
  return {
      {"scale", type::choice({"auto", "standard", "shared", "none"}), "auto",
       "After centring: standard gives each column the same spread, and shared gives all one factor. auto is "
       "shared for images, and standard otherwise."},
      {"radius", type::positive(), "2",
       "The root mean squared length of a scaled row, and so its distance from the origin after exp_map."},
  };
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
       {std::tuple{"label", &samples.labels, context.needs_labels}, {"name", &samples.names, false}}) {
    if (std::ssize(*texts) == features.rows() || (texts->empty() && !is_needed)) continue;
    throw InputError("{}: received {}, expected one for each of {}", samples.path.string(),
                     counted(std::ssize(*texts), what), counted(features.rows(), "row"));
  }
  samples.features = features.clone();
  const TableSchema schema = TableSchema::of_numbers(feature_names, !samples.labels.empty());
  return split_table(std::move(samples), schema, data, context);
}

std::unique_ptr<TableDataset> split_table(Samples samples, const TableSchema& schema, const Options& data,
                                          const DataContext& context) {
  auto dataset = std::make_unique<TableDataset>();
  dataset->encoding.schema = schema;
  dataset->samples = std::move(samples);
  split_and_scale(*dataset, data, data.number("test"), context);
  report_split(*dataset, context);
  return dataset;
}

std::vector<Option> table_file_options(const std::string& path_fallback) {
  const std::vector<Option> own{
      {"path", type::path(), path_fallback,
       "A table or a matrix with one sample a row, in any format that Horo reads."},
      {"label", type::text(), Option::unset,
       "The label column: its name, or its number from 1 (-1 is the last). If labels is given, a column of "
       "that file."},
      {"labels", type::path(), Option::unset, "A file of labels, in place of a label column."},
      {"names", type::text(), Option::unset,
       "The column that names the rows. Detected from the file if not set."},
      {"ignore", type::list(type::text()), "[]", "Columns to leave out."},
      {"categories", type::list(type::text()), "[]",
       "Columns whose values are categories although they look like numbers."},
      {"image", type::list(type::integer(1, 100'000)), "[]",
       "If each row is an image: its height, width and perhaps channels. Not needed for an array of images."},
      {"test_path", type::path(), Option::unset, "A file of test rows, in place of the fraction `test`."},
      {"test_labels", type::path(), Option::unset, "Their labels, if labels is a file."},
      package_option(),
  };
  return own + format_options(Contents::table);
}

void register_table_source(Registry& registry) {
  registry.add<DataKind>("table", "Rows of features, with labels or without.",
                         table_file_options(Option::required) + table_options() + TextFormat::options(),
                         load_table);
  registry.add<DataKind>("whole_table", "The same, but no rows are held out unless you ask for it.",
                         table_file_options(Option::required) + split_options("0", "0") + scaling_options() +
                             TextFormat::options(),
                         load_table);
}

}  // namespace horo
