#pragma once

#include <optional>

#include <horo/experiments/cli/terminal.hpp>
#include <horo/experiments/session/session.hpp>
#include <horo/framework/config/registry.hpp>
#include <horo/framework/io/files.hpp>

// Internal: what each command does, once its arguments are parsed. Each returns the exit status.
namespace horo::cli {

enum ExitStatus : std::uint8_t { success = 0, run_failed = 1, bad_input = 2, interrupted = 130 };

struct Arguments {
  /// The first positional argument: an experiment, a run folder, a kind or a name.
  std::string subject;
  std::string file;
  std::vector<std::string> overrides;
  std::string out;
  std::string question;
  std::vector<std::string> names;
  std::string format;
  std::string metric;
  std::string node_type;
  std::string colour;
  std::string centre;
  std::string device;
  std::vector<std::string> vary;
  std::vector<std::string> tune;
  std::vector<std::string> plugins;
  std::optional<Index> count;
  Index seed = 0;
  int threads = 0;
  int jobs = 0;
  bool force = false;
  bool quiet = false;
  bool dry_run = false;
  bool markdown = false;
  bool flat = false;
  bool no_tune = false;
};

struct Invocation {
  Arguments arguments;
  Registry& registry;
  Terminal& terminal;
};

/// Writes to --out, which must not be a file of the run, its data or a file that the command reads, or else
/// to standard output.
void write_output(const Arguments& arguments, const std::function<void(std::ostream&)>& write);

/// The experiment on the command line with its overrides, unchecked. The plugins that it lists are loaded.
Config read_experiment_and_plugins(const Invocation& call);

/// The run in the folder that the first argument names.
Session load_session(const Invocation& call);

/// The command that continues the run or the comparison in `folder`.
std::string resume_command(const Path& folder, const Registry& registry);

ExitStatus run(const Invocation& call);
ExitStatus resume(const Invocation& call);
ExitStatus compare(const Invocation& call);
ExitStatus resume_comparison(const Invocation& call);
ExitStatus report(const Invocation& call);
ExitStatus eval(const Invocation& call);
ExitStatus apply(const Invocation& call);
ExitStatus sample(const Invocation& call);
ExitStatus query(const Invocation& call);
ExitStatus pseudotime(const Invocation& call);
ExitStatus export_embedding(const Invocation& call);
ExitStatus export_anndata(const Invocation& call);
ExitStatus plot(const Invocation& call);
ExitStatus inspect(const Invocation& call);
ExitStatus list(const Invocation& call);
ExitStatus describe(const Invocation& call);
ExitStatus check_layer(const Invocation& call);
ExitStatus check_geometry(const Invocation& call);

}  // namespace horo::cli
