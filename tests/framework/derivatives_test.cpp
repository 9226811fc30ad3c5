#include "support/testing.hpp"

namespace horo::testing {
namespace {

TEST_CASE("grad gives gradients without changing the tape or any grad()") {
  const Tensor x = Tensor::scalar(3).track();
  const Tensor unused = vector_of({1, 2}).track();
  Tape tape;
  const Tensor h = x * x;
  const Tensor loss = h * x;
  const std::vector<Tensor> gradients = grad(loss, {x, h, unused});
  CHECK(gradients[0].item() == 27);
  CHECK(gradients[1].item() == 3);
  CHECK(gradients[2].to_vector() == std::vector<double>{0, 0});
  CHECK(grad({h, loss}, {x}, {Tensor::scalar(10), Tensor::scalar(1)})[0].item() == 87);
  {
    const Tape inner;
    CHECK(grad(2 * h, {x})[0].item() == 12);
  }
  CHECK(!x.has_grad());
  CHECK_REFUSED(grad(loss, {x.detach()}), "not tracked");
  CHECK_REFUSED(grad(square(gradients[0]), {x}), "square received a gradient without a graph");
  CHECK_REFUSED(grad({h}, {x}, {gradients[0]}, Tape::create_graph), "upstream gradient without its graph");
  const Tensor unlisted = x.clone();
  tape.push(unlisted, [x](const Tensor& by) { x.add_grad(2 * by); });
  CHECK(grad(unlisted, {x})[0].item() == 2);
  tape.backward(h, Tape::retain_graph);
  tape.backward(loss);
  CHECK(x.grad().item() == 6 + 27);
  CHECK_REFUSED(tape.backward(loss), "Tape::retain_graph keeps the graph");
  CHECK_REFUSED(grad(exp(h), {x}), "exp received a value whose graph was freed");
}

TEST_CASE("a recorded gradient can be differentiated again and again") {
  const Tensor x = Tensor::scalar(2).track();
  const Tape tape;
  Tensor derivative = x * x * x;
  for (const double want : {12, 12, 6, 0, 0}) {
    derivative = grad(derivative, {x}, Tape::create_graph)[0];
    CHECK(derivative.item() == want);
  }
}

TEST_CASE("the ordinary ops have second derivatives") {
  const Tensor a = random_tensor({3, 4}, 0.1, 0.9);
  const Tensor b = random_tensor({4}, 0.1, 0.9);
  for (Tensor (*function)(const Tensor&) : std::vector<Tensor (*)(const Tensor&)>{
           exp,  expm1, log,   log1p, sqrt, square, abs,  sin,  cos,     sinh,
           cosh, tanh,  asinh, atanh, relu, elu,    gelu, silu, sigmoid, softplus})
    CHECK_SECOND_DERIVATIVES(function(a), a);
  CHECK_SECOND_DERIVATIVES(acosh(a + 1.1) + pow(a, 1.5) + elu(-a) + clamp(a, 0.3, 0.6) + leaky_relu(-a, 0.2),
                           a);
  CHECK_SECOND_DERIVATIVES(maximum(a, b) / (a - 2 * b + 3), a, b);
  CHECK_SECOND_DERIVATIVES(linear(a, a * b, sum(a, 1)), a, b);
  CHECK_SECOND_DERIVATIVES(softmax(a) + log_softmax(a, 0), a);
  CHECK_SECOND_DERIVATIVES(dot(a, b) * norm(a), a, b);
  const Tensor labels({3}, {0, 3, 3}, DType::int64);
  CHECK_SECOND_DERIVATIVES(cross_entropy(a, labels, 0.1) + binary_cross_entropy(a, a * b), a, b);
  const SparseMatrix sparse(2, 3, std::vector<SparseMatrix::Entry>{{0, 1, 2}, {1, 2, -1}});
  CHECK_SECOND_DERIVATIVES(matmul(sparse, a), a);
  const Tensor images = random_tensor({1, 4, 3, 2});
  const Tensor filters = random_tensor({4, 2, 2, 2});
  CHECK_SECOND_DERIVATIVES(convolve(images, filters, b, 2, 1), images, filters, b);
  CHECK_SECOND_DERIVATIVES(max_pool(images, 2, 2), images);
  CHECK_SECOND_DERIVATIVES(mean_pool(images, 3, 2), images);
  BatchNorm normalise({{4}, nullptr, f64});
  CHECK_SECOND_DERIVATIVES(normalise.forward(a, {&test_random()}), a);
}

TEST_CASE("the ops of every geometry have second derivatives, in the curvature too") {
  const ManifoldPtr space =
      make_manifold(GENERATE("poincare", "lorentz", "euclidean"), 0.7, Curvature::learned);
  // Either side of the change from series to closed forms.
  const double size = GENERATE(0.02, 0.5);
  const Tensor x = random_tensor({2, 3}, -size, size);
  const Tensor y = random_tensor({3}, -size, size);
  const Tensor c = space->is_flat() ? Tensor::scalar(1) : space->curvature();
  CHECK_SECOND_DERIVATIVES(space->add_to_tangent(x, space->exp(y, x)), x, y, c);
  CHECK_SECOND_DERIVATIVES(space->transport(x, y, space->log(x, space->add(y, x))), x, y, c);
  CHECK_SECOND_DERIVATIVES(space->distance(x, space->geodesic(x, y, Tensor::scalar(0.7))), x, y, c);
  CHECK_SECOND_DERIVATIVES(space->hyperplane_logits(x, x * y, x + y), x, y, c);
  CHECK_SECOND_DERIVATIVES(space->frechet_mean(concatenate({x, x * -0.3 + y}, 0), vector_of({1, 2, 3, 4})), x,
                           y, c);
  CHECK_SECOND_DERIVATIVES(log_expansion(*space, x * 2), x, c);
  const ManifoldPtr fixed = space->with_c(0.7);
  CHECK_SECOND_DERIVATIVES(fixed->pairwise_distance(x, x * 0.5 + y), x, y);
  if (!space->is_flat())
    CHECK_SECOND_DERIVATIVES(isotropic_distribution(space->from_tangent(y), Tensor::scalar(3))
                                 ->log_density(space->from_tangent(x)),
                             x, y);
}

TEST_CASE("curved_sinh under a fixed c agrees with its formula under a learned one") {
  const ManifoldPtr fixed = poincare(0.7);
  const Tensor lengths = vector_of({0, 1e-9, -0.01, 0.4, -3, 20, -50});
  for (const double length : lengths.to_vector()) {
    for (const auto& [dtype, tolerance] : {std::pair{f64, 1e-14}, {f32, 2e-6}}) {
      const Tensor x = Tensor::scalar(length, dtype);
      CHECK_CLOSE(curved_sinh(x, *fixed), curved_sinh(x, *poincare(0.7, Curvature::learned)), tolerance);
    }
  }
  const Tensor x = random_tensor({9}, -2, 2);
  CHECK_GRADIENT(curved_sinh(x, *fixed), x);
  CHECK_SECOND_DERIVATIVES(curved_sinh(x, *fixed), x);
}

// As a program for release 0.1.0 could write a function of its own.
template <int N>
Dual<N> twice_of(const Dual<N>& x) {
  return chain(x, 2.0 * x.value, 2.0);
}
Lanes twice_of(const Lanes& x) { return 2.0 * x; }

template <int N>
Dual<N> half_of(Dual<N> x) {
  x.value = x.value * 0.5;
  for (int i = 0; i < N; ++i) x.slopes[i] = x.slopes[i] * (x.has_slope(i) ? 0.5 : 0.0);
  return x;
}
Lanes half_of(const Lanes& x) { return 0.5 * x; }

struct FormulaOnSlopes {
  static constexpr RowLayout layout{.dots = {{Row::x, Row::x}}};
  auto operator()(const auto& row) const { return std::array{half_of(row.values[0])}; }
};

struct FirstOrderFormula {
  static constexpr RowLayout layout{.dots = {{Row::x, Row::x}}};
  auto operator()(const auto& row) const { return std::array{twice_of(row.values[0])}; }
};

TEST_CASE("an op without a second derivative refuses by name") {
  const Tensor x = random_tensor({3}).track();
  const Tape tape;
  const auto slope = [&](const Tensor& y) { return grad(sum(y), {x}, Tape::create_graph)[0]; };
  const Tensor copy = record(x.clone(), {x}, [x](const Tensor& by) { x.add_grad(by); }, "my_op");
  CHECK_REFUSED(slope(copy), "my_op, which has no second derivative");
  CHECK_CLOSE(grad(sum(square(copy)), {copy}, Tape::create_graph)[0].detach(), 2 * x.detach(), 1e-15);
  CHECK_REFUSED(slope(slope(norm(x))), "the gradient of norm, which has no second derivative");
  CHECK_REFUSED(grad(dot(x, slope(row_op("by_hand", FormulaOnSlopes{}, {x}))), {x}),
                "by_hand has no second derivative");
  CHECK_REFUSED(grad(sum(slope(row_op("mine", FirstOrderFormula{}, {x}))), {x}),
                "mine has no second derivative");
}

}  // namespace
}  // namespace horo::testing
