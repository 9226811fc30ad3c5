#pragma once

#include <horo/models/common/table_model.hpp>
#include <horo/models/prediction/task.hpp>

namespace horo {

/// The base of the models that predict a row's labels: an encoder of the input, a list of layers, and a head.
/// A subclass gives the encoder, and a `Task` all that depends on the kind of labels.
class Predictor : public TableModel {
 public:
  const Dataset& prepare(const Options& source) override;
  Archive save_setup() const override;
  void load_setup(const Archive& setup) override;
  Archive save_state() const override;
  void load_state(const Archive& state) override;

  void train(Epoch& epoch) override;
  bool supports_data_parallel() const override { return true; }
  /// It also calibrates, so that the best epoch is that of the best calibrated loss.
  Metrics validate() override;
  std::string monitored_metric() const override { return "val_loss"; }
  Metrics evaluate() override;
  Baselines baselines() override;
  std::vector<std::string> warnings_about(const Metrics& scores) const override;
  MetricDirections metric_directions() const override { return task_->directions(); }
  std::vector<std::string> headline_metrics() const override;
  Embedding embedding() override { return embedding_of(data().samples, inputs_); }
  std::vector<Picture> pictures(const Embedding& points) override;

  bool train_on_all_rows() override;
  void adopt_refit(const Archive& state) override;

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
  /// The test rows or, if there are none, the validation rows.
  struct HeldOut {
    const Samples& samples;
    std::vector<Index> rows;
    Targets targets;
    bool is_test;
  };

  Predictor(const Options& options, const ModelContext& context);

  /// With data, before `build`: learns whatever else the setup needs from the training rows.
  virtual void fit_setup(const Options& source) = 0;
  /// For `build`, after the encoder.
  void build_layers(const Space& input);
  virtual Inputs inputs_of(const Samples& samples) const = 0;
  /// A training loss with the encoder's penalty, if it has one.
  virtual Tensor penalised(const Tensor& loss) const { return loss; }
  virtual FeatureMatrix features_for_baselines(const Samples& samples) const { return samples.matrix(); }
  /// The plain classifiers beside that of the largest class, and what to try if a plain method wins.
  virtual std::vector<Baseline> plain_classifiers(const ClassTask& task, const HeldOut& scored) const = 0;
  virtual std::string advice() const = 0;

  HeldOut held_out() const;
  /// The task's loss on all of `samples`.
  double loss_on(const Samples& samples, const Targets& targets) const;

 private:
  void make_task();
  Tensor infer(Index layers, const Inputs& inputs, std::vector<Index> rows) const;
  Tensor outputs_of(const Inputs& inputs, std::vector<Index> rows) const;
  Tensor predictions_of(const Tensor& outputs) const;
  Tensor predictions_of(const Samples& samples) const;
  Tensor predictions_of(const HeldOut& held) const;
  Tensor predictions_for_new_data(const Samples& samples);
  /// Loads the weights and the curvature, and returns those that it had.
  Archive exchange_weights(const Archive& weights);
  ItemScores scores_of(const Tensor& predictions, const Targets& targets, bool complete = true) const;
  Embedding embedding_of(const Samples& samples, const Inputs& inputs) const;

  std::unique_ptr<Task> task_;
  Sequential* network_ = nullptr;
  Inputs inputs_;
  Targets targets_;
  bool trains_on_all_rows_ = false;
  /// Empty, or the state after training on all rows, and under `scored_rows` the digests of those rows.
  Archive refit_;
};

/// The options `layers` and `dim`.
std::vector<Option> network_options();

}  // namespace horo
