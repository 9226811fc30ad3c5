// The settings, starters and flags of release 0.1.0 are still accepted.
#include <sstream>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

Path released(const std::string& name) { return source_file("tests/release") / name; }

// An experiment that has a component of this kind and name, and the key under which its options lie.
std::pair<std::vector<std::string>, std::string> experiment_with(const std::string& kind,
                                                                 const std::string& name) {
  std::vector<std::string> settings{"data=generated_graph", "model=graph_embedding"};
  if (kind == "experiment") return {settings, ""};
  const std::map<std::string, std::string> nested{
      {"layer", "model.layers.0"}, {"loss", "model.loss"}, {"schedule", "train.schedule"}};
  const std::string key = nested.contains(kind) ? nested.at(kind) : kind;
  if (kind == "layer" || kind == "loss") settings.emplace_back("model={type: classifier, layers: [relu]}");
  settings.push_back(fmt::format("{}={}", key, name));
  for (const Option& option : registry().find(kind, name)->options) {
    if (option.fallback == Option::required)
      settings.push_back(fmt::format("{}.{}={}", key, option.name, option.type.is_list ? "[relu]" : "5"));
  }
  return {settings, key + "."};
}

// For a key that has no default.
std::string value_of_type(const std::string& type) {
  if (type == "data") return "generated_graph";
  if (type == "model") return "graph_embedding";
  if (type.starts_with("list")) return "[relu]";
  return type.starts_with("a whole number") ? "10" : "0.5";
}

TEST_CASE("every released key takes its released values") {
  std::istringstream lines(read_file(released("settings.tsv")));
  std::string line;
  std::getline(lines, line);
  Index checked = 0;
  while (std::getline(lines, line)) {
    INFO(line);
    std::istringstream cells(line);
    std::array<std::string, 5> row;
    for (std::string& cell : row) std::getline(cells, cell, '\t');
    const auto& [kind, name, key, type, value] = row;
    REQUIRE((kind == "experiment" || registry().find(kind, name) != nullptr));
    auto [settings, prefix] = experiment_with(kind, name);
    if (key != "-") settings.push_back(prefix + key + "=" + (value == "-" ? value_of_type(type) : value));
    CHECK_NOTHROW(experiment_from_yaml("{}", registry(), settings));
    ++checked;
  }
  CHECK(checked > 400);
}

TEST_CASE("a renamed key sets its new one, whichever of a file and the command line comes last") {
  const Scratch scratch;
  const std::string file = scratch.write("old.yaml", "extends: hierarchy\nmodel: {rivals: 7, near: 0.25}");
  const auto model_of = [&](const std::vector<std::string>& overrides) {
    return load_experiment(file, overrides, registry()).section("model");
  };
  CHECK(model_of({}).integer("hard_pool") == 7);
  CHECK(model_of({}).number("hard") == 0.25);
  CHECK(model_of({}).text("loss") == "softmax");
  CHECK(model_of({"model.hard_pool=9"}).integer("hard_pool") == 9);
  CHECK(model_of({"model.hard_pool=9", "model.rivals=11"}).integer("hard_pool") == 11);
  CHECK_REFUSED(
      load_experiment(scratch.write("both.yaml", "extends: hierarchy\nmodel: {rivals: 7, hard_pool: 8}"), {},
                      registry()),
      "received both hard_pool and its earlier name rivals");
}

TEST_CASE("every released starter is still shipped, and its released file is accepted") {
  for (const auto& entry : std::filesystem::directory_iterator(released("configs"))) {
    INFO(entry.path().string());
    CHECK_NOTHROW(load_experiment(entry.path().stem().string(), {}, registry()));
    CHECK_NOTHROW(load_experiment(entry.path().string(), {}, registry()));
  }
}

TEST_CASE("every released command has its released flags") {
  std::istringstream lines(read_file(released("flags.txt")));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#')) continue;
    std::istringstream words(line);
    std::string command;
    words >> command;
    std::string help = horo_command({command, "--help"}).out;
    std::ranges::replace(help, ',', ' ');
    CHECK_HAS(help, "horo " + command);
    for (std::string flag; words >> flag;) CHECK_HAS(help, " " + flag + " ");
  }
}

}  // namespace
}  // namespace horo::testing
