#include "support/testing.hpp"

namespace horo::testing {
namespace {

SparseMatrix mean_over_path(Index nodes) {
  std::vector<SparseMatrix::Entry> entries;
  for (Index i = 0; i < nodes; ++i) {
    for (Index j = std::max<Index>(i - 1, 0); j < std::min(i + 2, nodes); ++j)
      entries.push_back({i, j, i == 0 || i == nodes - 1 ? 0.5 : 1.0 / 3});
  }
  return {nodes, nodes, entries};
}

TEST_CASE("the layers for points match geoopt") {
  const SparseMatrix path = mean_over_path(4);
  for (const ReferenceCase& row : reference_table("network_layers")) {
    for (const ManifoldPtr& manifold : {poincare(row.number("c")), lorentz(row.number("c"))}) {
      const Tensor x = manifold->from(Coordinates::ball, row.matrix("x", 3));
      const Tensor weight = row.matrix("weight", 3);
      const Tensor bias = manifold->from(Coordinates::ball, row.vector("bias"));
      const auto output_of = [&](const std::string& text, const std::vector<Tensor>& values) {
        const auto layer = built(text, {3, manifold}, manifold);
        for (std::size_t i = 0; i < values.size(); ++i) layer->parameters().at(i).value.assign(values[i]);
        return layer->forward(x, {&test_random(), &path});
      };
      const auto in_ball = [&](const std::string& text, const std::vector<Tensor>& values) {
        return manifold->to(Coordinates::ball, output_of(text, values));
      };
      CHECK_CLOSE(in_ball("graph_conv", {weight, bias}), row.numbers("graph_conv"), 1e-12);
      CHECK_CLOSE(in_ball("gyro_batch_norm", {bias}), row.numbers("batch_norm"), 1e-12);
      CHECK_CLOSE(in_ball("{type: residual, layers: [mobius_linear]}", {weight, bias}),
                  row.numbers("residual"), 1e-12);
      CHECK_CLOSE(in_ball("{type: concatenate, input: true, branches: [mobius_linear]}", {weight, bias}),
                  row.numbers("concatenation"), 1e-12);
      CHECK_CLOSE(manifold->to_spatial(
                      output_of("lorentz_linear", {weight, row.vector("time_weight"), row.vector("bias")})),
                  row.numbers("lorentz_spatial"), 1e-12);
    }
  }
}

TEST_CASE("convolution and pooling match torch") {
  for (const ReferenceCase& row : reference_table("network_layers")) {
    const Tensor images = row.vector("images").view({1, 5, 4, 2});
    CHECK_CLOSE(convolve(images, row.vector("filters").view({3, 3, 3, 2}), row.vector("bias"), 2, 1),
                row.numbers("conv"), 1e-14);
    CHECK_CLOSE(max_pool(images, 3, 2), row.numbers("max_pool"), 0);
    CHECK_CLOSE(mean_pool(images, 2, 2), row.numbers("mean_pool"), 1e-15);
  }
}

TEST_CASE("the hyperbolic convolution matches hypll, and a fully connected layer on joined windows") {
  const Archive hypll = Archive::read_any(reference_file("torch_results.safetensors")).under("conv.");
  const ManifoldPtr ball = poincare(0.5);
  const auto layer = built("{type: hyperbolic_conv, channels: 3, stride: 2}", Space::of({5, 4, 2}), ball);
  layer->load(hypll);
  const Tensor images = ball->to_tangent(hypll.tensor("points"));
  const Tensor points = ball->from_tangent(layer->forward(images.view({2, 40}), {}).view({2, 3, 2, 3}));
  CHECK_CLOSE(points, hypll.tensor("result"), 1e-7);
  const auto plain = built("fully_connected", {18, ball}, ball);
  plain->load(hypll);
  CHECK_CLOSE(points,
              plain->forward(
                  ball->from_tangent(unfold(images, {3, 2, 1}).view({2, 3, 2, 18}) * beta_ratio(2, 18)), {}),
              1e-13);
}

TEST_CASE("β-concatenation matches the reference values") {
  for (const ReferenceCase& row : reference_table("beta_concat")) {
    const ManifoldPtr ball = poincare(row.number("c"));
    const Tensor whole = row.vector("parts");
    std::vector<Tensor> parts;
    Index end = 0;
    for (const Index size : cast(row.vector("sizes"), DType::int64).to_indices()) {
      parts.push_back(ball->to_tangent(slice(whole, 0, end, end + size)) * beta_ratio(size, whole.size()));
      end += size;
    }
    CHECK_CLOSE(ball->from_tangent(concatenate(parts, 0)), row.numbers("output"), 1e-13);
  }
}

TEST_CASE("the Busemann function and its loss match the reference values") {
  for (const ReferenceCase& row : reference_table("busemann")) {
    CAPTURE(row.cells.at("case"), row.number("c"));
    const double tolerance = row.cells.at("case").starts_with("edge") ? 1e-11 : 1e-13;
    const ManifoldPtr ball = poincare(row.number("c"));
    const Tensor x = row.vector("x").track();
    const Tensor direction = row.matrix("w", x.size()).track();
    const Tape tape;
    const Tensor value = busemann(x.on(ball), direction);
    CHECK_CLOSE(value, row.numbers("busemann"), tolerance);
    CHECK_CLOSE(grad(value, {x})[0], row.numbers("dbusemann_dx"), 1e-9);
    // Opposite the direction this derivative vanishes, so its error is measured against 1 there.
    const Tensor by_direction = row.vector("dbusemann_dw");
    CHECK(largest_magnitude(grad(value, {direction})[0] - by_direction) <=
          tolerance * std::max(1.0, largest_magnitude(by_direction)));
    CHECK_CLOSE(busemann(row.vector("xs").on(lorentz(ball->c())), direction), row.numbers("busemann"), 1e-10);
    const auto layer =
        built(fmt::format("{{type: busemann, dim: 1, learn: true, penalty: {}}}", row.number("phi")),
              {x.size(), ball}, ball);
    layer->parameters().at(0).value.assign(direction);
    CHECK_CLOSE(-std::sqrt(ball->c()) * layer->forward(x, {}), row.numbers("loss"), tolerance);
  }
}

TEST_CASE("Busemann prototypes start as far apart as they can") {
  const Tensor prototypes =
      built("{type: busemann, dim: 4}", {3, poincare()}, poincare())->save().tensor("prototypes");
  CHECK(max(triu(linear(prototypes, prototypes) + 1, 1)).item() - 1 == Approx(-1.0 / 3).margin(0.02));
}

TEST_CASE("Busemann prototypes learn digits under their own loss", "[learns]") {
  const RunResult result =
      completed_run(Scratch() / "run",
                    {"classifier", "model.layers=[linear, relu, {type: linear, dim: 9}, exp_map, busemann]",
                     "model.loss=busemann", "train.epochs=30", "baselines=false"});
  CHECK(result.metrics.at("test_accuracy") > 0.9);
}

double plain_convolution_at(const Tensor& images, const Tensor& filters, Window window,
                            std::array<Index, 4> index) {
  const auto [n, i, j, output] = index;
  const Shape& shape = images.shape();
  double sum = 0;
  for (Index tap = 0; tap < filters.shape().size(1, 4); ++tap) {
    const Index y = i * window.stride - window.padding + tap / shape[3] / window.size;
    const Index x = j * window.stride - window.padding + tap / shape[3] % window.size;
    if (y < 0 || y >= shape[1] || x < 0 || x >= shape[2]) continue;
    sum += images.at(((n * shape[1] + y) * shape[2] + x) * shape[3] + tap % shape[3]) *
           filters.at(output * filters.shape().size(1, 4) + tap);
  }
  return sum;
}

TEST_CASE("a convolution is the plain sum, whatever its sizes") {
  Random& random = test_random();
  for (int trial = 0; trial < 12; ++trial) {
    const Index size = 1 + random.below(4);
    const Window window{size, 1 + random.below(3), random.below(size)};
    const Tensor images = random_tensor(
        {1 + random.below(3), size + random.below(3), size + random.below(3), 1 + random.below(18)});
    const Tensor filters = random_tensor({1 + random.below(18), size, size, images.width()});
    const Tensor got = convolve(images, filters, {}, window.stride, window.padding);
    const Shape& shape = got.shape();
    std::vector<double> want(got.size());
    for (Index k = 0; k < got.size(); ++k)
      want[k] = plain_convolution_at(
          images, filters, window,
          {k / shape.size(1, 4), k / shape.size(2, 4) % shape[1], k / shape[3] % shape[2], k % shape[3]});
    CHECK_CLOSE(got, want, 1e-14);
    CHECK_CLOSE(convolve(cast(images, f32), cast(filters, f32), {}, window.stride, window.padding), want,
                1e-5);
  }
}

TEST_CASE("the ops on images have correct gradients, and keep a NaN") {
  const Tensor images = random_tensor({18, 4, 3, 3});
  const Tensor filters = random_tensor({2, 3, 3, 3});
  const Tensor bias = random_tensor({2});
  CHECK_GRADIENT(convolve(images, filters, bias, 2, 1), images, filters, bias);
  CHECK_GRADIENT(max_pool(images, 2, 1), images);
  CHECK_GRADIENT(mean_pool(images, 3, 2), images);
  for (const Index index : {0, 3}) {
    const Tensor spoiled = images.clone();
    spoiled.set(index, NAN);
    CHECK(std::isnan(max_pool(spoiled, 2, 2).at(0)));
  }
  CHECK_REFUSED(convolve(images, random_tensor({2, 3, 3, 2}), {}),
                "received shapes [18, 4, 3, 3] and [2, 3, 3, 2]");
  CHECK_REFUSED(max_pool(images, 2, 3), "a stride from 1 to the size");
}

TEST_CASE("batch normalisation of images has one mean for each channel") {
  const auto layer = built("batch_norm", Space::of({7, 5, 3}), euclidean());
  const Tensor pixels = layer->forward(random_tensor({200, 105}, 2, 9), {&test_random()}).view({7000, 3});
  CHECK(layer->parameters().front().value.size() == 3);
  CHECK(largest_magnitude(mean(pixels, 0)) < 1e-12);
  CHECK_CLOSE(mean(square(pixels), 0), std::vector<double>(3, 1), 1e-5);
}

TEST_CASE("a sparse product is the dense one") {
  Random& random = test_random();
  for (const Index width : {1, 7, 37}) {
    std::vector<SparseMatrix::Entry> entries(2000);
    const Tensor dense = Tensor::zeros({900, 11}, f64);
    for (auto& [row, column, value] : entries) {
      std::tie(row, column, value) = std::tuple{random.below(900), random.below(11), random.normal()};
      dense.set(row * 11 + column, dense.at(row * 11 + column) + value);
    }
    const SparseMatrix sparse(900, 11, entries);
    const Tensor b = random_tensor({11, width});
    CHECK_CLOSE(matmul(sparse, b), matmul(dense, b), 1e-14);
    CHECK_CLOSE(matmul(sparse, cast(b, f32)), matmul(dense, b), 1e-6);
    if (width == 7) CHECK_GRADIENT(matmul(sparse, b), b);
  }
  CHECK_REFUSED(SparseMatrix(2, 2, std::vector<SparseMatrix::Entry>{{2, 0, 1}}), "an entry at [2, 0]");
  CHECK_REFUSED(matmul(mean_over_path(4), random_tensor({3, 2})), "received shapes [4, 4] and [3, 2]");
}

TEST_CASE("adding to a tangent vector is the three ops that it joins, and reaches further") {
  const ManifoldPtr manifold =
      make_manifold(GENERATE("euclidean", "poincare", "lorentz"), GENERATE(0.01, 0.3, 5.0));
  const Tensor v = concatenate({random_tensor({9, 4}), Tensor::zeros({1, 4}, f64)}, 0);
  const Tensor y = manifold->from_tangent(random_tensor({4}, -0.5, 0.5));
  CHECK_CLOSE(manifold->add_to_tangent(v, y),
              manifold->to_tangent(manifold->add(manifold->from_tangent(v), y)), 1e-13);
  CHECK_GRADIENT(manifold->add_to_tangent(v, y), v, y, manifold->curvature());
  const Tensor far = v * (10 / std::sqrt(std::max(manifold->c(), 0.01)));
  CHECK_CLOSE(manifold->add_to_tangent(cast(far, f32), cast(y, f32)),
              manifold->to_tangent(manifold->add(manifold->from_tangent(far), y)), 1e-6);
  CHECK(manifold->health().clamped_points == 0);
}

TEST_CASE("layers in a row give what they give one by one") {
  const ManifoldPtr manifold = make_manifold(GENERATE("poincare", "lorentz"), 0.7);
  const LayerContext context{{3}, manifold, f64, &test_random()};
  Sequential network(context);
  network.add<ExpMap>().add<MobiusLinear>(4).add<ChangeCurvature>(2.0).add<MobiusLinear>(2);
  const std::vector<Parameter> parameters = network.parameters();
  const ManifoldPtr other = network.output().manifold;
  parameters[1].value.assign(manifold->from_tangent(random_tensor({4})));
  parameters[3].value.assign(other->from_tangent(random_tensor({2})));
  const Tensor x = random_tensor({5, 3});
  const Tensor hidden =
      manifold->add(manifold->matvec(parameters[0].value, manifold->from_tangent(x)), parameters[1].value);
  CHECK_CLOSE(network.forward_through(2, x, {}), hidden, 1e-13);
  CHECK_CLOSE(
      network.forward(x, {}),
      other->add(other->matvec(parameters[2].value, other->from_tangent(manifold->to_tangent(hidden))),
                 parameters[3].value),
      1e-13);
  CHECK(other->c() == 2);
}

TEST_CASE("a fully connected layer that overshoots is clamped and counted, in whichever curvature") {
  const ManifoldPtr manifold = make_manifold(GENERATE("poincare", "lorentz"));
  const auto network = built(
      "{type: sequential, layers: [exp_map, {type: change_curvature, c: 0.5}, fully_connected, log_map]}",
      {3}, manifold, f32);
  const Tensor normals = network->parameters().at(1).value;
  normals.assign(normals * 1e4);
  CHECK(largest_magnitude(network->forward(random_tensor({4, 3}, -1, 1, f32), {})) < 18);
  CHECK(manifold->health().clamped_points == 4);
}

TEST_CASE("the largest radius is a distance, whichever curvature it was reached in") {
  for (const ManifoldPtr& manifold : {poincare(4), lorentz(4)}) {
    const auto largest_after = [&](double c, double radius) {
      manifold->with_c(c)->from_tangent(Tensor({2, 2}, {0.1, 0, 0, radius}));
      return manifold->health().largest_radius.load();
    };
    CHECK(largest_after(4, 2) == Approx(2));
    // Further from the origin, though further from the boundary too; and then the other way round.
    CHECK(largest_after(0.01, 5) == Approx(5));
    CHECK(largest_after(9, 3) == Approx(5));
  }
}

TEST_CASE("layers that do not fit together are refused when they are built") {
  const ManifoldPtr ball = poincare();
  CHECK_REFUSED(built("conv", {12}, ball),
                "received plain vectors of dimension 12, expected images; data.image");
  CHECK_REFUSED(built("{type: conv, size: 5, padding: 0}", Space::of({4, 4, 1}), ball),
                "images of 4 × 4 × 1");
  CHECK_REFUSED(built("{type: residual, layers: [linear]}", {5}, ball), "give plain vectors of dimension 3");
  CHECK_REFUSED(built("{type: residual, layers: [change_curvature]}", {3, ball}, ball),
                "expected the same as their input");
  CHECK_REFUSED(built("{type: concatenate, branches: [linear, exp_map]}", {3}, ball),
                "expected all vectors, or all points");
  CHECK_HAS(horo_command({"run", "classifier", "model.layers=[exp_map, graph_conv]", "--dry-run"}).err,
            "expected model.type=graph");
}

}  // namespace
}  // namespace horo::testing
