#pragma once

#include <concepts>
#include <iosfwd>
#include <typeinfo>

#include <horo/framework/core/error.hpp>
#include <horo/framework/data/dataset.hpp>
#include <horo/framework/data/embedding_file.hpp>
#include <horo/framework/data/graphs/graph_dataset.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/metrics/metrics.hpp>
#include <horo/models/baseline.hpp>
#include <horo/models/epoch.hpp>
#include <horo/models/fitted_link_model.hpp>
#include <horo/models/picture.hpp>

namespace horo {

/// A model was asked for something that it does not offer.
class Unsupported : public InputError {
 public:
  using InputError::InputError;
};

/// The context in which a model is built.
struct ModelContext {
  const Registry* registry = nullptr;
  ManifoldPtr manifold;
  DataContext data;
  /// If it is set, models that differ only in their geometry share it, and all but the first copy the data
  /// from there.
  std::shared_ptr<std::unique_ptr<Dataset>> first_read = nullptr;

  /// The same, for a model that trains on labels.
  ModelContext needing_labels() const {
    ModelContext labelled = *this;
    labelled.data.needs_labels = true;
    return labelled;
  }

  /// The same, for a model that reads tables through `Samples::matrix`.
  ModelContext taking_sparse_rows() const {
    ModelContext sparse = *this;
    sparse.data.takes_sparse_rows = true;
    return sparse;
  }

  /// The same, for a model that never turns features back into the file's units.
  ModelContext taking_quantile_scaling() const {
    ModelContext scaled = *this;
    scaled.data.takes_quantile_scaling = true;
    return scaled;
  }

  /// The same, for a model whose pictures can be coloured by any column.
  ModelContext keeping_annotations() const {
    ModelContext keeping = *this;
    keeping.data.keeps_annotations = true;
    return keeping;
  }

  /// Reads the data. Throws if the source does not give a dataset of type `Kind`.
  template <class Kind>
  std::unique_ptr<Kind> read(const Options& source, std::string_view expected) const {
    const DeviceScope on_cpu(Device::cpu);
    if constexpr (std::copy_constructible<Kind>) {
      if (first_read && *first_read) return std::make_unique<Kind>(dynamic_cast<const Kind&>(**first_read));
    }
    std::unique_ptr<Dataset> dataset = registry->make<DataKind>(source, data);
    if (dynamic_cast<Kind*>(dataset.get()) == nullptr) {
      throw InputError("{}: received '{}', expected {} for this model", source.where("type"),
                       source.text("type"), expected);
    }
    if constexpr (std::copy_constructible<Kind>) {
      if (const Dataset& own = *dataset; first_read && typeid(own) == typeid(Kind))
        *first_read = std::make_unique<Kind>(static_cast<const Kind&>(own));
    }
    return std::unique_ptr<Kind>(static_cast<Kind*>(dataset.release()));
  }
};

/// The interface through which the training loop and the commands use a model. A model is initialised by
/// `prepare`, with data, or by `load_setup`, without. Methods marked "With data" need `prepare`.
class Model : public released::ModelMembers<Model> {
 public:
  /// Reads and splits the data, and builds the parameters to fit it.
  virtual const Dataset& prepare(const Options& data) = 0;
  /// What `prepare` learned from the data, such as column names and scaling. Training does not change it.
  virtual Archive save_setup() const = 0;
  virtual void load_setup(const Archive& setup) = 0;

  /// The parameters that the optimizer trains.
  virtual std::vector<Parameter> parameters() const = 0;
  /// The number of learned values. Override it if the model fits some without the optimizer.
  virtual Index parameter_count() const;
  /// Everything that training changes. By default, the parameters and the buffers of their layers.
  virtual Archive save_state() const;
  virtual void load_state(const Archive& state);

  /// With data: trains for one epoch.
  virtual void train(Epoch& epoch) = 0;
  /// Whether it supports data-parallel training. That requires it to take every step through the `Epoch`, and
  /// to draw a loss's random numbers only from the `Pass`.
  virtual bool supports_data_parallel() const { return false; }
  /// What `train.epochs: auto` means for so many training examples.
  virtual Index default_epochs(Index examples) const {
    return std::clamp<Index>(5'000'000 / examples, 8, 100);
  }
  /// After `prepare`: the numbers in use for those options that may be `auto`.
  virtual std::map<std::string, double> automatic_options() const { return {}; }
  /// Whether more epochs would change nothing. It must depend only on the saved state.
  virtual bool has_converged() const { return false; }
  /// With data: the `val_` scores after an epoch. Empty if nothing is held out for validation.
  virtual Metrics validate() = 0;
  /// The score from `validate` that chooses the best epoch, unless train.monitor names another.
  virtual std::string monitored_metric() const = 0;
  /// With data: the final scores.
  virtual Metrics evaluate() = 0;
  /// With data, after `evaluate`: the model beside plain methods. By default there are none.
  virtual Baselines baselines() { return {}; }
  /// With data, for a model of links: the unlinked pairs of its held-out AUCs, which split.tsv lists.
  virtual NonLinks non_links() const { return {}; }
  /// With data: warnings of whatever makes those scores mean less than they seem to.
  virtual std::vector<std::string> warnings_about(const Metrics& /*scores*/) const { return {}; }
  /// Whether lower or higher is better, for each score that can choose an epoch or be compared.
  virtual MetricDirections metric_directions() const { return {}; }
  /// The main scores, most important first. Reports and comparisons use the first one that a run has.
  virtual std::vector<std::string> headline_metrics() const = 0;
  /// With data: the learned representation of each input.
  virtual Embedding embedding() = 0;
  /// A distance between those points, times this, is one in the unit of the input.
  virtual double distance_scale() const { return 1; }
  /// With data: a name for people for each row of that, if its names are ids; otherwise empty.
  virtual std::vector<std::string> display_names() const { return {}; }
  /// With data: what the report shows, given `embedding()`. A comparison shows the one named "embedding".
  virtual std::vector<Picture> pictures(const Embedding& points) {
    return {{"embedding", "Embedding", "", Scatter{points}}};
  }

  /// For train.refit. The model is told to train on its held-out rows too, and returns false if it cannot.
  /// It is then given the state that this training ends in, to keep with its setup.
  virtual bool train_on_all_rows() { return false; }
  virtual void adopt_refit(const Archive& /*state*/) {}

  /// With data: further result tables, keyed by their file name in the run folder.
  virtual std::map<std::string, Frame> result_frames() { return {}; }

  /// For queries about the links of the model's own graph; null if it has no scores for them.
  virtual std::unique_ptr<FittedLinkModel> link_predictor() const { return nullptr; }

  // These work on new data, which `data` gives as a file or in memory. By default they throw Unsupported.

  /// The type of data source that the options in `data` belong to.
  virtual std::string file_source() const { return "table"; }
  /// The scores on all of the new data.
  virtual Metrics evaluate_on(const Options& data);
  /// The learned representation of each row or node.
  virtual Embedding transform(const Options& data);
  /// The output of `horo apply` for each row or node. By default, the columns of `transform`.
  virtual Frame predict(const Options& data);
  /// `count` draws from a generative model.
  virtual Frame draw(Index count, Random& random);

  // The same outputs as TSV. Models written for release 0.1.0 override these, and Session parses the text.

  virtual void apply(const Options& data, std::ostream& out);
  virtual void sample(Index count, Random& random, std::ostream& out);
  virtual std::map<std::string, std::string> tables();
};

/// The first of the model's headline metrics that is in `metrics`; empty if none is.
std::string headline_among(const Model& model, const Metrics& metrics);

/// The score that chooses among runs when `metric` is the one to report: its counterpart on validation data
/// if it is a test score, or else the monitored one. Empty if `metrics` has neither.
std::string selection_metric(const std::string& metric, const Metrics& metrics, const Model& model);

/// The registry kind of `model.type`.
struct ModelKind {
  static constexpr const char* name = "model";
  using Factory = std::function<std::unique_ptr<Model>(const Options&, const ModelContext&)>;
};

}  // namespace horo
