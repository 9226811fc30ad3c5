// The grammar of the command line. This is the only file that uses CLI11.
#include <csignal>
#include <iostream>

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>

#include <horo/experiments/cli/command_line.hpp>
#include <horo/experiments/cli/commands.hpp>
#include <horo/experiments/cli/worker.hpp>
#include <horo/experiments/distributed/ranks.hpp>
#include <horo/experiments/settings/plugin.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/device/steps.hpp>

namespace horo {
namespace {

using Command = cli::ExitStatus (*)(const cli::Invocation&);

class Grammar {
 public:
  Grammar() {
    app_.set_version_flag("--version", "horo " HORO_VERSION);
    app_.require_subcommand(1);
    app_.footer("Start with: horo run classifier");
    add_training_commands();
    add_comparison_commands();
    add_saved_run_commands();
    add_embedding_commands();
    add_catalogue_commands();
  }

  // Returns the exit status if there is nothing more to do, as after --help or a mistake.
  std::optional<int> parse(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
      return std::nullopt;
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() == 0) return app_.exit(error);
      if (argc == 1) {
        std::cerr << app_.help();
      } else if (app_.get_subcommands().empty()) {
        std::cerr << fmt::format("error: received {}, expected a command: {}.{}\n", excerpt(argv[1]),
                                 listed(names_), suggestion(argv[1], names_));
      } else {
        std::cerr << fmt::format("error: {}; see horo {} --help\n", error.what(),
                                 app_.get_subcommands().front()->get_name());
      }
      return cli::bad_input;
    }
  }

  Command command = nullptr;
  cli::Arguments arguments;

 private:
  CLI::App* add(const std::string& name, const std::string& help, Command action) {
    names_.push_back(name);
    CLI::App* added = app_.add_subcommand(name, help)->callback([this, action] { command = action; });
    added->add_option("--plugin", arguments.plugins, "A library to load, which adds layers and the like")
        ->allow_extra_args(false);
    return added;
  }

  // A command that takes --threads, --device and --quiet, and works on what its first argument names.
  CLI::App* add_work(const std::string& name, const std::string& help, Command action,
                     const std::string& subject, const std::string& subject_help) {
    constexpr int most_threads = 1024;
    CLI::App* work = add(name, help, action);
    work->add_option(subject, arguments.subject, subject_help)->required();
    work->add_option("--threads", arguments.threads, "How many threads to use; all cores by default")
        ->check(CLI::Range(1, most_threads));
    work->add_option("--device", arguments.device,
                     "cpu by default, or cuda for an NVIDIA GPU. cuda has not yet been run on real hardware")
        ->transform(CLI::IsMember({"cpu", "cuda"}, CLI::ignore_case));
    work->add_flag("-q,--quiet", arguments.quiet, "Show no progress or notes, only warnings and errors");
    return work;
  }

  void add_overrides(CLI::App* to, const std::string& help) {
    to->add_option("SETTINGS", arguments.overrides, "KEY=VALUE: " + help);
  }

  void add_training_commands() {
    CLI::App* run = add_work("run", "Train an experiment", cli::run, "EXPERIMENT",
                             "A YAML file, or a name from `horo list experiments`");
    add_overrides(run, "settings to change, such as geometry.type=euclidean");
    run->add_option("--out", arguments.out, "The run folder; a new one under runs/ by default");
    run->add_flag("--force", arguments.force, "Replace the run that is in --out");
    run->add_flag("--dry-run", arguments.dry_run,
                  "Check the settings and the data, print the settings and parameters, and stop");

    CLI::App* resume = add_work("resume", "Continue a run or a comparison", cli::resume, "RUN", "Its folder");
    add_overrides(resume, "such as train.epochs=100");
    add_jobs(resume);
  }

  void add_jobs(CLI::App* to) {
    to->add_option(
          "--jobs", arguments.jobs,
          "How many runs of a comparison execute at once; by default one for each thread, or one on a GPU")
        ->check(CLI::Range(1, 1024));
  }

  void add_comparison_commands() {
    CLI::App* compare =
        add_work("compare", "Compare geometries, or any settings, over several seeds", cli::compare,
                 "EXPERIMENT", "A YAML file, or a name from `horo list experiments`");
    add_overrides(compare, "settings for all arms");
    compare->add_option("--vary", arguments.vary, "KEY=A,B: the arms; flat space and the ball by default")
        ->allow_extra_args(false);
    auto* tune =
        compare
            ->add_option(
                "--tune", arguments.tune,
                "KEY=A,B: each arm's search, in place of the experiment's own; 3x is 3 times its value")
            ->allow_extra_args(false);
    compare->add_flag("--no-tune", arguments.no_tune, "Run no search")->excludes(tune);
    compare->add_option("--seeds", arguments.count, "How many seeds; 5 by default");
    compare->add_option("--metric", arguments.metric,
                        "The score to compare; the model's main one by default");
    compare->add_option("--out", arguments.out,
                        "The folder; a new one under runs/ by default. The same plan continues there");
    compare->add_flag("--force", arguments.force, "Replace the comparison that is in --out");
    compare->add_flag("--dry-run", arguments.dry_run,
                      "Check the settings and the data, print the plan, and stop");
    add_jobs(compare);

    CLI::App* report = add("report", "Compare finished runs", cli::report);
    report->add_option("RUN", arguments.names, "Run folders")->required();
    report->add_option("--metric", arguments.metric,
                       "The score to compare; the first run's main one by default");
    report->add_option(
        "--out", arguments.out,
        "The page to write; by default, a new folder under runs/ with the tables and plots too");
  }

  void add_saved_run_commands() {
    add_overrides(add_work("eval", "Print a saved run's metrics as JSON", cli::eval, "RUN", "A run folder"),
                  "data.path=FILE scores all of another file");

    CLI::App* apply =
        add_work("apply", "Predict, encode or embed new data, as TSV", cli::apply, "RUN", "A run folder");
    apply->add_option("FILE", arguments.file, "The new data")->required();
    add_overrides(apply, "how to read the file, such as data.header=false");
    apply->add_option("--out", arguments.out, "The file to write; standard output by default");

    CLI::App* sample = add_work("sample", "Draw from a mixture, a flow or a VAE, as TSV", cli::sample, "RUN",
                                "A run folder");
    sample->add_option("-n", arguments.count, "How many draws; 1000 by default")
        ->check(CLI::Range(1, 1 << 30));
    sample->add_option("--seed", arguments.seed, "The random seed; 0 by default")
        ->check(CLI::NonNegativeNumber);
    sample->add_option("--out", arguments.out, "The file to write; standard output by default");
  }

  void add_embedding_commands() {
    CLI::App* query =
        add_work("query", "Ask an embedding for neighbours, distances, relatives or likely links", cli::query,
                 "SOURCE", "A run folder, or a word2vec file of points in the unit ball");
    query
        ->add_option(
            "QUESTION", arguments.question,
            "distance, is-a, kind-of, link and linked take two names; missing and doubtful one or none; the "
            "others one")
        ->required()
        ->transform(CLI::IsMember({"nearest", "ancestors", "descendants", "distance", "is-a", "link",
                                   "pseudotime", "missing", "parents", "kind-of", "linked", "doubtful"},
                                  CLI::ignore_case));
    query->add_option("NAMES", arguments.names, "Names of points; put -- before one that starts with a dash");
    query->add_option("--file", arguments.file,
                      "In place of NAMES: a file with the names of one question in each row");
    query
        ->add_option("-k", arguments.count,
                     "The most answers to a question; by default 10, 5 for parents, or all for ancestors")
        ->check(CLI::Range(1, 1 << 30));
    query->add_option("--type", arguments.node_type,
                      "For nearest, in a heterogeneous network: only nodes of this type");
    query->add_flag("--flat", arguments.flat, "The word2vec file holds ordinary vectors");

    CLI::App* export_run = add_work("export", "Write a run's embedding for other tools",
                                    cli::export_embedding, "RUN", "A run folder");
    export_run
        ->add_option("--format", arguments.format,
                     "word2vec is text that gensim loads; npy has the rows of embedding.tsv; h5ad is the "
                     "run's input with them in obsm; distances is an npy of those between all rows")
        ->required()
        ->transform(CLI::IsMember({"word2vec", "npy", "h5ad", "distances"}, CLI::ignore_case));
    export_run->add_option("--out", arguments.out, "The file to write")->required();
    add_overrides(export_run, "for h5ad: data.path=FILE, if the input has moved");

    CLI::App* plot = add_work("plot", "Draw a run's points for a paper, and print the caption", cli::plot,
                              "RUN", "A run folder");
    plot->add_option("--color,--colour", arguments.colour,
                     "A column, a gene, or pseudotime from --center; the labels by default");
    plot->add_option("--center,--centre", arguments.centre,
                     "What to put in the middle: a row, a label, or COLUMN=VALUE");
    plot->add_option("--out", arguments.out, "The file to write: .svg or .png")->required();
    add_overrides(plot, "data.path=FILE, if the input has moved");

    add_overrides(add_work("inspect", "Show how a file is read, and how tree-like it is", cli::inspect,
                           "FILE", "A table, a hierarchy or a network, in any format"),
                  "how to read the file, such as data.type=table");
  }

  void add_catalogue_commands() {
    CLI::App* list = add("list", "List experiments, models, layers and the rest", cli::list);
    list->add_option("KIND", arguments.subject, "Only this kind, such as layers");
    list->add_flag("--markdown", arguments.markdown, "Print every option of everything, as Markdown");
    add("describe", "Show the options of something, with types, defaults and meanings", cli::describe)
        ->add_option("NAME", arguments.subject, "A name from `horo list`, or a section such as train")
        ->required();

    CLI::App* check =
        add_work("check-layer", "Check a layer's gradients, outputs and saving in each geometry",
                 cli::check_layer, "NAME", "A name from `horo list layers`");
    add_overrides(check, "the layer's options, such as dim=8");
    check->add_option("--input-dim", arguments.count, "The dimension of its input; 5 by default")
        ->check(CLI::Range(1, 1024));

    CLI::App* laws = add_work("check-geometry", "Check a geometry's axioms and derivatives",
                              cli::check_geometry, "NAME", "A name from `horo list geometries`");
    add_overrides(laws, "the geometry's options, such as k=2");
    laws->add_option("--dim", arguments.count, "The dimension; 5 by default")->check(CLI::Range(1, 64));
  }

  CLI::App app_{"Deep learning in which geometry is a setting.", "horo"};
  std::vector<std::string> names_;
};

int report_error(const std::exception_ptr& thrown) {
  const auto fail = [](std::string_view message, cli::ExitStatus status) {
    std::cerr << fmt::format("error: {}\n", message);
    return status;
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    return fail(error.what(), cli::bad_input);
  } catch (const Interrupted& error) {
    return fail(error.what(), cli::interrupted);
  } catch (const std::bad_alloc&) {
    return fail("out of memory; try a smaller model, batch or data set", cli::run_failed);
  } catch (const std::exception& error) {
    return fail(error.what(), cli::run_failed);
  } catch (...) {
    return fail("added code threw something that is not a std::exception", cli::run_failed);
  }
}

int run_command(int argc, const char* const* argv, const Registry& registry, Ranks* ranks) {
  Grammar grammar;
  if (const auto status = grammar.parse(argc, argv)) return *status;
  Terminal terminal(grammar.arguments.quiet, ranks);
  Registry extended = registry;
  for (const std::string& plugin : grammar.arguments.plugins) load_plugin(extended, plugin);
  const int threads = grammar.arguments.threads;
  cli::ExitStatus status = cli::success;
  const std::string& asked = grammar.arguments.device;
  const Device device = asked.empty() ? current_device() : asked == "cuda" ? Device::cuda : Device::cpu;
  describe(device);  // Refuses a missing GPU before any file is touched.
  with_threads(threads == 0 && ranks != nullptr ? ranks->own_cores() : threads, [&] {
    const DeviceScope scope(device, terminal.observer().log);
    status = grammar.command({grammar.arguments, extended, terminal});
  });
  if (!std::cout.flush()) throw Error("cannot write to standard output");
  return status;
}

// Only the leader prints or fails, so that the launcher kills no rank before the run is saved.
int run_as_rank(int argc, const char* const* argv, const Registry& registry, Ranks& ranks) {
  int status = cli::success;
  std::exception_ptr error;
  try {
    const std::vector<std::string> lines =
        ranks.gather(fmt::to_string(fmt::join(argv + 1, argv + argc, " ")));
    if (const auto other = std::ranges::adjacent_find(lines, std::not_equal_to()); other != lines.end()) {
      throw InputError(
          "received {} and {}, expected one command on all ranks; HORO_MPI=off runs each by itself",
          excerpt(other[0]), excerpt(other[1]));
    }
    if (ranks.leads()) {
      status = run_command(argc, argv, registry, &ranks);
    } else {
      Terminal terminal(true, &ranks);
      run_worker(registry, terminal.observer());
    }
  } catch (...) {
    error = std::current_exception();
  }
  const std::exception_ptr remote_error = ranks.leave(error);
  if (!error && status == cli::success) error = remote_error;
  return error && ranks.leads() ? report_error(error) : status;
}

}  // namespace

int run_command_line(int argc, const char* const* argv, const Registry& registry) try {
  // Past `ulimit -f`, a write should fail as on a full disk, and not kill the process.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  const std::unique_ptr<Ranks> ranks = Ranks::join();
  return ranks ? run_as_rank(argc, argv, registry, *ranks) : run_command(argc, argv, registry, nullptr);
} catch (...) {
  return report_error(std::current_exception());
}

}  // namespace horo
