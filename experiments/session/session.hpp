#pragma once

#include <iosfwd>
#include <map>
#include <memory>

#include <horo/experiments/runs/run_result.hpp>
#include <horo/experiments/session/input.hpp>
#include <horo/experiments/settings/standard_registry.hpp>
#include <horo/experiments/training/built_model.hpp>
#include <horo/experiments/training/observer.hpp>

namespace horo {

/// An experiment and its model, from training to use. It writes no file unless `save` is called, and reads
/// only those that the experiment or an Input names. One thread at a time may use it.
///
///     Session session("classifier", {"data.label=species"});
///     session.fit(frame);
///     const Frame predictions = session.predict(new_rows);
class Session {
 public:
  /// The name of a shipped experiment or a YAML file, with KEY=VALUE overrides. The settings are checked once
  /// the data is given.
  explicit Session(const std::string& experiment, const std::vector<std::string>& overrides = {},
                   Registry registry = standard_registry(), Observer observer = {});
  explicit Session(const Options& experiment, Registry registry = standard_registry(),
                   Observer observer = {});
  /// A trained model without its data, from a run folder or from what `checkpoint` gave.
  static Session load(const Path& folder, Registry registry = standard_registry(), Observer observer = {});
  static Session load(const Archive& checkpoint, Registry registry = standard_registry(),
                      Observer observer = {});

  Session(Session&&) noexcept;
  Session& operator=(Session&&) noexcept;
  ~Session();

  // Training. Afterwards the model is that of the best epoch. If the observer stops it, the result's status
  // is "interrupted". If it fails, the error is thrown, and the model and the checkpoint can still be used.

  /// Trains a new model.
  RunResult fit(const Input& data = {});
  /// Trains on from the last epoch, on the same data, until there are `epochs` in all.
  RunResult resume(const Input& data, Index epochs);
  /// The two steps of those. The first reads the data and checks the settings. The second, `train`, runs the
  /// epochs that are left, and scores the model.
  void prepare_fit(const Input& data = {});
  void prepare_resume(const Input& data = {});
  RunResult train();

  // Using the model. The settings of these inputs are data.* alone, and say how to read them.

  /// The learned representation of each row or node. An embedding of a graph places new nodes, and gives
  /// those.
  Embedding transform(const Input& data) const;
  /// The columns of `horo apply`.
  Frame predict(const Input& data) const;
  /// The scores on all of `data`. With no data, those on the experiment's own, by its split.
  Metrics evaluate(const Input& data = {}) const;
  /// Draws from a mixture, a flow or a VAE, in the columns of the training data.
  Frame sample(Index count, std::uint64_t seed = 0) const;
  /// The same two as TSV. Draws are written in batches, so their number is not limited by memory.
  void write_predictions(const Input& data, std::ostream& out) const;
  void write_sample(Index count, std::uint64_t seed, std::ostream& out) const;

  // What training gave.

  /// A checkpoint holds no scores, so those of a session that is loaded from one are empty.
  const RunResult& result() const;
  History history() const;
  /// The representation of the training data, and further tables by their file names. They need a completed
  /// run or its folder. An interrupted session has the embedding of its best epoch.
  Embedding embedding() const;
  std::map<std::string, Frame> tables() const;
  /// A name for people for each row of the embedding, if its names are ids; otherwise empty.
  std::vector<std::string> display_names() const;
  /// The checked settings.
  Options experiment() const { return model().experiment; }
  /// The model that was built from them. Every call that trains or prepares invalidates the reference.
  const BuiltModel& model() const;

  /// All that `load` needs. Archive::bytes serialises it.
  Archive checkpoint() const;
  /// Writes a run folder, which every command of `horo` opens. A session that was loaded from a checkpoint
  /// must be resumed first. The folder must be new or empty, unless `replace` is set.
  void save(const Path& folder, bool replace = false) const;

 private:
  friend class RunWriter;
  struct State;

  explicit Session(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace horo
