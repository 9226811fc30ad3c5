#include <numbers>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

TEST_CASE("arithmetic broadcasts as NumPy does") {
  const Tensor column({2, 1}, {1, 2});
  const Tensor row = vector_of({10, 20, 40});
  CHECK((column + row).shape() == Shape{2, 3});
  CHECK((column + row).to_vector() == std::vector<double>{11, 21, 41, 12, 22, 42});
  CHECK((row / column).to_vector() == std::vector<double>{10, 20, 40, 5, 10, 20});
  CHECK((1 - column * 3).to_vector() == std::vector<double>{-2, -5});
  CHECK(maximum(column * 15, row).to_vector() == std::vector<double>{15, 20, 40, 30, 30, 40});
  CHECK_REFUSED(row + vector_of({1, 2}), "add: received shapes [3] and [2]");
  CHECK_REFUSED(row * cast(row, f32), "float64 and float32");
}

TEST_CASE("arithmetic has correct gradients under every kind of broadcast") {
  const Shape other = GENERATE(Shape{2, 3, 4}, Shape{4}, Shape{3, 1}, Shape{2, 1, 4}, Shape{});
  const Tensor a = random_tensor({2, 3, 4}, 0.5, 2);
  const Tensor b = random_tensor(other, 0.5, 2);
  CHECK_GRADIENT(a + b, a, b);
  CHECK_GRADIENT(b - a, a, b);
  CHECK_GRADIENT(a * b, a, b);
  CHECK_GRADIENT(a / b, a, b);
  CHECK_GRADIENT(b / a, a, b);
  CHECK_GRADIENT(maximum(a, b), a, b);
  CHECK_GRADIENT(minimum(b, a), a, b);
  CHECK_GRADIENT(2 / (3 - (-a * 0.5 + 1) / 4), a);
}

TEST_CASE("elementwise functions match the C library, pass NaN on, and have correct gradients") {
  struct Function {
    Tensor (*op)(const Tensor&);
    double (*plain)(double);
    double low, high;
  };
  const std::vector<Function> functions{
      {exp, std::exp, -3, 3},
      {expm1, std::expm1, -3, 3},
      {log, std::log, 0.1, 9},
      {log1p, std::log1p, -0.9, 3},
      {sqrt, std::sqrt, 0.1, 9},
      {abs, std::fabs, -3, 3},
      {sin, std::sin, -3, 3},
      {cos, std::cos, -3, 3},
      {sinh, std::sinh, -3, 3},
      {cosh, std::cosh, -3, 3},
      {tanh, std::tanh, -3, 3},
      {asinh, std::asinh, -3, 3},
      {acosh, std::acosh, 1.1, 9},
      {atanh, std::atanh, -0.9, 0.9},
      {square, [](double x) { return x * x; }, -3, 3},
      {relu, [](double x) { return std::fmax(x, 0); }, -3, 3},
      {elu, [](double x) { return x > 0 ? x : std::exp(x) - 1; }, -3, 3},
      {gelu, [](double x) { return x * (1 + std::erf(x / std::numbers::sqrt2)) / 2; }, -3, 3},
      {silu, [](double x) { return x / (1 + std::exp(-x)); }, -3, 3},
      {sigmoid, [](double x) { return 1 / (1 + std::exp(-x)); }, -3, 3},
      {softplus, [](double x) { return std::log(1 + std::exp(x)); }, -3, 3},
      {[](const Tensor& x) { return pow(x, 1.5); }, [](double x) { return x * std::sqrt(x); }, 0.1, 3},
      {[](const Tensor& x) { return clamp(x, -1, 2); }, [](double x) { return std::clamp(x, -1.0, 2.0); }, -3,
       3},
      {[](const Tensor& x) { return leaky_relu(x, 0.25); }, [](double x) { return std::fmax(x, x / 4); }, -3,
       3},
  };
  for (const Function& function : functions) {
    CAPTURE(&function - functions.data());
    const Tensor x = random_tensor({37}, function.low, function.high);
    std::vector<double> want = x.to_vector();
    std::ranges::transform(want, want.begin(), function.plain);
    CHECK_CLOSE(function.op(x), want, 1e-14);
    CHECK_CLOSE(function.op(cast(x, f32)), want, 1e-6);
    CHECK_GRADIENT(function.op(x), x);
    for (const DType dtype : {f32, f64}) CHECK(std::isnan(function.op(Tensor::full({40}, NAN, dtype)).at(0)));
  }
}

TEST_CASE("exp, log, sigmoid and softplus are exact at the ends of their range") {
  const DType dtype = GENERATE(f32, f64);
  const auto at = [&](Tensor (*op)(const Tensor&), double x) {
    return op(Tensor::full({32}, x, dtype)).at(0);
  };
  CHECK(at(exp, -HUGE_VAL) == 0);
  CHECK(at(exp, 1000) == HUGE_VAL);
  CHECK(at(log, 0) == -HUGE_VAL);
  CHECK(at(sigmoid, -1000) == 0);
  CHECK(at(softplus, 1000) == 1000);
  CHECK(std::abs(at(softplus, -50) / std::exp(-50) - 1) < 1e-6);
}

TEST_CASE("reductions give the right values and gradients along any axis") {
  const Tensor small({2, 3}, {1, 5, 3, 4, 2, 6});
  CHECK(sum(small).item() == 21);
  CHECK(sum(small, 0).to_vector() == std::vector<double>{5, 7, 9});
  CHECK(mean(small, -1).to_vector() == std::vector<double>{3, 4});
  CHECK(max(small, 0, Axis::keep).shape() == Shape{1, 3});
  CHECK(min(small, 1).to_vector() == std::vector<double>{1, 2});
  CHECK(argmax(small) == std::vector<Index>{1, 2});
  CHECK_REFUSED(sum(small, 2), "shape [2, 3] has no axis 2");
  CHECK_REFUSED(max(Tensor::zeros({0, 3}, f64), 0), "expected elements along axis 0");

  const Tensor x = random_tensor({2, 3, 4});
  CHECK_GRADIENT(sum(x) + mean(x), x);
  CHECK_GRADIENT(sum_to(x, {3, 1}), x);
  for (const int axis : {0, 1, -1}) {
    CHECK_GRADIENT(sum(x, axis), x);
    CHECK_GRADIENT(mean(x, axis, Axis::keep), x);
    CHECK_GRADIENT(max(x, axis), x);
    CHECK_GRADIENT(min(x, axis, Axis::keep), x);
    CHECK_GRADIENT(logsumexp(x, axis), x);
    CHECK_GRADIENT(softmax(x, axis), x);
    CHECK_GRADIENT(log_softmax(x, axis), x);
  }
}

TEST_CASE("a long float32 sum is accurate, and the same on any number of threads") {
  const Tensor x = random_tensor({300'000}, 0, 1, f32);
  std::vector<double> sums;
  for (const int threads : {1, 3}) with_threads(threads, [&] { sums.push_back(sum(x).item()); });
  CHECK(sums[0] == sums[1]);
  const std::vector<double> values = x.to_vector();
  CHECK(std::abs(sums[0] / std::accumulate(values.begin(), values.end(), 0.0) - 1) < 1e-6);
}

TEST_CASE("softmax and its kin do not overflow") {
  const Tensor x = vector_of({1000, 1000 + std::log(3), -HUGE_VAL});
  CHECK_CLOSE(softmax(x), vector_of({0.25, 0.75, 0}), 1e-12);
  CHECK_CLOSE(logsumexp(x), Tensor::scalar(1000 + std::log(4)), 1e-15);
  CHECK_CLOSE(exp(log_softmax(x)), softmax(x), 1e-14);
  CHECK(logsumexp(vector_of({-HUGE_VAL, -HUGE_VAL})).item() == -HUGE_VAL);
}

TEST_CASE("ops that move elements") {
  const Tensor small({2, 3}, {1, 2, 3, 4, 5, 6});
  CHECK(transpose(small).to_vector() == std::vector<double>{1, 4, 2, 5, 3, 6});
  CHECK(slice(small, 1, 1, 3).to_vector() == std::vector<double>{2, 3, 5, 6});
  CHECK(concatenate({small, slice(small, 1, 0, 1)}, 1).to_vector() ==
        std::vector<double>{1, 2, 3, 1, 4, 5, 6, 4});
  CHECK(gather_rows(small, std::vector<Index>{1, 1}).to_vector() == std::vector<double>{4, 5, 6, 4, 5, 6});
  CHECK_REFUSED(reshape(small, {4}), "expected 6 elements");
  CHECK_REFUSED(slice(small, 0, 1, 3), "expected a range within 0 to 2");
  CHECK_REFUSED(gather_rows(small, std::vector<Index>{2}), "received row 2, expected 0 to 1");
  CHECK_REFUSED(concatenate({small, transpose(small)}, 0), "differ only on axis 0");

  const Tensor x = random_tensor({3, 2, 4});
  const Tensor y = random_tensor({3, 1, 4});
  const std::vector<Index> rows{2, 0, 2};
  CHECK_GRADIENT(reshape(x, {4, 6}), x);
  CHECK_GRADIENT(transpose(x, 0, 2), x);
  CHECK_GRADIENT(broadcast_to(y, {2, 3, 5, 4}), y);
  CHECK_GRADIENT(slice(x, -1, 1, 3), x);
  CHECK_GRADIENT(concatenate({x, y, x}, 1), x, y);
  CHECK_GRADIENT(gather_rows(x, rows), x);
  CHECK_GRADIENT(gather_rows(x * x, rows) + x, x);
}

TEST_CASE("cast passes gradients between precisions") {
  const Tensor x = vector_of({1, 2}, f32).track();
  Tape tape;
  tape.backward(sum(square(cast(x, f64))));
  CHECK(x.grad().dtype() == f32);
  CHECK(x.grad().to_vector() == std::vector<double>{2, 4});
}

TEST_CASE("threaded products and their gradients agree with sums of elementwise products") {
  const Index rows = GENERATE(1, 37, 130);
  const Tensor a = random_tensor({rows, 90}).track();
  const Tensor b = random_tensor({90, 70}).track();
  const Tensor weights = random_tensor({rows, 70});
  const auto results = [&](const std::function<Tensor()>& product) {
    a.clear_grad();
    b.clear_grad();
    Tape tape;
    const Tensor value = product();
    tape.backward(value, weights);
    return std::array{value, a.grad(), b.grad()};
  };
  const auto plain = results([&] { return sum(as_column(a) * b, 1); });
  with_threads(3, [&] {
    for (const auto& fast :
         {results([&] { return matmul(a, b); }), results([&] { return linear(a, transpose(b)); })}) {
      for (int i = 0; i < 3; ++i) CHECK_CLOSE(fast[i], plain[i], 1e-14);
    }
    CHECK_CLOSE(matmul(cast(a, f32), cast(b, f32)), plain[0], 1e-6);
  });
}

TEST_CASE("products have correct gradients") {
  const Tensor a = random_tensor({2, 3, 4});
  const Tensor batched = random_tensor({2, 4, 5});
  const Tensor x = random_tensor({5, 4});
  const Tensor y = random_tensor({3, 4});
  CHECK_GRADIENT(matmul(a, batched), a, batched);
  CHECK_GRADIENT(matmul(a, transpose(x)), a, x);
  CHECK_GRADIENT(linear(a, x), a, x);
  CHECK_GRADIENT(dot(a, y), a, y);
  CHECK_GRADIENT(norm(a, Axis::keep), a);
  CHECK_GRADIENT(pairwise_squares(x, y), x, y);
  CHECK_REFUSED(matmul(x, y), "received shapes [5, 4] and [3, 4]");
}

TEST_CASE("SIMD row kernels agree with plain ops at every width") {
  const DType dtype = GENERATE(f32, f64);
  const double tolerance = dtype == f32 ? 1e-6 : 1e-14;
  for (Index width = 1; width <= 50; ++width) {
    CAPTURE(width);
    const Tensor x = random_tensor({width + 1, width}, 0, 1, dtype);
    const Tensor y = random_tensor({width + 1, width}, 0, 1, dtype);
    CHECK_CLOSE(dot(x, y), sum(x * y, -1), tolerance);
    CHECK_CLOSE(pairwise_squares(x, y), sum(square(reshape(x, {width + 1, 1, width}) - y), -1), tolerance);
  }
}

TEST_CASE("losses") {
  const Tensor logits = random_tensor({4, 3}, -3, 3);
  const std::vector<Index> labels{2, 0, 1, 2};
  const Tensor one_hot({4, 3}, {0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1});
  for (const double smoothing : {0.0, 0.3}) {
    const Tensor targets = one_hot * (1 - smoothing) + smoothing / 3;
    CHECK_CLOSE(cross_entropy(logits, labels, smoothing), -sum(targets * log(softmax(logits))) / 4, 1e-14);
    CHECK_GRADIENT(cross_entropy(logits, labels, smoothing), logits);
  }
  CHECK(cross_entropy(Tensor({1, 2}, {1000, -1000}), std::vector<Index>{1}).item() == 2000);
  CHECK_REFUSED(cross_entropy(logits, std::vector<Index>{0, 0, 0, 3}), "received label 3, expected 0 to 2");

  const Tensor targets = random_tensor({4, 3}, 0, 1);
  const Tensor p = sigmoid(logits);
  CHECK_CLOSE(binary_cross_entropy(logits, targets), -mean(targets * log(p) + (1 - targets) * log(1 - p)),
              1e-14);
  CHECK(mean_squared_error(vector_of({1, 2}), vector_of({2, 5})).item() == 5);
  CHECK(mean_absolute_error(vector_of({1, 2}), vector_of({2, 5})).item() == 2);
  CHECK_GRADIENT(binary_cross_entropy(logits, targets), logits, targets);
  CHECK_GRADIENT(mean_squared_error(logits, targets), logits, targets);
  CHECK_GRADIENT(mean_absolute_error(logits, targets), logits, targets);
}

struct Squash {
  static constexpr RowLayout layout{.dots = {{Row::x, Row::x}}, .scalars = 1, .terms = {Row::x}};
  auto operator()(const auto& row) const {
    const auto& [xx, k] = row.values;
    return std::array{exp(-0.5 * log(1 + k * xx))};
  }
};

TEST_CASE("a user's row formula becomes a differentiable op") {
  const Tensor x = random_tensor({2, 11, 3});
  const Tensor k = random_tensor({2, 1}, 0.5, 2);
  CHECK_CLOSE(row_op("squash", Squash{}, {x}, {k}), x / sqrt(1 + as_column(k) * dot(x, x, Axis::keep)),
              1e-14);
  CHECK_GRADIENT(row_op("squash", Squash{}, {x}, {k}), x, k);
  CHECK_REFUSED(row_op("squash", Squash{}, {x}), "received 1 vectors and 0 scalars, expected the 1 and 1");
}

}  // namespace
}  // namespace horo::testing
