#pragma once

#include <horo/layers/sequential.hpp>
#include <horo/models/baselines/class_baselines.hpp>
#include <horo/models/common/table_model.hpp>

namespace horo {

/// The model `classifier`: a list of layers, a head that gives class scores, and a loss. A subclass can put
/// an encoder of other inputs before the layers.
class Classifier : public TableModel {
 public:
  Classifier(const Options& options, const ModelContext& context);

  const Dataset& prepare(const Options& source) override;
  void train(Epoch& epoch) override;
  bool supports_data_parallel() const override { return true; }
  Metrics validate() override { return prefixed("val_", score_rows(data().split.validation)); }
  std::string monitored_metric() const override { return "val_loss"; }
  Metrics evaluate() override;
  Baselines baselines() override;
  std::vector<std::string> warnings_about(const Metrics& scores) const override;
  MetricDirections metric_directions() const override;
  std::vector<std::string> headline_metrics() const override {
    return {"test_accuracy", "val_accuracy", "train_accuracy"};
  }
  Embedding embedding() override { return embedding_of(data().samples, inputs_); }
  std::vector<Picture> pictures(const Embedding& points) override;
  Metrics evaluate_on(const Options& source) override;
  Embedding transform(const Options& source) override;
  Frame predict(const Options& source) override;

 protected:
  /// The rows of one file, as the layers take them.
  struct Inputs {
    std::function<Tensor(std::span<const Index> rows, const Pass& pass)> encode;
    /// If the rows differ in length: that of each, so that like ones share a batch.
    std::vector<Index> lengths = {};
  };
  /// The rows that the baselines are scored on.
  struct ScoredRows {
    const Samples& samples;
    std::vector<Index> rows;
  };

  /// With data, before `build`: learns whatever else the setup needs from the training rows.
  virtual void fit_setup() {}
  void build() override { build_layers(rows_of_table()); }
  void build_layers(const Space& input);
  virtual Inputs inputs_of(const Samples& samples) const;
  /// The plain methods beside that of the largest class, and what to try if one of them wins.
  virtual std::vector<Baseline> plain_methods(const ClassTask& task, const ScoredRows& scored) const;
  virtual std::string advice() const;

 private:
  Tensor infer(Index layers, const Inputs& inputs, std::vector<Index> rows) const;
  Embedding embedding_of(const Samples& samples, const Inputs& inputs) const;
  Tensor logits_of(const Samples& samples) const;
  Metrics score_file(const Samples& samples) const;
  Metrics score_rows(const std::vector<Index>& rows) const;

  Sequential* network_ = nullptr;
  Inputs inputs_;
  std::vector<Index> labels_;
};

/// The options `layers`, `dim` and `loss`.
std::vector<Option> classifier_options();

void register_classifier(Registry& registry);

}  // namespace horo
