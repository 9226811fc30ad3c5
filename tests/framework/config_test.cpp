#include "support/testing.hpp"

namespace horo::testing {
namespace {

Options checked(const std::string& yaml) {
  const OptionType settings = type::section({{"epochs", type::integer(1), "3", ""},
                                             {"lr", type::positive(), "0.5", ""},
                                             {"root", type::text(), Option::unset, ""},
                                             {"curvature", type::number(), "1", ""},
                                             {"shuffle", type::flag(), "false", ""},
                                             {"file", type::path(), Option::unset, ""},
                                             {"layers", type::list(type::component("layer")), "[]", ""}});
  return Options::check(parse_yaml(yaml, {"run.yaml", 1, "/base", false}), settings, registry());
}

TEST_CASE("scalars take the type of their option") {
  const Options options = checked("lr: 1e-3\nroot: no\nepochs: 010\nshuffle: True\nfile: ../a.csv");
  CHECK(options.number("lr") == 0.001);
  CHECK(options.text("root") == "no");
  CHECK(options.integer("epochs") == 10);
  CHECK(options.flag("shuffle"));
  CHECK(options.path("file") == "/a.csv");
  CHECK(options.number("curvature") == 1);
  CHECK(!checked("lr: 1").has("root"));
}

TEST_CASE("a bad setting is named with its file, line and the nearest key") {
  CHECK_REFUSED(checked("lr: 1\ncurvture: 2"), "run.yaml:2: curvture: unknown key");
  CHECK_REFUSED(checked("curvture: 2"), "Did you mean 'curvature'?");
  CHECK_REFUSED(checked("lr: 1\n\nlr: 2"), "run.yaml:3: key 'lr' is given twice");
  CHECK_REFUSED(checked("lr: 1\nepochs: 2.5"),
                "run.yaml:2: epochs: received '2.5', expected a whole number from 1");
  CHECK_REFUSED(checked("lr: 0"), "expected a number above 0");
  CHECK_REFUSED(checked("lr: nan"), "expected a number above 0");
  CHECK_REFUSED(checked("lr: [1]"), "received '[1]'");
  CHECK_REFUSED(checked("layers:\n  - relu\n  - mobius_liner"),
                "run.yaml:3: layers.1: received 'mobius_liner'");
  CHECK_REFUSED(checked("layers:\n  - {type: dropout, rat: 0.1}"), "layers.0.rat: unknown key");
  CHECK_REFUSED(checked("layers: [tangent]"), "layers.0.layers: not given");
  CHECK_REFUSED(checked("lr: [1"), "not valid YAML");
  CHECK_REFUSED(checked("lr: 1\n---\nlr: 2"), "second YAML document");
  for (const char* text : {"{lr: 1},", "[a], [b]", ", lr: 1"})
    CHECK_REFUSED(checked(text), "such as a comma");
}

TEST_CASE("YAML may end its lines with CR, and what a page pastes into it is named") {
  CHECK(checked("lr: 2\repochs: 7\r").integer("epochs") == 7);
  CHECK(checked("root: a\u00A0b  # c:\u00A0d").text("root") == "a\u00A0b");
  for (const char* text : {"lr: 1\nepochs:\u00A07", "lr: 1\nepochs\u00A0: 7", "layers:\n\u00A0 - relu"})
    CHECK_REFUSED(checked(text), "run.yaml:2: received a no-break space");
  CHECK_REFUSED(checked("```yaml\nlr: 1\n```"), "run.yaml:1: received a Markdown fence");
}

TEST_CASE("YAML that expands without end is refused") {
  std::string yaml = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 12; ++i)
    yaml += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
  CHECK_REFUSED(checked(yaml), "past the limit");
  CHECK_REFUSED(checked("a: &a [*a]"), "past the limit");
}

TEST_CASE("checked settings survive a trip through YAML") {
  for (const std::string name : {"null", "a: b", "#x", "", " padded ", "~", "é\"'"}) {
    Config config = Config::map();
    config.set("root", Config::scalar(name));
    CHECK(checked(to_yaml(config)).text("root") == name);
  }
}

TEST_CASE("a name is registered once") {
  Registry extended = standard_registry();
  CHECK_REFUSED(register_linear(extended), "the layer name 'linear' is taken");
  // A plugin for release 0.1.0 may have a layer_norm of its own.
  const auto add_own = [&] { extended.add<LayerKind>("layer_norm", "Mine.", {}, nullptr); };
  add_own();
  CHECK(extended.find("layer", "layer_norm")->help == "Mine.");
  CHECK_REFUSED(add_own(), "is taken");
}

TEST_CASE("random streams are repeatable, separate and evenly spread") {
  Random random(1, "a");
  CHECK(random.bits() == Random(1, "a").bits());
  CHECK(Random(1, "a").bits() != Random(1, "b").bits());
  Random restored(9);
  restored.restore(random.state());
  CHECK(restored.bits() == random.bits());
  const Tensor normal = Tensor::normal({20'000}, 2, random, f64);
  CHECK(std::abs(mean(normal).item()) < 0.05);
  CHECK(std::abs(mean(square(normal)).item() - 4) < 0.15);
  std::array<int, 3> counts{};
  for (int i = 0; i < 3000; ++i) ++counts.at(random.below(3));
  CHECK(std::ranges::min(counts) > 900);
}

}  // namespace
}  // namespace horo::testing
