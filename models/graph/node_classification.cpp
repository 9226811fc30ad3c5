#include <horo/framework/metrics/classification.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/models/baselines/class_baselines.hpp>
#include <horo/models/common/class_head.hpp>
#include <horo/models/common/class_loss.hpp>
#include <horo/models/graph/graph_model.hpp>

namespace horo {

namespace {

class NodeClassification final : public GraphModel {
 public:
  NodeClassification(const Options& options, const ModelContext& context) : GraphModel(options, context) {
    if (options.has("scorer"))
      throw InputError("{}: received {}, expected no scorer of pairs when model.task is nodes",
                       options.where("scorer"), options.text("scorer"));
  }

  void train(Epoch& epoch) override {
    const ClassLoss loss = context().registry->make<LossKind>(options().section("loss"));
    const std::vector<Index>& nodes = data().labelled.train;
    take_only_step(epoch, std::ssize(nodes), [&] {
      return loss(gather_rows(encode_own(&epoch.training().random), nodes), classes_of(data(), nodes));
    });
  }

  Metrics validate() override {
    return data().labelled.validation.empty()
               ? Metrics()
               : prefixed("val_", score_nodes(encode_own(), data(), data().labelled.validation));
  }
  std::string monitored_metric() const override { return "val_loss"; }
  MetricDirections metric_directions() const override { return classification_directions(); }
  std::vector<std::string> headline_metrics() const override {
    return {"test_accuracy", "val_accuracy", "train_accuracy"};
  }

  Metrics evaluate() override {
    const Tensor scores = encode_own();
    Metrics metrics = validate();
    metrics.merge(prefixed("train_", score_nodes(scores, data(), data().labelled.train)));
    metrics.merge(prefixed("test_", score_nodes(scores, data(), data().labelled.test)));
    return metrics;
  }

  Baselines baselines() override {
    const Split& split = data().labelled;
    const std::vector<Index>& scored = split.test.empty() ? split.validation : split.test;
    if (scored.empty()) return {};
    const auto rows_at = [&](const std::vector<Index>& nodes) {
      return ClassRows{FeatureMatrix(data().features).subset(nodes), classes_of(data(), nodes)};
    };
    const ClassTask task{rows_at(split.train), rows_at(split.validation), rows_at(scored),
                         std::ssize(encoding().classes), split.test.empty() ? "val_" : "test_"};
    Baselines all{
        task.prefix + "accuracy",
        "node",
        prefixed(task.prefix, classification_scores(gather_rows(encode_own(), scored), task.scored.labels)),
        {majority_baseline(task), propagation_baseline(task, data().graph.pairs, split.train, scored)},
        "Try a larger model.dim, other model.layers, or `horo compare`, which tunes the model and tries flat "
        "space"};
    if (data().features.width() > 0) all.methods.push_back(linear_baseline(task));
    return all;
  }

  std::vector<std::string> warnings_about(const Metrics& scores) const override {
    return accuracy_warnings(scores, classes_of(data(), data().labelled.test));
  }

  Metrics evaluate_on(const Options& source) override {
    const AttributedGraph other = read_other(source, GraphTest::labels);
    return prefixed("test_", score_nodes(encode_other(other), other, other.labelled.test));
  }

  Embedding embedding() override { return {data().graph.names.all(), encode_own(nullptr, 1)}; }

  std::map<std::string, Frame> result_frames() override {
    return {
        {"predictions.tsv", class_predictions(data().graph.names.all(), encoding().classes, encode_own())}};
  }

  Embedding transform(const Options& source) override {
    const AttributedGraph other = read_other(source);
    return {other.graph.names.all(), encode_other(other, 1)};
  }

  Frame predict(const Options& source) override {
    const AttributedGraph other = read_other(source);
    return class_predictions(other.graph.names.all(), encoding().classes, encode_other(other));
  }

 private:
  void complete(Sequential& layers) override {
    add_class_head(layers, std::ssize(encoding().classes), *context().registry);
  }

  std::vector<Index> classes_of(const AttributedGraph& graph, const std::vector<Index>& nodes) const {
    return encoding().class_numbers({{}, {}, {}, picked(graph.labels, nodes)});
  }

  Metrics score_nodes(const Tensor& scores, const AttributedGraph& graph,
                      const std::vector<Index>& nodes) const {
    return nodes.empty() ? Metrics()
                         : classification_metrics(gather_rows(scores, nodes), classes_of(graph, nodes));
  }
};

}  // namespace

std::unique_ptr<Model> make_node_classification(const Options& options, const ModelContext& context) {
  return std::make_unique<NodeClassification>(options, context);
}

}  // namespace horo
