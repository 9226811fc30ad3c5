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
  /// With data: the final scores. Name them so that `lower_is_better` knows their direction.
  virtual Metrics evaluate() = 0;
  /// The scores that say most about a run, best first. Reports and comparisons take the first that it has.
  virtual std::vector<std::string> headline_metrics() const = 0;
  /// With data: the learned representation of each input.
  virtual Embedding embedding() = 0;
  /// With data: what the report shows, given `embedding()`. A comparison shows the one named "embedding".
  virtual std::vector<Picture> pictures(const Embedding& points) {
    return {{"embedding", "Embedding", "", Scatter{points}}};
  }

  /// With data: further tables for the run folder, as the text of each by the name of its file.
  virtual std::map<std::string, std::string> tables() { return {}; }

  /// The data source that reads the files of `horo eval` and `horo apply`.
  virtual std::string file_source() const { return "table"; }
  /// Scores on all of another file. By default, this, `apply` and `sample` refuse.
  virtual Metrics evaluate_on(const Options& data);
  /// Writes what the model makes of each row of another file, as TSV with a header.
  virtual void apply(const Options& data, std::ostream& out);
  /// Writes `count` draws from a generative model, likewise.
  virtual void sample(Index count, Random& random, std::ostream& out);
};

/// The first of the model's headline metrics that is among these; empty if none is.
std::string headline_among(const Model& model, const Metrics& metrics);

/// The registry's kind for what `model.type` names.
struct ModelKind {
  static constexpr const char* name = "model";
  using Factory = std::function<std::unique_ptr<Model>(const Options&, const ModelContext&)>;
};

}  // namespace horo
