#pragma once

#include <optional>

#include <horo/experiments/runs/run_folder.hpp>
#include <horo/experiments/session/session.hpp>
#include <horo/experiments/training/training_loop.hpp>

namespace horo {

/// Members are destroyed from the last, so each may refer to those above it.
struct Session::State {
  Registry registry;
  Observer observer;
  /// What `fit` starts from, unchecked.
  Config settings;
  /// Set if the session was loaded, until it is prepared; the folder only if it came from one.
  std::optional<Archive> loaded = std::nullopt;
  std::optional<RunFolder> folder = std::nullopt;

  /// What the model's log has been told. It is shared, so that a refused input leaves the earlier one's
  /// alone.
  struct Messages {
    std::vector<std::string> notes;
    std::vector<std::string> warnings;
  };
  std::shared_ptr<Messages> messages = nullptr;

  /// Null until the model is first needed.
  std::unique_ptr<BuiltModel> built = nullptr;
  /// Null until it has data.
  std::unique_ptr<TrainingLoop> loop = nullptr;
  /// Whether the model holds the loop's latest state. After training it holds the best one.
  bool ready_to_train = false;
  RunResult result = {};
  /// Set once training has completed, or when that of an interrupted run is asked for.
  std::optional<Embedding> embedding = std::nullopt;
  std::map<std::string, Frame> frames = {};

  /// Names the checkpoint in messages.
  std::string source() const { return folder ? folder->path.string() : "the checkpoint"; }
  std::optional<Archive> checkpoint() const { return loop ? loop->checkpoint() : loaded; }
  /// The settings that the checkpoint goes on with, for this input.
  Options continued(const Input& input, const Archive& checkpoint) const;

  /// From a checkpoint, or from the start if there is none.
  void prepare(const Input& input, const std::optional<Archive>& from);
  void run_epochs();
  /// Scores the best epoch's model and the plain methods, and returns the embedding.
  Embedding score();
  /// Records their geometry in the result.
  void describe(const Embedding& points);
  void conclude();
  void update_result();
  /// The observer's log, which also writes into `record`.
  Log recording_log(const std::shared_ptr<Messages>& record) const;
};

}  // namespace horo
