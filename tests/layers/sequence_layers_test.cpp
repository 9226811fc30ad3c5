#include "support/geometries.hpp"

namespace horo::testing {
namespace {

// The paper's log0 on the ball of curvature -c is Horo's to_tangent at -4c, where lengths are halved.
TEST_CASE("the RNN and the GRU match the reference values on the ball and the hyperboloid") {
  for (const ReferenceCase& row : reference_table("gru")) {
    const ManifoldPtr paper = poincare(row.number("c"));
    const ManifoldPtr space = make_manifold(GENERATE("poincare", "lorentz"), 4 * row.number("c"));
    const auto ours = [&](const Tensor& points) { return space->from_tangent(paper->log0(points)); };
    const std::vector<Tensor> state_weights = unstack(row.vector("W").view({3, 3, 3}));
    const std::vector<Tensor> input_weights = unstack(row.vector("U").view({3, 3, 2}));
    const std::vector<Tensor> biases = unstack(ours(row.matrix("b", 3)));
    const Tensor h = row.matrix("h", 3).track();
    const Tensor x = row.matrix("x", 2).track();
    const auto next = [&](const std::string& type, const std::vector<Index>& blocks) {
      const auto layer = built(fmt::format("{{type: {}, activation: {}}}", type,
                                           row.cells.at("activation") == "tanh" ? "tanh" : "none"),
                               {2, space}, space);
      std::vector<Tensor> values;
      for (const Index k : blocks)
        values.insert(values.end(), {state_weights[k], input_weights[k], biases[k]});
      for (std::size_t i = 0; i < values.size(); ++i) layer->parameters().at(i).value.assign(values[i]);
      return paper->exp0(space->to_tangent(dynamic_cast<Recurrent&>(*layer).step(ours(x), ours(h))));
    };
    CHECK_CLOSE(next("rnn", {2}), row.numbers("rnn"), 1e-13);
    const Tape tape;
    const Tensor state = next("gru", {2, 0, 1});
    CHECK_CLOSE(state, row.numbers("gru"), 1e-13);
    CHECK_CLOSE(grad(sum(state), {h})[0], row.numbers("dsum_dh"), 1e-11);
    CHECK_CLOSE(grad(sum(state), {x})[0], row.numbers("dsum_dx"), 1e-11);
  }
}

TEST_CASE("a flat RNN in both directions matches torch on sequences of unequal length") {
  const Archive torch = Archive::read_any(reference_file("torch_results.safetensors")).under("rnn.");
  const auto layer = built("{type: rnn, bidirectional: true}", {2}, poincare());
  for (const Parameter& parameter : layer->parameters()) {
    if (torch.has(parameter.name)) parameter.value.assign(torch.tensor(parameter.name));
  }
  const Tensor mask = length_mask(std::vector<Index>{4, 2}, 4);
  CHECK_CLOSE(layer->forward(torch.tensor("x"), {.mask = mask}) * as_column(mask) / beta_ratio(3, 6),
              torch.tensor("states"), 1e-14);
}

TEST_CASE("attention and the Fréchet mean match the reference values") {
  for (const ReferenceCase& row : reference_table("attention")) {
    CAPTURE(row.cells.at("case"));
    const double tolerance = row.cells.at("case").starts_with("edge") ? 1e-11 : 1e-13;
    const ManifoldPtr space = make_manifold(GENERATE("poincare", "lorentz"), row.number("c"));
    const Tensor query = row.vector("query").view({1, 1, row.vector("query").size()}).track();
    const auto points = [&](const char* column) {
      return space->from(Coordinates::ball, row.vector(column).view({1, 4, query.width()}));
    };
    const Tape tape;
    const Tensor output =
        space->to(Coordinates::ball, attend(space->from(Coordinates::ball, query), points("keys"),
                                            points("values"), Tensor::scalar(1 / row.number("tau"))));
    CHECK_CLOSE(output, row.numbers("output"), tolerance);
    CHECK_CLOSE(grad(sum(output), {query})[0], row.numbers("dsum_dquery"), 1e-9);
    CHECK_CLOSE(space->to(Coordinates::ball,
                          space->frechet_mean(squeeze(points("values"), 0), row.vector("weights"))),
                row.numbers("frechet_mean"), 1e-11);
  }
}

TEST_CASE("the Fréchet mean is found far out, and has its gradient where the midpoint is the mean already") {
  const ManifoldPtr ball = poincare();
  const Tensor far = ball->from_tangent(random_tensor({6, 3}, -7, 7));
  const Tensor centre = ball->frechet_mean(far, Tensor::full({6}, 1, f64));
  CHECK(largest_magnitude(mean(ball->frame_log(centre, far), 0)) < 1e-9);
  const Tensor ends = random_tensor({2, 3}, -2, 2);
  const Tensor weights = vector_of({1, 1});
  CHECK_GRADIENT(ball->frechet_mean(ball->from_tangent(ends), weights), ends, weights);
}

constexpr std::array sequence_layers{"rnn", "{type: gru, bidirectional: true}", "{type: attention, heads: 2}",
                                     "positions", "{type: transformer, heads: 2, blocks: 2}"};

TEST_CASE("padding changes no output, wherever it stands") {
  const ManifoldPtr ball = poincare();
  const Tensor x = ball->from_tangent(random_tensor({2, 5, 4}));
  const Tensor mask({2, 5}, {0, 1, 0, 1, 0, 1, 1, 1, 1, 1}, DType::boolean);
  const Tensor steps({2}, {1, 3}, DType::int64);
  for (const char* text : sequence_layers) {
    CAPTURE(text);
    const auto layer = built(fmt::format("{{type: sequential, layers: [{}]}}", text), {4, ball}, ball);
    const Tensor padded = layer->forward(x, {.mask = mask});
    const Tensor alone = layer->forward(take(slice(x, 0, 0, 1), steps, 1), {});
    CHECK_CLOSE(take(slice(padded, 0, 0, 1), steps, 1), alone, 1e-13);
    for (const auto pooling : {SequencePooling::mean, SequencePooling::frechet, SequencePooling::max,
                               SequencePooling::first, SequencePooling::last})
      CHECK_CLOSE(slice(pool_sequences(padded, pooling, mask), 0, 0, 1), pool_sequences(alone, pooling),
                  1e-12);
  }
}

TEST_CASE("causal attention does not see later steps") {
  const ManifoldPtr ball = poincare();
  const auto layer = built("{type: transformer, causal: true}", {4, ball}, ball);
  const Tensor x = ball->from_tangent(random_tensor({2, 5, 4}));
  CHECK_CLOSE(slice(layer->forward(x, {}), 1, 0, 3), layer->forward(slice(x, 1, 0, 3), {}), 1e-13);
}

// The output for tangent vectors, with the same starting values and nudges in every geometry.
Tensor tangent_output(const std::string& text, Space input, const ManifoldPtr& manifold, const Tensor& v) {
  if (!input.image) input.manifold = manifold;
  Random random(1);
  const auto layer = registry().make<LayerKind>(
      registry().parse<LayerKind>(text), LayerContext{input, manifold, f64, &random, &registry(), 3, 3});
  for (const Parameter& parameter : layer->parameters()) {
    const Space own{0, parameter.value.manifold()};
    parameter.value.assign(own.from_vectors(own.to_vectors(parameter.value) +
                                            Tensor::normal(parameter.value.shape(), 0.2, random, f64)));
  }
  return layer->output().to_vectors(layer->forward(input.from_vectors(v), {&random}));
}

TEST_CASE("layers for sequences and images agree on the ball and the hyperboloid, and have the flat limit") {
  const auto check = [](const std::string& text, const Space& input) {
    CAPTURE(text);
    const Tensor v = random_tensor({2, 3, input.dim});
    const Tensor flat = tangent_output(text, input, euclidean(), v);
    CHECK_CLOSE(tangent_output(text, input, poincare(1e-12), v), flat, 1e-5);
    CHECK_CLOSE(tangent_output(text, input, lorentz(0.6), v), tangent_output(text, input, poincare(0.6), v),
                1e-11);
    if (text != "layer_norm")
      CHECK(relative_error(tangent_output(text, input, poincare(0.6), v), flat) > 1e-3);
  };
  for (const char* text : sequence_layers) check(text, {4});
  for (const char* text : {"layer_norm", "busemann"}) check(text, {4});
  for (const char* text :
       {"{type: hyperbolic_conv, channels: 3}", "midpoint_pool", "{type: midpoint_pool, mean: frechet}",
        "{type: hyperbolic_block, channels: 3, stride: 2}"})
    check(text, Space::of({3, 4, 2}));
}

TEST_CASE("layers for sequences run in a geometry that has only the base ops") {
  const Tensor v = random_tensor({2, 3, 4});
  const auto bare = std::make_shared<BareHyperboloid>();
  CHECK_CLOSE(tangent_output("gru", {4}, bare, v), tangent_output("gru", {4}, bare->full, v), 1e-11);
  // Its midpoint is the Fréchet mean, which is near the closed form's.
  CHECK_CLOSE(tangent_output("attention", {4}, bare, v * 0.1),
              tangent_output("attention", {4}, bare->full, v * 0.1), 1e-3);
}

TEST_CASE("layers for sequences refuse rows that are none, and masks that do not fit") {
  const auto layer = built("gru", {4}, poincare());
  CHECK_REFUSED(layer->forward(random_tensor({6, 4}), {}),
                "received rows of shape [6, 4], expected sequences");
  CHECK_REFUSED(layer->forward(random_tensor({2, 3, 4}), {.mask = random_tensor({3, 2}) > 0}),
                "expected boolean [2, 3]");
  CHECK_REFUSED(pool_sequences(random_tensor({2, 3, 4}), SequencePooling::max,
                               length_mask(std::vector<Index>{1, 0}, 3)),
                "all padding");
  CHECK_REFUSED(built("{type: attention, heads: 3}", {4}, poincare()), "a multiple of its 3 heads");
}

TEST_CASE("layers for sequences and hyperbolic images learn digits", "[learns]") {
  const std::string layers = GENERATE("[{type: sequence, steps: 8, layers: [exp_map, {type: gru, dim: 32}]}]",
                                      "[{type: sequence, steps: 8, pool: mean, layers: [{type: linear, dim: "
                                      "32}, exp_map, {type: transformer, heads: 2}]}]",
                                      "[{type: hyperbolic_block, channels: 8}, midpoint_pool, exp_map]");
  const RunResult result = completed_run(
      Scratch() / "run",
      {"classifier", "model.layers=" + layers, "train.epochs=12", "optimizer.lr=0.02", "baselines=false"});
  CHECK(result.metrics.at("test_accuracy") > 0.85);
}

}  // namespace
}  // namespace horo::testing
