#include <locale>
#include <regex>

#include <horo/framework/config/released_keys.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

Path stored(const std::string& name) { return source_file("tests/stored") / name; }

// The settings that lead a stored run to its data, which has moved since.
std::vector<std::string> relocated_data(const Options& data) {
  std::vector<std::string> settings;
  for (const char* key : {"path", "features"}) {
    if (data.has(key))
      settings.push_back(
          fmt::format("data.{}={}", key, (stored("data") / data.path(key).filename()).string()));
  }
  return settings;
}

TEST_CASE("stored runs of every model open whole, and go on training") {
  std::set<std::string> models;
  std::vector<std::filesystem::directory_entry> runs;
  for (const char* folder : {"format_1", "unreleased"})
    std::ranges::copy(std::filesystem::directory_iterator(stored(folder)), std::back_inserter(runs));
  for (const auto& entry : runs) {
    INFO(entry.path().string());
    const Scratch scratch;
    std::filesystem::copy(entry.path(), scratch / "moved");
    const SavedRun saved(scratch / "moved", registry());
    const RunResult result = RunResult::read(saved.folder().result());
    models.insert(result.model);
    CHECK(saved.model().parameter_count() == result.parameters);
    // Otherwise a comparison would take the same run of today for another.
    Config as_stored = parse_yaml(read_file(saved.folder().config()), {});
    upgrade_released_keys(as_stored);
    for (const auto& [key, value] : distinguishing_settings(saved.experiment().config())) {
      CAPTURE(key);
      CHECK(std::ranges::count(distinguishing_settings(as_stored), key,
                               &std::pair<std::string, std::string>::first) == 1);
    }

    std::vector<std::string> settings = relocated_data(saved.experiment().section("data"));
    std::vector<std::string> plot{"plot", scratch / "moved", "--out", scratch / "points.svg"};
    plot.insert(plot.end(), settings.begin(), settings.end());
    CHECK(horo_command(plot).status == 0);
    const BuiltModel trained = saved.model_with_data(settings);
    CHECK(trained.model->embedding().names == saved.embedding().names);
    CHECK_CLOSE(trained.model->embedding().values, saved.embedding().values, 1e-5);
    CHECK(trained.model->evaluate().at(result.headline) ==
          Approx(result.metrics.at(result.headline)).epsilon(1e-4));

    const std::string history = read_file(saved.folder().history());
    settings.insert(settings.begin(), {"resume", scratch / "moved", "train.epochs=3"});
    CHECK(horo_command(settings).status == 0);
    CHECK(read_file(saved.folder().history()).starts_with(history));
  }
  for (const std::string& model : registry().names(ModelKind::name)) CHECK(models.contains(model));
}

void check_same_table(const std::string& text, const Path& expected_file) {
  const auto rows = cells_of(text);
  const auto expected = cells_of(read_file(expected_file));
  REQUIRE(rows.size() == expected.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    REQUIRE(rows[i].size() == expected[i].size());
    for (std::size_t j = 0; j < rows[i].size(); ++j) {
      if (const auto number = parse_number(expected[i][j])) {
        CHECK(parse_number(rows[i][j]).value_or(NAN) == Approx(*number).epsilon(1e-4).margin(1e-6));
      } else {
        CHECK(rows[i][j] == expected[i][j]);
      }
    }
  }
}

TEST_CASE("stored runs give the predictions and the draws that the release gave") {
  const std::map<std::string, std::string> inputs{
      {"classifier", "table.csv"}, {"vae", "table.csv"},          {"dlme", "table.csv"},
      {"mixture", "points.csv"},   {"flow", "points.csv"},        {"links", "tree.csv"},
      {"nodes", "tree.csv"},       {"hierarchy", "new_leaf.csv"}, {"heterogeneous", "new_paper.csv"}};
  for (const auto& [run, file] : inputs) {
    INFO(run);
    std::vector<std::string> command{"apply", stored("format_1") / run, stored("data") / file};
    if (file == "tree.csv") command.push_back("data.features=" + stored("data/table.csv").string());
    check_same_table(horo_command(command).out, stored("format_1_outputs") / (run + ".apply.tsv"));
  }
  for (const std::string run : {"mixture", "flow", "vae"}) {
    INFO(run);
    check_same_table(horo_command({"sample", stored("format_1") / run, "-n", "5"}).out,
                     stored("format_1_outputs") / (run + ".sample.tsv"));
  }
}

TEST_CASE("a stored comparison is resumed, takes more seeds, and is reported beside new runs") {
  const Scratch scratch;
  const std::string folder = scratch / "comparison";
  const std::string data = stored("data/tree.csv");
  std::filesystem::copy(stored("format_1_comparison"), folder, std::filesystem::copy_options::recursive);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().filename() != "plan.json" && entry.path().filename() != "config.yaml") continue;
    write_file(entry.path(),
               std::regex_replace(read_file(entry.path()), std::regex("/tmp/horo-format-1/tree.csv"), data));
  }
  const Outcome resumed = horo_command({"resume", folder});
  CHECK_HAS(resumed.err, "8 runs, of which 8 are done");
  CHECK_HAS(resumed.out, "+0.2315 [-0.1384, +0.6015]");

  const Outcome longer = horo_command({"compare", source_file("tests/release/configs/hierarchy.yaml"),
                                       "data.path=" + data, "model.dim=2", "train.epochs=2", "--seeds", "3",
                                       "--tune", "model.near=0.1,0.3", "--out", folder});
  CHECK(longer.status == 0);
  CHECK_HAS(longer.err, "12 runs, of which 8 are done");
  CHECK(compare_runs({folder + "/arm2-poincare/seed0-try1", folder + "/arm2-poincare/seed2-try1"})
            .arms.size() == 1);
}

TEST_CASE("a run that was killed before its first checkpoint starts afresh") {
  const Scratch scratch;
  completed_run(scratch / "whole", {"classifier", "train.epochs=1"});
  scratch.write("early/config.yaml", read_file(scratch / "whole/config.yaml"));
  scratch.write("early/checkpoint.safetensors.partial", "half");
  CHECK(horo_command({"resume", scratch / "early"}).status == 0);
  CHECK((read_file(scratch / "early/checkpoint.safetensors") ==
         read_file(scratch / "whole/checkpoint.safetensors")));
  scratch.write("earlier/config.yaml.partial", "half");
  CHECK(horo_command({"run", "classifier", "train.epochs=0", "--out", scratch / "earlier"}).status == 0);
}

// Groups digits with spaces and has a decimal comma, as French does.
struct French : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return ' '; }
  std::string do_grouping() const override { return "\3"; }
};

TEST_CASE("the locale of a program changes nothing that is read or written") {
  const Scratch scratch;
  const auto files_of = [&](const std::string& folder) {
    completed_run(scratch / folder, {"classifier", "train.epochs=1", "train.batch_size=1000"});
    CHECK(horo_command({"resume", scratch / folder, "train.epochs=2"}).status == 0);
    std::string all = horo_command({"query", scratch / folder, "nearest", "1500"}).out;
    for (const char* file :
         {"config.yaml", "history.csv", "embedding.tsv", "checkpoint.safetensors", "plots/embedding.svg"})
      all += read_file(Path(scratch / folder) / file);
    return all;
  };
  const std::string plain = files_of("plain");
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new French));
  const std::string french = files_of("french");
  std::locale::global(before);
  CHECK((french == plain));
}

}  // namespace
}  // namespace horo::testing
