#pragma once

#include <horo/experiments/runs/run_folder.hpp>
#include <horo/experiments/session/session.hpp>
#include <horo/experiments/training/built_model.hpp>

namespace horo {

/// A run folder, opened for use. The registry must outlive it. `Session::load` does the same and more.
class SavedRun {
 public:
  SavedRun(const Path& folder, const Registry& registry, Log log = {});

  /// Its config.yaml with KEY=VALUE overrides. Throws if that differs from the settings of the checkpoint in
  /// anything but the length of training or the place of the data.
  Options experiment(const std::vector<std::string>& overrides = {}) const;
  /// The trained model, without its data.
  BuiltModel model() const;
  /// The trained model with its data, which must not have changed.
  BuiltModel model_with_data(const std::vector<std::string>& overrides = {}) const;

  /// The scores on the run's own data or, if the overrides give data.path, on all of that file.
  Metrics evaluate(const std::vector<std::string>& overrides = {}) const;
  /// Writes what the model makes of each row of `file`. Overrides may say how that file is to be read.
  void apply(const Path& file, std::ostream& out, const std::vector<std::string>& overrides = {}) const;
  /// Writes `count` draws from a generative model.
  void sample(Index count, std::uint64_t seed, std::ostream& out) const;
  /// The contents of embedding.tsv, in float64.
  Embedding embedding() const;

  const RunFolder& folder() const { return folder_; }
  const Archive& checkpoint() const { return checkpoint_; }

 private:
  Session session() const;

  RunFolder folder_;
  const Registry* registry_;
  Log log_;
  Archive checkpoint_;
};

}  // namespace horo
