#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/layers/sequential.hpp>
#include <horo/models/baselines/class_baselines.hpp>
#include <horo/models/model.hpp>

namespace horo {

/// What some rows should be predicted as: a class each, or else a row of numbers each.
struct Targets {
  std::vector<Index> classes = {};
  Tensor values = {};

  Targets at(std::span<const Index> rows) const;
};

/// The rows that plain methods are fitted, tuned and scored on.
struct BaselineRows {
  struct Part {
    FeatureMatrix features;
    Targets targets;
  };
  Part train;
  Part validation;
  Part scored;
  /// Of the scores' names.
  std::string prefix;
  /// The classifiers that suit this kind of input.
  std::function<std::vector<Baseline>(const ClassTask&)> classifiers;
};

/// What a `Predictor` predicts, and so its head, loss, scores and pictures. The head gives outputs, and
/// `predictions` turns those into logits or into numbers in the targets' units.
class Task {
 public:
  virtual ~Task() = default;

  virtual Targets targets_of(const Samples& samples) const = 0;
  /// Checks the targets, and learns the setup from those of the training rows.
  virtual void fit(const TableDataset& data, const Targets& all, const Options& source) = 0;
  virtual Archive save_setup() const = 0;
  virtual void load_setup(const Archive& setup) = 0;

  virtual Index outputs() const = 0;
  /// Adds the layers of the settings, and a head if they have none.
  virtual void add_layers(Sequential& network, const std::vector<Options>& layers);
  virtual Tensor loss(const Tensor& outputs, const Targets& targets, const Pass& pass) const = 0;

  /// Called with the validation rows. What it learns is the task's state.
  virtual void calibrate(const Tensor& /*outputs*/, const Targets& /*targets*/) {}
  virtual Archive save_state() const { return {}; }
  virtual void load_state(const Archive& /*state*/) {}
  virtual Tensor predictions(const Tensor& outputs) const = 0;
  /// The columns of `horo apply`.
  virtual Frame frame_of(const Tensor& predictions) const = 0;

  /// They include `loss`. After each epoch they need not be `complete`.
  virtual ItemScores scores(const Tensor& predictions, const Targets& targets, bool complete) const = 0;
  /// Most important first. The first that a run has must come with items.
  virtual std::vector<std::string> main_scores() const = 0;
  virtual MetricDirections directions() const = 0;
  virtual std::vector<Baseline> baselines(const BaselineRows& rows) const = 0;
  virtual std::vector<std::string> warnings_about(const Metrics& /*scores*/,
                                                  const Targets& /*tested*/) const {
    return {};
  }
  /// `rows` says which were predicted: "test" or "validation".
  virtual std::vector<Picture> pictures(const Tensor& predictions, const Targets& targets,
                                        std::string_view rows) const = 0;
  /// For each row, what colours its point, and a phrase for that.
  virtual std::pair<std::vector<std::string>, std::string> colours(const Samples& samples) const = 0;

 protected:
  /// All three outlive it.
  Task(const TableEncoding& encoding, const Options& options, const ModelContext& context)
      : encoding_(encoding), options_(options), context_(context) {}
  const TableEncoding& encoding() const { return encoding_; }
  const Options& options() const { return options_; }
  const ModelContext& context() const { return context_; }

 private:
  const TableEncoding& encoding_;
  const Options& options_;
  const ModelContext& context_;
};

std::unique_ptr<Task> make_classification(const TableEncoding& encoding, const Options& options,
                                          const ModelContext& context);
std::unique_ptr<Task> make_multi_label(const TableEncoding& encoding, const Options& options,
                                       const ModelContext& context);
std::unique_ptr<Task> make_regression(const TableEncoding& encoding, const Options& options,
                                      const ModelContext& context);

/// Those of the models that predict classes, and numbers.
std::vector<Option> classification_options();
std::vector<Option> regression_options();

}  // namespace horo
