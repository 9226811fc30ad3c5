#include <horo/framework/core/text.hpp>
#include <horo/framework/data/table_dataset.hpp>
#include <horo/framework/data/table_writer.hpp>
#include <horo/framework/metrics/classification.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/framework/ops/softmax.hpp>
#include <horo/layers/sequential.hpp>
#include <horo/models/batches.hpp>
#include <horo/models/classifier/class_loss.hpp>
#include <horo/models/classifier/classifier.hpp>

namespace horo {
namespace {

class Classifier final : public Model {
 public:
  Classifier(Options options, ModelContext context)
      : options_(std::move(options)), context_(std::move(context)), random_(context_.data.seed, "weights") {
    context_.data.needs_labels = true;
  }

  const Dataset& prepare(const Options& data) override {
    data_ = context_.read<TableDataset>(data, "a table");
    encoding_ = data_->encoding;
    labels_ = encoding_.class_numbers(data_->samples);
    const Index classes = std::ssize(encoding_.classes);
    if (classes < 2 || 2 * classes > std::ssize(labels_)) {
      throw InputError(
          "{}: received {} in {} ({}), expected at least 2 classes and 2 rows for each on average; "
          "is data.label the right column?",
          data_->samples.path.string(), counted(classes, "class", "classes"),
          counted(std::ssize(labels_), "row"), listed(encoding_.classes, 5));
    }
    if (data_->test_samples)
      encoding_.class_numbers(*data_->test_samples);  // refuses unknown labels before training
    build();
    return *data_;
  }

  Archive save_setup() const override { return encoding_.save(); }

  void load_setup(const Archive& setup) override {
    encoding_ = TableEncoding::load(setup);
    build();
  }

  std::vector<Parameter> parameters() const override { return network_->parameters("layers."); }

  Archive save_state() const override {
    Archive state;
    state.put_all("layers.", network_->save());
    return state;
  }

  void load_state(const Archive& state) override { network_->load(state.under("layers.")); }

  void train(Epoch& epoch) override {
    const ClassLoss loss = context_.registry->make<LossKind>(options_.section("loss"));
    const Pass pass{&epoch.training().random};
    epoch.train_on_batches(std::ssize(data_->split.train), [&](std::span<const Index> batch) {
      const std::vector<Index> rows = picked(data_->split.train, batch);
      return loss(network_->forward(gather_rows(data_->samples.features, rows), pass), picked(labels_, rows));
    });
  }

  Metrics validate() override { return prefixed("val_", score_rows(data_->split.validation)); }
  std::string monitored_metric() const override { return "val_loss"; }

  Metrics evaluate() override {
    Metrics metrics = validate();
    metrics.merge(prefixed("train_", score_rows(data_->split.train)));
    metrics.merge(prefixed(
        "test_", data_->test_samples ? score_file(*data_->test_samples) : score_rows(data_->split.test)));
    return metrics;
  }

  Embedding embedding() override {
    const Samples& samples = data_->samples;
    return {samples.all_names(),
            infer(network_->size() - 1, samples.features, indices(samples.features.rows()))};
  }

  std::vector<std::string> headline_metrics() const override {
    return {"test_accuracy", "val_accuracy", "train_accuracy"};
  }

  std::vector<Picture> pictures(const Embedding& points) override {
    return {{"embedding", "What the last layer sees",
             "Each point is a row of the table, in the colour of its true label.",
             Scatter{points, data_->samples.labels}}};
  }

  Metrics evaluate_on(const Options& data) override {
    return prefixed("test_", score_file(encoding_.read(data, Labels::required, context_.data)));
  }

  void apply(const Options& data, std::ostream& out) override {
    const Samples samples = encoding_.read(data, Labels::ignored, context_.data);
    const Tensor probabilities = softmax(logits_of(samples));
    const std::vector<Index> predictions = argmax(probabilities);
    TableWriter table(out);
    table.text("name").text("prediction");
    for (const std::string& name : encoding_.classes) table.text("p_" + name);
    table.end_row();
    for (Index row = 0; row < probabilities.rows(); ++row) {
      table.text(samples.name(row))
          .text(encoding_.classes[predictions[row]])
          .numbers(probabilities, row)
          .end_row();
    }
  }

 private:
  void build() {
    const Index classes = std::ssize(encoding_.classes);
    const LayerContext context{.input = {std::ssize(encoding_.schema.feature_names())},
                               .manifold = context_.manifold,
                               .dtype = context_.data.dtype,
                               .random = &random_,
                               .registry = context_.registry,
                               .default_dim = options_.integer("dim"),
                               .classes = classes};
    network_ = std::make_unique<Sequential>(context, options_.sections("layers"));
    if (network_->gives_scores() && network_->output().dim == classes) return;
    const std::string head = network_->output().manifold ? "mlr" : "linear";
    network_->add(
        context_.registry->parse<LayerKind>(fmt::format("{{type: {}, dim: {}}}", head, classes), "the head"));
  }

  Tensor infer(Index layers, const Tensor& features, std::span<const Index> rows) {
    return in_batches(features, rows,
                      [&](const Tensor& batch) { return network_->forward_through(layers, batch, {}); });
  }

  Tensor logits_of(const Samples& samples) {
    return infer(network_->size(), samples.features, indices(samples.features.rows()));
  }

  Metrics score_file(const Samples& samples) {
    return classification_metrics(logits_of(samples), encoding_.class_numbers(samples));
  }

  Metrics score_rows(const std::vector<Index>& rows) {
    if (rows.empty()) return {};
    return classification_metrics(infer(network_->size(), data_->samples.features, rows),
                                  picked(labels_, rows));
  }

  Options options_;
  ModelContext context_;
  Random random_;
  TableEncoding encoding_;
  std::unique_ptr<Sequential> network_;
  std::unique_ptr<TableDataset> data_;
  std::vector<Index> labels_;
};

}  // namespace

void register_classifier(Registry& registry) {
  register_class_losses(registry);
  Option dim = dim_option("The dimension of layers that are given none.");
  dim.fallback = "64";
  registry.add<ModelKind>("classifier", "A network that predicts a table's labels.",
                          {layers_option("The layers. Unless the last is an mlr or linear layer with one "
                                         "output for each class, such a head is added."),
                           dim,
                           {"loss", type::component(LossKind::name), "cross_entropy",
                            "What training minimises. The reported losses are always plain cross-entropy."}},
                          [](const Options& options, const ModelContext& context) {
                            return std::make_unique<Classifier>(options, context);
                          });
}

}  // namespace horo
