#include <horo/framework/core/text.hpp>
#include <horo/framework/metrics/classification.hpp>
#include <horo/layers/sequential.hpp>
#include <horo/models/baselines/class_baselines.hpp>
#include <horo/models/classifier/classifier.hpp>
#include <horo/models/common/batches.hpp>
#include <horo/models/common/class_head.hpp>
#include <horo/models/common/class_loss.hpp>
#include <horo/models/common/table_model.hpp>

namespace horo {
namespace {

class Classifier final : public TableModel {
 public:
  Classifier(const Options& options, const ModelContext& context)
      : TableModel(options, context.needing_labels().taking_sparse_rows(), options.integer("dim")) {}

  const Dataset& prepare(const Options& source) override {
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
    build();
    return data();
  }

  void train(Epoch& epoch) override {
    const ClassLoss loss = context().registry->make<LossKind>(options().section("loss"));
    epoch.train_on_batches(
        std::ssize(data().split.train), [&](std::span<const Index> batch, const Pass& pass) {
          const std::vector<Index> rows = picked(data().split.train, batch);
          return loss(network_->forward(data().samples.matrix().gather(rows), pass), picked(labels_, rows));
        });
  }

  bool supports_data_parallel() const override { return true; }

  Metrics validate() override { return prefixed("val_", score_rows(data().split.validation)); }
  std::string monitored_metric() const override { return "val_loss"; }

  Metrics evaluate() override {
    Metrics metrics = validate();
    metrics.merge(prefixed("train_", score_rows(data().split.train)));
    metrics.merge(prefixed(
        "test_", data().test_samples ? score_file(*data().test_samples) : score_rows(data().split.test)));
    return metrics;
  }

  Baselines baselines() override {
    const Split& split = data().split;
    const std::optional<Samples>& own_file = data().test_samples;
    const bool has_test = own_file || !split.test.empty();
    const ClassRows all{data().samples.matrix(), labels_};
    const ClassTask task{all.at(split.train), all.at(split.validation),
                         own_file ? ClassRows{own_file->matrix(), encoding().class_numbers(*own_file)}
                                  : all.at(has_test ? split.test : split.validation),
                         std::ssize(encoding().classes), has_test ? "test_" : "val_"};
    const auto& [features, labels] = task.scored;
    if (labels.empty()) return {};
    return {task.prefix + "accuracy",
            "row",
            prefixed(task.prefix, classification_scores(
                                      infer(network_->size(), features, indices(features.rows())), labels)),
            {majority_baseline(task), linear_baseline(task), neighbours_baseline(task)},
            "Try more train.epochs, another data.scale, or `horo compare`, which tunes the model and tries "
            "flat space"};
  }

  std::vector<std::string> warnings_about(const Metrics& scores) const override {
    const std::vector<Index> tested = data().test_samples ? encoding().class_numbers(*data().test_samples)
                                                          : picked(labels_, data().split.test);
    return accuracy_warnings(scores, tested);
  }

  Embedding embedding() override { return embedding_of(data().samples); }

  MetricDirections metric_directions() const override { return classification_directions(); }
  std::vector<std::string> headline_metrics() const override {
    return {"test_accuracy", "val_accuracy", "train_accuracy"};
  }

  std::vector<Picture> pictures(const Embedding& points) override {
    return {{"embedding", "The input of the last layer",
             "Each point is a row of the table, in the colour of its true label.",
             Scatter{points, data().samples.labels}}};
  }

  Metrics evaluate_on(const Options& source) override {
    return prefixed("test_", score_file(read_other(source, Labels::required)));
  }

  Embedding transform(const Options& source) override {
    return embedding_of(read_other(source, Labels::ignored));
  }

  Frame predict(const Options& source) override {
    const Samples samples = read_other(source, Labels::ignored);
    return class_predictions(samples.all_names(), encoding().classes, logits_of(samples));
  }

 private:
  void build() override {
    const Index classes = std::ssize(encoding().classes);
    network_ = own("layers", std::make_unique<Sequential>(layer_context(rows_of_table(), classes),
                                                          options().sections("layers")));
    add_class_head(*network_, classes, *context().registry);
  }

  Tensor infer(Index layers, const FeatureMatrix& features, std::span<const Index> rows) {
    return in_batches(features, rows,
                      [&](const Tensor& batch) { return network_->forward_through(layers, batch, {}); });
  }

  Embedding embedding_of(const Samples& samples) {
    return {samples.all_names(), infer(network_->size() - 1, samples.matrix(), indices(samples.rows()))};
  }

  Tensor logits_of(const Samples& samples) {
    return infer(network_->size(), samples.matrix(), indices(samples.rows()));
  }

  Metrics score_file(const Samples& samples) {
    return classification_metrics(logits_of(samples), encoding().class_numbers(samples));
  }

  Metrics score_rows(const std::vector<Index>& rows) {
    if (rows.empty()) return {};
    return classification_metrics(infer(network_->size(), data().samples.matrix(), rows),
                                  picked(labels_, rows));
  }

  Sequential* network_ = nullptr;
  std::vector<Index> labels_;
};

}  // namespace

void register_classifier(Registry& registry) {
  Option dim = dim_option("The dimension of layers that do not set their own.");
  dim.fallback = "64";
  registry.add<ModelKind>("classifier", "A network that predicts a table's labels.",
                          {layers_option("The layers. A classification head is added unless the last is an "
                                         "mlr or linear layer with one output for each class."),
                           dim,
                           {"loss", type::component(LossKind::name), "cross_entropy",
                            "The training loss. The reported losses are always plain cross-entropy."}},
                          [](const Options& options, const ModelContext& context) {
                            return std::make_unique<Classifier>(options, context);
                          });
}

}  // namespace horo
