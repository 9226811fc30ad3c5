// What a run keeps of the user's files, notices of its own, and says of its results.
#include "support/testing.hpp"

namespace horo::testing {
namespace {

const std::string shop_kinds =
    "id,name,parent_id\n1,All,\n2,Toys,1\n3,Kites,2\n4,Food,1\n5,Bread,4\n6,Fruit,4\n";

struct TaxonomyRun {
  Scratch scratch;
  std::string data = scratch.write("kinds.csv", shop_kinds);
  std::string run = scratch / "run";
  RunResult result = completed_run(run, {"hierarchy", "data.path=" + data, "train.epochs=3"});

  Outcome again() const {
    return horo_command({"run", "hierarchy", "data.path=" + data, "train.epochs=1", "--out", run, "--force"});
  }
};

TEST_CASE("only files that Horo wrote are deleted, and those that the user changed are kept") {
  const TaxonomyRun made;
  for (const char* name : {"plots/figure.svg", "predictions.tsv", "plots/embedding.svg"})
    made.scratch.write(std::string("run/") + name, "mine");
  const Outcome outcome =
      GENERATE(true, false) ? made.again() : horo_command({"resume", made.run, "train.epochs=4"});
  CHECK(outcome.status == 0);
  CHECK_HAS(outcome.err, "is kept as embedding.kept-1.svg");
  for (const char* name : {"/plots/figure.svg", "/predictions.tsv", "/plots/embedding.kept-1.svg"})
    CHECK(read_file(made.run + name) == "mine");
}

TEST_CASE("a run of the release loses its own plots and tables, and no others") {
  const TaxonomyRun made;
  std::filesystem::remove(made.run + "/horo_files.json");
  made.scratch.write("run/plots/figure.svg", "mine");
  RunFolder{made.run}.clear();
  CHECK(std::filesystem::exists(made.run + "/plots/figure.svg"));
  CHECK(!std::filesystem::exists(made.run + "/plots/embedding.svg"));
  CHECK(!std::filesystem::exists(made.run + "/embedding.tsv"));
}

TEST_CASE("no command writes over an input, or over a folder that holds no run") {
  const TaxonomyRun made;
  CHECK_HAS(horo_command({"export", made.run, "--format", "npy", "--out", made.data}).err,
            "received the input file");
  CHECK_HAS(
      horo_command({"run", "dlme", "data.path=" + made.run + "/embedding.tsv", "--out", made.run, "--force"})
          .err,
      "holds the input");
  CHECK(read_file(made.data) == shop_kinds);
  const std::string named_alike = made.scratch.write("run/predictions.tsv", shop_kinds);
  CHECK_HAS(horo_command({"run", "hierarchy", "data.path=" + named_alike, "--out", made.run, "--force"}).err,
            "holds the input");
  const std::string compared = made.scratch / "compared";
  horo_command({"compare", "hierarchy", "data.path=" + made.data, "train.epochs=1", "--seeds", "1",
                "--no-tune", "--out", compared});
  for (const std::string& input : {made.data, compared + "/plan.json"})
    CHECK_HAS(horo_command({"report", compared, "--out", input}).err, "received the input file");
  const std::string own = made.scratch.write("project/config.yaml", "mine");
  CHECK_HAS(horo_command({"run", "hierarchy", "--out", made.scratch / "project", "--force"}).err,
            "was not written by Horo");
  CHECK(read_file(own) == "mine");
  made.scratch.write("run/horo_files.json", R"({"format_version": 1, "files": {"../kinds.csv": ""}})");
  CHECK_HAS(made.again().err, "expected one within the folder");
}

TEST_CASE("a file that was cut off is noticed by every command") {
  const TaxonomyRun made;
  const auto cut_off = [&](const std::string& name) {
    const std::string text = read_file(made.run + name);
    write_file(made.run + name, text.substr(0, text.rfind('\n', text.size() - 2) + 1));
  };
  cut_off("/embedding.tsv");
  CHECK_HAS(horo_command({"query", made.run, "nearest", "1"}).err,
            "error: " + made.run + "/embedding.tsv is cut off");
  for (const char* command : {"eval", "report"})
    CHECK_HAS(horo_command({command, made.run}).err, "may be damaged: embedding.tsv");
  CHECK(horo_command({"resume", made.run}).status == 0);
  CHECK(horo_command({"query", made.run, "nearest", "1"}).err.empty());
  cut_off("/config.yaml");
  CHECK_HAS(horo_command({"query", made.run, "nearest", "1"}).err, "config.yaml is missing or cut off");
}

TEST_CASE("a run stores its reading, and its display names reach queries, pictures and new files") {
  const TaxonomyRun made;
  CHECK_HAS(read_file(made.run + "/config.yaml"), "format: parents");
  CHECK_HAS(made.result.input.at(0), "5 edges from 'id' to 'parent_id', with display names from 'name'");
  CHECK_HAS(horo_command({"inspect", made.data}).out, made.result.input.at(0));
  CHECK_HAS(read_file(made.run + "/plots/embedding.svg"), ">Bread<");
  CHECK_HAS(horo_command({"query", made.run, "nearest", "kites"}).out, "\tToys\n");
  CHECK(
      cells_of(horo_command({"apply", made.run, made.scratch.write("new.csv", "Dolls,Toys\n")}).out).size() ==
      2);
  // Another file is not read as the run's own was.
  const std::string tree = made.scratch.write("tree.nwk", "((a,b),c);");
  CHECK(completed_run(made.scratch / "other", {made.run + "/config.yaml", "data.path=" + tree}).parameters ==
        25);
  CHECK(completed_run(made.scratch / "part",
                      {"hierarchy", "data.path=" + made.data, "data.root=Food", "train.epochs=0"})
            .parameters == 15);
}

TEST_CASE("a result that is no better than a guess is a warning in result.json and the report") {
  const Scratch scratch;
  std::string noise = "a,b,label\n";
  std::string links;
  Random random(0);
  for (int row = 0; row < 1000; ++row)
    noise += fmt::format("{},{},k{}\n", random.normal(), random.normal(), row % 10 / 9);
  for (int link = 0; link < 5000; ++link)
    links += fmt::format("{},{}\n", random.below(300), random.below(300));
  const auto warnings_of = [&](const std::string& name, const std::string& data,
                               const std::string& setting = "seed=0") {
    const std::string run = scratch / (name + setting);
    const RunResult result = completed_run(run, {name, "data.path=" + scratch.write(name + ".csv", data),
                                                 "train.epochs=15", setting, "--quiet"});
    CHECK_HAS(read_file(run + "/report.html"), "Warning: ");
    return listed(result.warnings);
  };
  CHECK_HAS(warnings_of("classifier", noise), "not clearly above the 0.5 of a guess");
  CHECK_HAS(warnings_of("classifier", noise, "model.calibrate=false"),
            "not clearly above the 0.900 of always naming the largest class");
  CHECK_HAS(warnings_of("network", links), "not clearly above the 0.5 of chance");
  CHECK_HAS(warnings_of("vae", noise, "model.beta=100"), "the latent space has collapsed");
  CHECK(
      completed_run(scratch / "sound", {"classifier", "train.epochs=2", "baselines=false"}).warnings.empty());
}

TEST_CASE("links that a run held out are not ranked against new ones") {
  const Scratch scratch;
  std::array<std::string, 2> old_and_new;
  for (int a = 0; a < 60; ++a) {
    for (int b = a / 10 * 10; b < a; ++b) old_and_new.at(a % 10 == 1 ? 1 : 0) += fmt::format("{},{}\n", a, b);
  }
  completed_run(scratch / "run", {"network", "data.path=" + scratch.write("old.csv", old_and_new[0]),
                                  "data.holdout=0.2", "train.epochs=50", "train.monitor=last"});
  CHECK(
      Session::load(scratch / "run").evaluate(Path(scratch.write("new.csv", old_and_new[1]))).at("test_map") >
      0.95);
}

TEST_CASE("a multiple of an automatic setting is of the number that it comes to") {
  const Plan plan = make_plan({.experiment = "hierarchy",
                               .vary = {"model.dim=2,5"},
                               .tune = {"train.epochs=0.333x", "model.temperature=2x", "model.start_scale=3x",
                                        "model.angular_rate=2x"}},
                              registry(), {});
  const auto tuned_in = [&](int arm) { return settings_text(plan.arms.at(arm).trials.at(0).tuned); };
  CHECK(tuned_in(0) == "train.epochs=34, model.temperature=0.5, model.start_scale=3, model.angular_rate=0");
  CHECK(tuned_in(1) == "train.epochs=34, model.temperature=0.5, model.start_scale=3, model.angular_rate=0.5");
  CHECK_REFUSED(make_plan({.experiment = "classifier", .tune = {"train.refit=2x"}}, registry(), {}),
                "only for a key that holds a number");
}

TEST_CASE("in a search of the user's own, flat space spends the trials of c on finer rates") {
  const Plan plan =
      make_plan({.experiment = "classifier", .tune = {"optimizer.lr=0.3x,1x,3x", "geometry.c=0.1,1,4"}},
                registry(), {});
  std::set<double> rates;
  for (const Trial& trial : plan.arms.at(0).trials) rates.insert(std::stod(trial.tuned.at(0).second));
  CHECK(rates.size() == plan.arms.at(1).trials.size());
  CHECK(rates == std::set{0.0015, 0.00224, 0.00335, 0.005, 0.00721, 0.00866, 0.0104, 0.0125, 0.015});
}

}  // namespace
}  // namespace horo::testing
