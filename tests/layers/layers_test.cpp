#include "support/testing.hpp"

namespace horo::testing {
namespace {

std::unique_ptr<Layer> build_layers(const std::string& layers, const ManifoldPtr& manifold, Index dim = 3) {
  Random random(0);
  const LayerContext context{{dim}, manifold, f64, &random, &registry(), 4, 2};
  return registry().make<LayerKind>(registry().parse<LayerKind>("{type: sequential, layers: " + layers + "}"),
                                    context);
}

// Biases start at the origin, where many mistakes would not show.
void displace_parameters(const Layer& layer) {
  Random random(1);
  for (const auto& [name, value, curvature_of] : layer.parameters()) {
    const Tensor values = Tensor::uniform(value.shape(), -0.5, 0.5, random, f64);
    value.assign(value.manifold() ? value.manifold()->from_tangent(values) : values);
  }
}

const std::string every_layer =
    "[linear, batch_norm, leaky_relu, {type: clip, radius: 0.6}, exp_map, gyro_bias, mobius_linear, "
    "{type: tangent, layers: [elu, dropout, {type: linear, dim: 5}, gelu, silu, softplus, sigmoid, tanh, "
    "relu]}, "
    "{type: mobius_linear, bias: false}, fully_connected, {type: residual, layers: [lorentz_linear]}, "
    "gyro_batch_norm, "
    "{type: concatenate, input: true, branches: [mobius_linear]}, gyroplanes, exp_map, log_map, exp_map, "
    "mlr]";

TEST_CASE("one list of every layer has correct gradients in every geometry") {
  const ManifoldPtr manifold =
      make_manifold(GENERATE("euclidean", "poincare", "lorentz"), GENERATE(0.01, 0.3, 5.0));
  const auto network = build_layers(every_layer, manifold);
  displace_parameters(*network);
  std::vector<Tensor> inputs{random_tensor({5, 3})};
  if (!manifold->is_flat()) inputs.push_back(manifold->curvature());
  for (const Parameter& parameter : network->parameters()) inputs.push_back(parameter.value);
  const auto in_training = [&] {
    Random same_dropout(3);
    return network->forward(inputs[0], {&same_dropout});
  };
  const GradientCheck check = check_gradient(in_training, inputs);
  INFO(manifold->description() << ": " << check.message);
  CHECK(check.passed);
}

TEST_CASE("the ball and the hyperboloid give one network, which tends to the flat one") {
  const Tensor x = concatenate({random_tensor({5, 3}), Tensor::zeros({1, 3}, f64)}, 0);
  const auto scores = [&](const ManifoldPtr& manifold) {
    const auto network = build_layers(every_layer, manifold);
    displace_parameters(*network);
    return network->forward(x, {});
  };
  for (const double c : {0.01, 0.3, 5.0}) CHECK_CLOSE(scores(poincare(c)), scores(lorentz(c)), 1e-13);
  CHECK_CLOSE(scores(poincare(1e-10)), scores(euclidean()), 1e-9);
  CHECK(relative_error(scores(poincare(1)), scores(euclidean())) > 1e-3);
}

TEST_CASE("in flat space a Möbius layer is a linear layer, with no cap on norms") {
  const auto mobius = build_layers("[exp_map, mobius_linear]", euclidean());
  const auto plain = build_layers("[linear]", euclidean());
  displace_parameters(*mobius);
  displace_parameters(*plain);
  const Tensor x = random_tensor({4, 3}, -1e6, 1e6);
  CHECK(mobius->forward(x, {}).to_vector() == plain->forward(x, {}).to_vector());
}

TEST_CASE("the layers of HNN++ match the reference") {
  for (const ReferenceCase& row : reference_table("layers")) {
    for (const ManifoldPtr& manifold : {poincare(row.number("c")), lorentz(row.number("c"))}) {
      const Index dim = row.vector("x").size();
      const Tensor x = manifold->from(Coordinates::ball, row.matrix("x", dim));
      const auto output_of = [&](Layer&& layer) {
        layer.parameters()[0].value.assign(row.matrix("M", dim));
        // The paper's exp₀(r) lies at the distance 2r.
        layer.parameters()[1].value.assign(2 * row.vector("b"));
        return layer.forward(x, {});
      };
      const LayerContext context{{dim, manifold}, manifold, f64, &test_random()};
      CHECK_CLOSE(2 * output_of(Gyroplanes(context, 2)), row.numbers("mlr_pp"), 1e-9);
      // The paper's logits are twice ours, as distances are at the origin of its ball.
      FullyConnected connected(context, 2);
      connected.parameters()[0].value.assign(2 * row.matrix("M", dim));
      connected.parameters()[1].value.assign(2 * row.vector("b"));
      CHECK_CLOSE(manifold->to(Coordinates::ball, connected.forward(x, {})), row.numbers("fc_pp"), 1e-9);
    }
  }
}

TEST_CASE("a missing map is an error when the model is built") {
  const ManifoldPtr manifold = make_manifold(GENERATE("euclidean", "poincare"));
  CHECK_REFUSED(build_layers("[linear, mobius_linear]", manifold),
                "layers.1 (mobius_linear): received plain vectors of dimension 4, expected points");
  CHECK_REFUSED(build_layers("[mlr]", manifold), "put exp_map before it");
  CHECK_REFUSED(build_layers("[exp_map, relu]", manifold), "received points of " + manifold->description());
  CHECK_REFUSED(build_layers("[exp_map, exp_map]", manifold), "put log_map before it");
  CHECK_REFUSED(build_layers("[exp_map, {type: tangent, layers: [exp_map]}]", manifold),
                "or leave out exp_map");
  CHECK_REFUSED(build_layers("[linear]", manifold)->forward(random_tensor({2, 5}), {}),
                "received shape [2, 5], expected [..., 3]");
}

TEST_CASE("dropout keeps the mean, and acts only in training") {
  const auto dropout = build_layers("[{type: dropout, rate: 0.25}]", euclidean(), 100);
  const Tensor ones = Tensor::full({100, 100}, 1, f64);
  CHECK(dropout->forward(ones, {}).to_vector() == ones.to_vector());
  const Tensor thinned = dropout->forward(ones, {&test_random()});
  CHECK(std::abs(std::ranges::count(thinned.to_vector(), 0.0) - 2500) < 150);
  CHECK(std::abs(mean(thinned).item() - 1) < 0.02);
}

TEST_CASE("batch norm standardises in training, and saves its running estimates") {
  const std::string layers = "[{type: batch_norm, momentum: 0.5, eps: 1e-300}]";
  const auto trained = build_layers(layers, euclidean(), 1);
  CHECK_CLOSE(trained->forward(Tensor({2, 1}, {2, 6}), {&test_random()}), Tensor({2, 1}, {-1, 1}), 1e-15);
  const auto loaded = build_layers(layers, euclidean(), 1);
  loaded->load(trained->save());
  // The mean is now (0 + 4) / 2, and the variance (1 + 8) / 2.
  CHECK_CLOSE(loaded->forward(Tensor({1, 1}, {5}), {}), Tensor({1, 1}, {3 / std::sqrt(4.5)}), 1e-15);
}

TEST_CASE("clipping shortens only the vectors that are too long") {
  const auto clip = build_layers("[{type: clip, radius: 1}]", euclidean(), 2);
  CHECK_CLOSE(clip->forward(Tensor({3, 2}, {3, 4, 0.3, 0.4, 0, 0}), {}),
              Tensor({3, 2}, {0.6, 0.8, 0.3, 0.4, 0, 0}), 1e-15);
}

TEST_CASE("an embedding table gives points by item number") {
  const ManifoldPtr ball = poincare();
  const auto table = build_layers("[{type: embedding, rows: 5}]", ball, 1);
  const Tensor points = table->parameters().at(0).value;
  const Tensor items({3, 1}, {4, 0, 4});
  CHECK(table->forward(items, {}).manifold() == ball);
  CHECK(slice(table->forward(items, {}), 0, 2, 3).to_vector() == slice(points, 0, 4, 5).to_vector());
  CHECK_GRADIENT(table->forward(items, {}), points);
  CHECK_REFUSED(table->forward(Tensor({1, 1}, {5}), {}),
                "received item 5, expected a whole number from 0 to 4");
}

TEST_CASE("every layer takes leading axes, and gives what it gives to their rows") {
  const std::map<std::string, std::string> options{
      {"embedding", ", rows: 5"},
      {"tangent", ", layers: [relu]"},
      {"sequential", ", layers: [mlr]"},
      {"residual", ", layers: [mobius_linear]"},
      {"concatenate", ", branches: [mobius_linear, mobius_linear]"},
      {"pixelwise", ", layers: [mobius_linear]"},
      {"sequence", ", steps: 2, layers: [gru]"},
      {"change_curvature", ", c: 2"}};
  const ManifoldPtr ball = poincare();
  for (const std::string& name : registry().names(LayerKind::name)) {
    if (name == "graph_conv" || name == "aggregate") continue;  // their rows are the nodes
    INFO(name);
    const Options settings = registry().parse<LayerKind>(
        fmt::format("{{type: {}{}}}", name, options.contains(name) ? options.at(name) : ""));
    std::unique_ptr<Layer> layer;
    for (const Space& input : {Space{4, ball}, Space::of({2, 2, 1}), Space{1}}) {
      if (!layer)
        error_of([&] {
          layer = registry().make<LayerKind>(
              settings, LayerContext{input, ball, f64, &test_random(), &registry(), 4, 3});
        });
    }
    REQUIRE(layer);
    const Index dim = layer->input().dim;
    const Tensor rows = layer->takes_item_numbers() ? Tensor({6, 1}, {0, 1, 2, 3, 4, 0})
                                                    : layer->input().from_vectors(random_tensor({6, dim}));
    Random first(1);
    Random second(1);
    const Tensor expected = layer->forward(rows, {.random = &first, .steps = 3});
    CHECK_CLOSE(layer->forward(reshape(rows, {2, 3, dim}), {&second}),
                reshape(expected, {2, 3, expected.width()}), 1e-12);
  }
}

TEST_CASE("an item number that float32 may have rounded is refused") {
  EmbeddingTable table(LayerContext{{1}, euclidean(), f32, &test_random()}, (1 << 24) + 2, 1, 0.0);
  CHECK_REFUSED(table.forward(Tensor({1, 1}, {(1 << 24) + 1}, f32), {}), "precision=float64");
}

}  // namespace
}  // namespace horo::testing
