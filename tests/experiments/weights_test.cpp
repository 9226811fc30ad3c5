#include "support/testing.hpp"

namespace horo::testing {
namespace {

const char* const layers_of_torch =
    "[{type: sequential, layers: [{type: conv, channels: 3}, batch_norm, relu, "
    "{type: max_pool, size: 3, stride: 2, padding: 1}]}, {type: linear, dim: 5}, layer_norm, gelu, {type: "
    "linear, dim: 4}]";

TEST_CASE("a network that torch saved, partly in half and bfloat16, gives torch's outputs") {
  const Path file = reference_file("torch_network.safetensors");
  const Archive torch = Archive::read_any(reference_file("torch_results.safetensors")).under("network.");
  const auto network = built(fmt::format("{{type: sequential, layers: {}}}", layers_of_torch),
                             Space::of({6, 4, 2}), poincare(), f32);
  const auto outputs = [&] { return network->forward(torch.tensor("images").view({3, 48}), {}); };
  std::vector<WeightRule> rules{{"features", "0"}, {"hidden.*", "1.*"}, {"norm", "2"}};
  const WeightReport report = load_weights(*network, file, rules);
  CHECK(report.missing == std::vector<std::string>{"4.bias", "4.weight"});
  CHECK(report.unused == std::vector<std::string>{"head.bias", "head.weight"});

  rules.push_back({"head", "4"});
  load_weights(*network, file, rules);
  CHECK_CLOSE(outputs(), torch.tensor("outputs"), 1e-6);
  rules.insert(rules.begin(), {"hidden.weight", "1.weight", {5, 3, 6}, {0, 2, 1}});
  load_weights(*network, file, rules);
  CHECK_CLOSE(outputs(), torch.tensor("outputs"), 1e-6);

  CHECK_REFUSED(load_weights(*network, file), "expected some with the model's names: 0.0.bias");
  CHECK_REFUSED(load_weights(*network, file, {{"head", "1"}}),
                "head.bias, for 1.bias: received shape [4], expected [5]");
  CHECK_REFUSED(load_weights(*network, file, {{"heads", "4"}}),
                "a rule from 'heads', expected one that matches");
  CHECK_REFUSED(load_weights(*network, file, {{"*.bias", "1.bias"}}), "features.0.bias, for 1.bias");
  CHECK_REFUSED(Archive::read(file), "was not written by Horo");
  CHECK_REFUSED(Archive::read_any(Scratch().write("model.pt", "PK\3\4 and so on")),
                "safetensors.torch.save_file");
}

TEST_CASE("the columns of a flattened image are reordered through every layer that keeps them") {
  // One row of two pixels with two channels. PyTorch has channel 0 of both first.
  const Tensor by_channel = vector_of({0, 1, 2, 3});
  const auto loaded = [&](const std::string& layers, const std::string& name, const Tensor& value,
                          const std::string& own_name) {
    Archive source = Archive::read_any(reference_file("torch_network.safetensors")).under("nothing.");
    source.put(name, value);
    const auto network =
        built("{type: sequential, layers: " + layers + "}", Space::of({1, 2, 2}), euclidean());
    Archive state = network->save();
    copy_weights(source, state, network->parameters(), {});
    return state.tensor(own_name).to_vector();
  };
  const std::vector<double> by_pixel{0, 2, 1, 3};
  CHECK(loaded("[exp_map, {type: mobius_linear, dim: 1}]", "1.weight", by_channel.view({1, 4}), "1.weight") ==
        by_pixel);
  CHECK(loaded("[layer_norm]", "0.weight", by_channel, "0.scale") == by_pixel);
  CHECK(loaded("[exp_map, log_map, batch_norm]", "2.running_var", by_channel, "2.running_variance") ==
        by_pixel);
  CHECK(loaded("[{type: linear, dim: 4}]", "0.bias", by_channel, "0.bias") == by_channel.to_vector());
  CHECK(loaded("[{type: linear, dim: 4}, {type: linear, dim: 1}]", "1.weight", by_channel.view({1, 4}),
               "1.weight") == by_channel.to_vector());
}

TEST_CASE("patterns match whole parts of a name") {
  using Parts = std::vector<std::string_view>;
  CHECK(match_name("layers.1", "layers.1.weight") == Parts{".weight"});
  CHECK(!match_name("layers.1", "layers.10.weight"));
  CHECK(match_name("layer*.*.conv", "layer2.0.conv.weight") == Parts{"2", "0", ".weight"});
  CHECK(match_name("*.bias", "layers.1.bias") == Parts{"layers.1", ""});
}

Archive weights_in(const std::string& folder) {
  return Archive::read(RunFolder{folder}.checkpoint()).under("model.");
}

TEST_CASE("a run starts from another, leaves frozen layers as they are, and resumes without the first") {
  const Scratch scratch;
  const std::vector<std::string> common{"classifier",
                                        "train.epochs=1",
                                        "baselines=false",
                                        "train.monitor=last",
                                        "model.layers=[linear, batch_norm, exp_map, mobius_linear]",
                                        "model.dim=4"};
  const auto with = [&](std::vector<std::string> settings) {
    settings.insert(settings.begin(), common.begin(), common.end());
    return settings;
  };
  completed_run(scratch / "first", common);
  const RunResult result =
      completed_run(scratch / "second",
                    with({"train.weights=" + scratch / "first", "geometry={type: lorentz, c: 0.3}",
                          "train.weight_map=[{from: layers.4}]", "train.freeze=[layers.1, layers.*.bias]"}));
  CHECK_HAS(fmt::join(result.warnings, "\n"),
            "missing, so these start afresh: layers.4.normals, layers.4.offsets");
  const Archive first = weights_in(scratch / "first");
  CHECK_HAS(horo_command({"run", scratch / "first/config.yaml", "seed=1",
                          "train.weights=" + scratch / "first", "--dry-run"})
                .err,
            "another split of this data");
  std::filesystem::remove_all(scratch / "first");
  REQUIRE(horo_command({"resume", scratch / "second", "train.epochs=2"}).status == 0);
  const Archive second = weights_in(scratch / "second");
  for (const char* name : {"layers.0.bias", "layers.1.scale", "layers.1.running_mean"})
    CHECK_CLOSE(second.tensor(name), first.tensor(name), 0);
  CHECK_CLOSE(lorentz(0.3)->to_tangent(second.tensor("layers.3.bias")),
              poincare()->to_tangent(first.tensor("layers.3.bias")), 1e-6);
  CHECK(relative_error(second.tensor("layers.0.weight"), first.tensor("layers.0.weight")) > 0.01);

  const auto refusal = [&](const std::string& setting) {
    std::vector<std::string> arguments = with({setting, "--dry-run"});
    arguments.insert(arguments.begin(), "run");
    return horo_command(arguments).err;
  };
  CHECK_HAS(refusal("train.freeze=layers.7"),
            "train.freeze: received 'layers.7', expected a name or a pattern");
  CHECK_HAS(refusal("train.freeze=*"), "match every parameter");
  CHECK_HAS(refusal("optimizer.groups=[{match: layer.0}]"), "optimizer.groups: received 'layer.0'");
  CHECK_HAS(refusal("optimizer.groups=[{match: layers.0, lr: half}]"), "or a multiple such as 0.1x");
}

TEST_CASE("an embedding starts from another's points by the names of their nodes") {
  const Scratch scratch;
  const auto points_of = [&](const std::string& name, const std::string& edges, const std::string& setting) {
    completed_run(scratch / name, {"hierarchy", "data.path=" + scratch.write(name + ".csv", edges),
                                   "train.epochs=0", "baselines=false", setting});
    return read_embedding(RunFolder{scratch / name}.embedding(), nullptr);
  };
  const Embedding first = points_of("first", "b,a\nc,a\nd,b\ne,b\n", "seed=1");
  const Embedding second = points_of("second", "x,c\ne,b\nc,a\nb,a\n", "train.weights=" + scratch / "first");
  const auto point_of = [](const Embedding& points, const char* name) {
    return take(points.values, std::ranges::find(points.names, name) - points.names.begin(), 0);
  };
  for (const char* name : {"b", "c", "e"}) CHECK_CLOSE(point_of(second, name), point_of(first, name), 0);
}

TEST_CASE("the first group that matches sets a parameter's rate and decay") {
  std::vector<Parameter> parameters;
  for (const char* name : {"a.weight", "a.bias", "b.bias", "c"}) {
    parameters.push_back({name, Tensor::scalar(1).track()});
    parameters.back().value.add_grad(Tensor::scalar(1));
  }
  const auto optimizer = registry().make<OptimizerKind>(
      registry().parse<OptimizerKind>("{type: sgd, lr: 0.1, weight_decay: 1, groups: [{match: a, lr: 0.5x}, "
                                      "{match: '*.bias', lr: 0.3, weight_decay: 0}]}"),
      parameters);
  optimizer->step();
  std::vector<Tensor> values(parameters.size());
  std::ranges::transform(parameters, values.begin(), &Parameter::value);
  CHECK_CLOSE(stack(values), vector_of({0.9, 0.9, 0.7, 0.8}), 1e-15);
}

}  // namespace
}  // namespace horo::testing
