#include <horo/framework/core/text.hpp>
#include <horo/framework/metrics/classification.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/models/classifier/classifier.hpp>
#include <horo/models/common/class_head.hpp>
#include <horo/models/common/class_loss.hpp>

namespace horo {

Classifier::Classifier(const Options& options, const ModelContext& context)
    : TableModel(options, context.needing_labels().taking_sparse_rows(), options.integer("dim")) {}

const Dataset& Classifier::prepare(const Options& source) {
  read_data(source);
  labels_ = encoding().class_numbers(data().samples);
  const Index classes = std::ssize(encoding().classes);
  if (classes < 2 || 2 * classes > std::ssize(labels_)) {
    throw InputError(
        "{}: received {} in {} ({}), expected at least 2 classes and 2 rows for each on average; "
        "is data.label the right column?",
        data().samples.path.string(), counted(classes, "class", "classes"),
        counted(std::ssize(labels_), "row"), listed(encoding().classes, 5));
  }
  if (data().test_samples)
    encoding().class_numbers(*data().test_samples);  // refuses unknown labels before training
  fit_setup();
  build();
  inputs_ = inputs_of(data().samples);
  return data();
}

void Classifier::build_layers(const Space& input) {
  const Index classes = std::ssize(encoding().classes);
  const std::vector<Options> layers = options().sections("layers");
  network_ = own("layers", std::make_unique<Sequential>(layer_context(input, classes), layers));
  // On any other scores that loss has no minimum.
  if (options().section("loss").text("type") == "busemann" &&
      (layers.empty() || layers.back().text("type") != "busemann"))
    throw InputError("{}: received busemann, expected a busemann layer at the end of model.layers with it",
                     options().where("loss"));
  add_class_head(*network_, classes, *context().registry);
}

Classifier::Inputs Classifier::inputs_of(const Samples& samples) const {
  return {[features = samples.matrix()](std::span<const Index> rows, const Pass&) {
    return features.gather(rows);
  }};
}

void Classifier::train(Epoch& epoch) {
  const ClassLoss loss = context().registry->make<LossKind>(options().section("loss"));
  const std::vector<Index>& train = data().split.train;
  const auto batch_loss = [&](std::span<const Index> batch, const Pass& pass) {
    const std::vector<Index> rows = picked(train, batch);
    return loss(network_->forward(inputs_.encode(rows, pass), pass), picked(labels_, rows));
  };
  inputs_.lengths.empty() ? epoch.train_on_batches(std::ssize(train), batch_loss)
                          : epoch.train_on_batches_by_length(picked(inputs_.lengths, train), batch_loss);
}

Metrics Classifier::evaluate() {
  Metrics metrics = validate();
  metrics.merge(prefixed("train_", score_rows(data().split.train)));
  metrics.merge(prefixed(
      "test_", data().test_samples ? score_file(*data().test_samples) : score_rows(data().split.test)));
  return metrics;
}

Baselines Classifier::baselines() {
  const Split& split = data().split;
  const std::optional<Samples>& own_file = data().test_samples;
  const bool has_test = own_file || !split.test.empty();
  const ScoredRows scored = own_file ? ScoredRows{*own_file, indices(own_file->rows())}
                                     : ScoredRows{data().samples, has_test ? split.test : split.validation};
  if (scored.rows.empty()) return {};
  const ClassRows all{data().samples.matrix(), labels_};
  const ClassTask task{
      all.at(split.train), all.at(split.validation),
      own_file ? ClassRows{own_file->matrix(), encoding().class_numbers(*own_file)} : all.at(scored.rows),
      std::ssize(encoding().classes), has_test ? "test_" : "val_"};
  std::vector<Baseline> methods = plain_methods(task, scored);
  methods.insert(methods.begin(), majority_baseline(task));
  const Tensor logits = own_file ? logits_of(*own_file) : infer(network_->size(), inputs_, scored.rows);
  return {task.prefix + "accuracy", "row",
          prefixed(task.prefix, classification_scores(logits, task.scored.labels)), methods, advice()};
}

std::vector<Baseline> Classifier::plain_methods(const ClassTask& task, const ScoredRows& /*scored*/) const {
  return {linear_baseline(task), neighbours_baseline(task)};
}

std::string Classifier::advice() const {
  return "Try more train.epochs, another data.scale, or `horo compare`, which tunes the model and tries flat "
         "space";
}

std::vector<std::string> Classifier::warnings_about(const Metrics& scores) const {
  const std::vector<Index> tested = data().test_samples ? encoding().class_numbers(*data().test_samples)
                                                        : picked(labels_, data().split.test);
  return accuracy_warnings(scores, tested);
}

MetricDirections Classifier::metric_directions() const { return classification_directions(); }

std::vector<Picture> Classifier::pictures(const Embedding& points) {
  return {{"embedding", "The input of the last layer",
           "Each point is a row of the table, in the colour of its true label.",
           Scatter{points, data().samples.labels}}};
}

Metrics Classifier::evaluate_on(const Options& source) {
  return prefixed("test_", score_file(read_other(source, Labels::required)));
}

Embedding Classifier::transform(const Options& source) {
  const Samples samples = read_other(source, Labels::ignored);
  return embedding_of(samples, inputs_of(samples));
}

Frame Classifier::predict(const Options& source) {
  const Samples samples = read_other(source, Labels::ignored);
  return class_predictions(samples.all_names(), encoding().classes, logits_of(samples));
}

// In batches, so that the activations of only one are in memory. Long rows make a batch smaller.
Tensor Classifier::infer(Index layers, const Inputs& inputs, std::vector<Index> rows) const {
  constexpr Index most_rows = 256;
  constexpr Index most_steps = 8192;
  const auto length_of = [&](Index row) { return inputs.lengths.empty() ? 1 : inputs.lengths[row]; };
  std::vector<Index> order = indices(std::ssize(rows));
  std::ranges::stable_sort(order, std::greater{}, [&](Index position) { return length_of(rows[position]); });
  rows = picked(rows, order);
  std::vector<Tensor> parts;
  for (std::span<const Index> rest = rows; !rest.empty(); rest = rest.subspan(parts.back().rows())) {
    const Index count =
        std::min({std::ssize(rest), most_rows, divide_up(most_steps, length_of(rest.front()))});
    parts.push_back(network_->forward_through(layers, inputs.encode(rest.first(count), {}), {}));
  }
  Tensor outputs = concatenate(parts, 0);
  if (!inputs.lengths.empty()) scatter_rows(outputs, order, outputs.clone());
  return outputs;
}

Embedding Classifier::embedding_of(const Samples& samples, const Inputs& inputs) const {
  return {samples.all_names(), infer(network_->size() - 1, inputs, indices(samples.rows()))};
}

Tensor Classifier::logits_of(const Samples& samples) const {
  return infer(network_->size(), inputs_of(samples), indices(samples.rows()));
}

Metrics Classifier::score_file(const Samples& samples) const {
  return classification_metrics(logits_of(samples), encoding().class_numbers(samples));
}

Metrics Classifier::score_rows(const std::vector<Index>& rows) const {
  if (rows.empty()) return {};
  return classification_metrics(infer(network_->size(), inputs_, rows), picked(labels_, rows));
}

std::vector<Option> classifier_options() {
  Option dim = dim_option("The dimension of layers that do not set their own.");
  dim.fallback = "64";
  return {layers_option("The layers. A classification head is added unless the last is an mlr or linear "
                        "layer with one output for each class."),
          dim,
          {"loss", type::component(LossKind::name), "cross_entropy",
           "The training loss. The reported losses are always plain cross-entropy."}};
}

void register_classifier(Registry& registry) {
  registry.add<ModelKind>("classifier", "A network that predicts a table's labels.", classifier_options(),
                          [](const Options& options, const ModelContext& context) {
                            return std::make_unique<Classifier>(options, context);
                          });
}

}  // namespace horo
