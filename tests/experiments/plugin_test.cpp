#include "support/testing.hpp"

namespace horo::testing {
namespace {

TEST_CASE("a plugin that cannot be used gets a message that says why") {
  const Scratch scratch;
  Registry extended = standard_registry();
  CHECK_REFUSED(load_plugin(extended, scratch / "libgone.so"), "libgone.so does not exist");
  CHECK_REFUSED(load_plugin(extended, scratch.write("gate.cpp", "int x;")),
                "expected one built with horo_add_plugin");
  CHECK_REFUSED(load_plugin(extended, test_plugin("empty")), "without HORO_PLUGIN");
  CHECK_REFUSED(load_plugin(extended, test_plugin("outdated")),
                "built for Horo 0.0.1, expected " HORO_VERSION);
  CHECK(extended.plugins.empty());

  load_plugin(extended, test_plugin("sound"));
  load_plugin(extended, test_plugin("sound"));
  CHECK(extended.plugins.size() == 1);
  CHECK_REFUSED(load_plugin(extended, scratch.write("libcopy.so", read_file(test_plugin("sound")))),
                "libcopy.so: the layer name 'unchanged' is taken");
  CHECK_HAS(horo_command({"run", scratch.write("a.yaml", "extends: classifier\nplugins: libgone.so")}).err,
            "a.yaml:2: the plugin");
}

TEST_CASE("an experiment loads its plugins, and a run folder never does") {
  const Scratch scratch;
  const std::string plugin = scratch.write("libmine.so", read_file(test_plugin("sound")));
  const std::string experiment = scratch.write(
      "mine.yaml",
      "extends: classifier\nplugins: [./libmine.so]\nmodel: {layers: [unchanged]}\ntrain: {epochs: 1}");
  const std::string run = scratch / "run";
  const std::string comparison = scratch / "comparison";
  REQUIRE(horo_command({"run", experiment, "--out", run}).status == 0);
  REQUIRE(horo_command({"compare", experiment, "--out", comparison, "--seeds", "1", "--no-tune"}).status ==
          0);

  using Command = std::vector<std::string>;
  for (Command command :
       {Command{"eval", run}, Command{"resume", run, "train.epochs=2"}, Command{"resume", comparison},
        Command{"run", run + "/config.yaml", "--dry-run"},
        Command{"run", scratch.write("child.yaml", "extends: run/config.yaml"), "--dry-run"}}) {
    INFO(command.front() << " " << command.at(1));
    const Outcome refused = horo_command(command);
    CHECK(refused.status == 2);
    CHECK_HAS(refused.err, "If you trust their code, add --plugin " + plugin);
    command.insert(command.end(), {"--plugin", plugin});
    CHECK(horo_command(command).status == 0);
  }
  CHECK(horo_command({"query", run, "nearest", "0"}).status == 0);

  const std::string rebuilt = scratch.write("new/libmine.so", read_file(plugin) + "more");
  CHECK_HAS(horo_command({"eval", run, "--plugin", rebuilt}).err, "plugins are not the builds");
  CHECK_HAS(horo_command({"resume", comparison, "--plugin", rebuilt}).err, "plugins are not the builds");

  scratch.write("run/config.yaml", "extends: ../mine.yaml");
  CHECK_HAS(horo_command({"run", run + "/config.yaml", "--dry-run"}).err, "If you trust their code");
}

TEST_CASE("a fault in a user's layer fails the run, and names the layer") {
  class Twice : public Layer {
   public:
    explicit Twice(const LayerContext& context) : Layer(context) {
      for (int i = 0; i < 2; ++i) add_parameter("w", Tensor::scalar(1));
    }
    Tensor forward(const Tensor& x, const Pass& /*pass*/) override { return x; }
  };
  Registry extended = standard_registry();
  extended.add<LayerKind>("twice", "", {}, [](const Options&, const LayerContext& context) {
    return std::make_unique<Twice>(context);
  });
  const auto add = [&](const char* name, const Activation::Function& action) {
    extended.add<LayerKind>(name, "", {}, [=](const Options&, const LayerContext& context) {
      return layer_calling(context, action);
    });
  };
  add("throws", [](const Tensor&) -> Tensor { throw std::runtime_error("late"); });
  add("unmarks", [](const Tensor& x) { return x.on(nullptr); });
  const Scratch scratch;
  const auto run = [&](const std::string& layer) {
    return horo_command(
               {"run", "classifier", "model.layers=[exp_map, " + layer + "]", "--out", scratch / layer},
               extended)
        .err;
  };
  CHECK_HAS(run("twice"), "(twice): received the name 'w' twice");
  CHECK_HAS(run("unmarks"), "(unmarks): gave plain vectors");
  CHECK_HAS(run("throws"), "(throws): late");
  CHECK(RunResult::read(scratch / "throws/result.json").status == "failed");
}

TEST_CASE("rows from a data source of one's own are checked") {
  Registry extended = standard_registry();
  Samples samples{"", random_tensor({30, 2}), {}, std::vector<std::string>(29, "a")};
  extended.add<DataKind>("mine", "", table_options(),
                         [&](const Options& options, const DataContext& context) {
                           return make_table_dataset(samples, {"x", "y"}, options, context);
                         });
  const auto refusal = [&] {
    return horo_command({"run", "classifier", "data.type=mine", "--dry-run"}, extended).err;
  };
  CHECK_HAS(refusal(), "mine: received 29 labels, expected one for each of 30 rows");
  samples.features.set(3, NAN);
  CHECK_HAS(refusal(), "NaN or infinite");
  samples.features = random_tensor({30, 3});
  CHECK_HAS(refusal(), "expected some rows of 2");
}

}  // namespace
}  // namespace horo::testing
