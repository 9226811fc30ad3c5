#pragma once

#include <horo/experiments/runs/run_folder.hpp>
#include <horo/experiments/training/built_model.hpp>
#include <horo/framework/data/frame.hpp>

// From a checkpoint back to a model. `source` names the checkpoint or its folder in messages.

namespace horo {

/// Warns of damaged files in the folder, and if the registry's plugins are other builds than the run was
/// trained with.
Archive read_checkpoint(const RunFolder& folder, const Registry& registry, const Log& log);
void warn_if_unfinished(const RunFolder& folder, const Log& log);

/// The unchecked settings that it was trained with.
Config settings_in(const Archive& checkpoint, const std::string& source);
/// Checks `settings`. Throws if they differ from the checkpoint's in anything but the length of training or
/// the location of the data.
Options continued_experiment(Config settings, const Archive& checkpoint, const Registry& registry,
                             const std::string& source);

/// Gives a new model the checkpoint's setup and best state, without data.
void restore_without_data(const BuiltModel& built, const Archive& checkpoint);
/// Gives a prepared model the best state. Throws unless its data and split are those of the checkpoint.
void restore_with_data(const BuiltModel& built, const Archive& checkpoint, const std::string& source);

/// The contents of embedding.tsv, in float64. Of the run's plugins, it needs only that of the geometry.
Embedding read_run_embedding(const RunFolder& folder, const Archive& checkpoint, const Registry& registry);

/// One for each row of that; empty if the run has none.
std::vector<std::string> read_display_names(const RunFolder& folder);

/// The tables that the model wrote in a run folder, by their file names.
std::map<std::string, Frame> read_tables(const RunFolder& folder);

}  // namespace horo
