#pragma once

#include <iosfwd>

#include <horo/framework/core/error.hpp>
#include <horo/framework/data/dataset.hpp>
#include <horo/framework/data/embedding_file.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/metrics/metrics.hpp>
#include <horo/models/epoch.hpp>
#include <horo/models/picture.hpp>

namespace horo {

/// A model was asked for something that it does not offer.
class Unsupported : public InputError {
 public:
  using InputError::InputError;
};

/// What a model is built with.
struct ModelContext {
  const Registry* registry = nullptr;
  ManifoldPtr manifold;
  DataContext data;

  /// The same, for a model that trains on labels.
  ModelContext needing_labels() const {
    ModelContext labelled = *this;
    labelled.data.needs_labels = true;
    return labelled;
  }

  /// Reads the data, and refuses a source that gives another kind than the model works on.
  template <class Kind>
  std::unique_ptr<Kind> read(const Options& source, std::string_view expected) const {
    std::unique_ptr<Dataset> dataset = registry->make<DataKind>(source, data);
    if (dynamic_cast<Kind*>(dataset.get()) == nullptr) {
      throw InputError("{}: received '{}', expected {} for this model", source.where("type"),
                       source.text("type"), expected);
    }
    return std::unique_ptr<Kind>(static_cast<Kind*>(dataset.release()));
  }
};

/// All that the training loop and the commands know of a model. It comes to life through `prepare`, with its
/// data, or through `load_setup`, without; what is marked "with data" needs the first.
class Model : public released::ModelMembers<Model> {
 public:
  /// Reads and splits the data, and builds the parameters to fit it.
  virtual const Dataset& prepare(const Options& data) = 0;
  /// What `prepare` learned from the data, such as column names and scaling. Training does not change it.
  virtual Archive save_setup() const = 0;
  virtual void load_setup(const Archive& setup) = 0;

  /// What the optimizer trains.
  virtual std::vector<Parameter> parameters() const = 0;
  /// How many numbers it learns: those, unless it fits some by itself.
  virtual Index parameter_count() const;
  /// What training changes: the parameters, unless the model has more.
  virtual Archive save_state() const;
  virtual void load_state(const Archive& state);

  /// With data: trains for one epoch.
  virtual void train(Epoch& epoch) = 0;
  /// Whether several processes can share its training. They can if it takes each step through the `Epoch`,
  /// and draws the randomness of a loss from the `Pass` alone.
  virtual bool supports_data_parallel() const { return false; }
  /// Whether more epochs would change nothing. It follows from the state.
  virtual bool has_converged() const { return false; }
  /// With data: the `val_` scores after an epoch. Empty if nothing is held out for validation.
  virtual Metrics validate() = 0;
  /// The score from `validate` that chooses the best epoch, unless train.monitor names another.
  virtual std::string monitored_metric() const = 0;
  /// With data: the final scores.
  virtual Metrics evaluate() = 0;
  /// Whether lower or higher is better, for each score that can choose an epoch or be compared.
  virtual MetricDirections metric_directions() const { return {}; }
  /// The scores that say most about a run, best first. Reports and comparisons take the first that it has.
  virtual std::vector<std::string> headline_metrics() const = 0;
  /// With data: the learned representation of each input.
  virtual Embedding embedding() = 0;
  /// With data: what the report shows, given `embedding()`. A comparison shows the one named "embedding".
  virtual std::vector<Picture> pictures(const Embedding& points) {
    return {{"embedding", "Embedding", "", Scatter{points}}};
  }

  /// With data: further tables of the result, by the name of their file in a run folder.
  virtual std::map<std::string, Frame> result_frames() { return {}; }

  // On new data, which `data` gives as a file or in memory. By default these throw Unsupported.

  /// The data source whose options `data` has.
  virtual std::string file_source() const { return "table"; }
  /// The scores on all of it.
  virtual Metrics evaluate_on(const Options& data);
  /// The learned representation of each row or node.
  virtual Embedding transform(const Options& data);
  /// What `horo apply` gives for each. By default, the columns of `transform`.
  virtual Frame predict(const Options& data);
  /// `count` draws from a generative model.
  virtual Frame draw(Index count, Random& random);

  // The same as TSV. A model written for release 0.1.0 overrides these, and Session parses its text.

  virtual void apply(const Options& data, std::ostream& out);
  virtual void sample(Index count, Random& random, std::ostream& out);
  virtual std::map<std::string, std::string> tables();
};

/// The first of the model's headline metrics that is among these; empty if none is.
std::string headline_among(const Model& model, const Metrics& metrics);

/// The registry's kind for what `model.type` names.
struct ModelKind {
  static constexpr const char* name = "model";
  using Factory = std::function<std::unique_ptr<Model>(const Options&, const ModelContext&)>;
};

}  // namespace horo
