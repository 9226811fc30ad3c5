#include "support/testing.hpp"

namespace horo::testing {
namespace {

using PointFunction = std::function<Tensor(const Manifold&, const Tensor&, double)>;

// A layer whose forward is `function` of the input and of a number that the layer draws and does not
// register.
std::string failures_of(const PointFunction& function) {
  class Faulty : public Layer {
   public:
    Faulty(const LayerContext& context, PointFunction forward)
        : Layer(context), forward_(std::move(forward)), drawn_(context.random->uniform(0.5, 1)) {
      takes_points();
    }
    Tensor forward(const Tensor& x, const Pass& /*pass*/) override {
      return forward_(*input().manifold, x, drawn_);
    }

   private:
    PointFunction forward_;
    double drawn_;
  };
  return check_layer([&](const LayerContext& context) { return std::make_unique<Faulty>(context, function); })
      .failures();
}

std::string failures_in_tangent_space(const Activation::Function& function) {
  return failures_of([&](const Manifold& manifold, const Tensor& x, double) {
    return manifold.from_tangent(function(manifold.to_tangent(x)));
  });
}

TEST_CASE("every layer that ships passes the layer check") {
  for (const std::string& name : registry().names(LayerKind::name)) {
    auto [arguments, input_dim] = example_of_layer(name);
    arguments.insert(arguments.begin(), {"check-layer", name, "--input-dim", std::to_string(input_dim)});
    const Outcome outcome = horo_command(arguments);
    CHECK_HAS(outcome.out + outcome.err, name + " passes");
    const bool needs_hyperbolic = is_one_of(name, {"busemann", "fully_connected", "lorentz_linear",
                                                   "hyperbolic_conv", "hyperbolic_block", "concatenate"});
    CHECK_HAS(outcome.out,
              name + (needs_hyperbolic ? " passes, and refuses to run in sphere, stereographic, product."
                      : name == "change_curvature" ? " passes, and refuses to run in product."
                                                   : " passes."));
  }
}

TEST_CASE("layers for images pass the layer check together") {
  const LayerCheck check = check_layer(registry(),
                                       "{type: sequential, layers: [{type: conv, channels: 3, stride: 2}, "
                                       "batch_norm, {type: residual, layers: [{type: conv, channels: 3}]}, "
                                       "{type: concatenate, input: true, branches: [{type: conv, channels: "
                                       "2, size: 1}]}, mean_pool, linear, exp_map, change_curvature, mlr]}");
  CHECK(check.failures().empty());
  CHECK(check.findings.front().setting == "euclidean, images");
}

TEST_CASE("the layer check catches a backward that is wrong by a thousandth") {
  const auto halved = [](double derivative) {
    return [=](const Tensor& v) {
      return record(v.detach() / 2, {v}, [=](const Tensor& grad) { v.add_grad(derivative * grad); });
    };
  };
  CHECK(failures_in_tangent_space(halved(0.5)).empty());
  const std::string failures = failures_in_tangent_space(halved(0.5005));
  CHECK_HAS(failures, "euclidean, points: gradients at the origin: for the input");
  CHECK_HAS(failures, "lorentz, points: gradients near the boundary");

  Registry extended = standard_registry();
  extended.add<LayerKind>("wrong", "", {}, [&](const Options&, const LayerContext& context) {
    return std::make_unique<Activation>(context, halved(1));
  });
  const Outcome outcome = horo_command({"check-layer", "wrong"}, extended);
  CHECK(outcome.status == 1);
  CHECK_HAS(outcome.out, "FAILED");
}

TEST_CASE("the layer check catches the other usual mistakes") {
  CHECK_HAS(failures_in_tangent_space([](const Tensor& v) { return v * sqrt(dot(v, v, Axis::keep)) / 7; }),
            "gradients at the origin");
  CHECK_HAS(
      failures_in_tangent_space([](const Tensor& v) { return v * Tensor::full({v.width()}, 0.5, f64); }),
      "float32");
  CHECK_HAS(failures_in_tangent_space([](const Tensor& v) {
              return record(v.clone(), {v},
                            [v](const Tensor& grad) { v.add_grad(grad * Tensor::scalar(1)); });
            }),
            "float32");
  CHECK_HAS(failures_in_tangent_space([](const Tensor& v) { return slice(v, 1, 0, 2); }),
            "[6, 5] as the layer declares");
  CHECK_HAS(failures_of([](const Manifold& manifold, const Tensor& x, double) {
              return (2 * x.on(nullptr)).on(manifold.shared_from_this());
            }),
            "poincare, points: outputs");
  CHECK_HAS(
      failures_of([](const Manifold& manifold, const Tensor& x, double) { return manifold.to_tangent(x); }),
      "received plain vectors");
  CHECK_HAS(failures_of([](const Manifold& manifold, const Tensor& x, double) {
              return manifold.from_tangent(manifold.to_tangent(x) * manifold.c());
            }),
            "for the curvature");
  CHECK_HAS(failures_of([](const Manifold& manifold, const Tensor& x, double drawn) {
              return manifold.from_tangent(manifold.to_tangent(x) * drawn);
            }),
            "save and load");
  CHECK_REFUSED(check_layer(registry(), "{type: embedding, rows: 3}"), "expected one column of item numbers");
}

}  // namespace
}  // namespace horo::testing
