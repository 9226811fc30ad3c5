#include <horo/framework/backend/cpu/matrix_product.hpp>
#include <horo/framework/backend/cpu/vector_math.hpp>

#include "support/testing.hpp"

namespace horo::testing {

TEST_CASE("the matrix product agrees with plain sums at the edges of its tiles") {
  const std::vector<std::array<Index, 3>> sizes{{1, 1, 1},      {5, 0, 3},      {6, 16, 64},   {7, 17, 65},
                                                {13, 33, 15},   {2, 40, 150},   {70, 90, 130}, {3, 1100, 20},
                                                {140, 1030, 3}, {101, 40, 130}, {197, 30, 131}};
  for (const auto& [rows, depth, columns] : sizes) {
    const Tensor a = random_tensor({rows, depth});
    const Tensor b = random_tensor({depth, columns});
    const Tensor plain = sum(as_column(a) * b, 1);
    for (const DType dtype : {f32, f64}) {
      for (const int turned : {0, 1, 2, 3}) {
        const Tensor left = cast(turned % 2 == 1 ? transpose(a) : a, dtype);
        const Tensor right = cast(turned >= 2 ? transpose(b) : b, dtype);
        const Tensor product = Tensor::full(plain.shape(), NAN, dtype);
        dispatch(dtype, [&]<class T>() {
          kernels::matrix_product<T>({left.data<T>(), turned % 2 == 1}, {right.data<T>(), turned >= 2},
                                     product.data<T>(), a.rows(), a.width(), b.width());
        });
        CHECK_CLOSE(product, plain, dtype == f32 ? 1e-5 : 1e-14);
      }
    }
  }
}

TEST_CASE("the vectorised log1p and asinh agree with the C library over the whole range") {
  for (const DType dtype : {f32, f64}) {
    for (const double size : {1e-30, 1e-9, 3e-4, 0.3, 0.99, 1.5, 1e5, 2e9, 1e30}) {
      const Tensor x = vector_of({size}, dtype);
      const double tolerance = dtype == f32 ? 4e-7 : 1e-15;
      CHECK_CLOSE(log1p(x), std::vector{std::log1p(x.item())}, tolerance);
      CHECK_CLOSE(asinh(-x), std::vector{std::asinh(-x.item())}, tolerance);
      if (size < 1) CHECK_CLOSE(log1p(-x), std::vector{std::log1p(-x.item())}, tolerance);
    }
    CHECK(log1p(vector_of({-1, INFINITY}, dtype)).to_vector() == std::vector<double>{-HUGE_VAL, HUGE_VAL});
    CHECK(std::isnan(asinh(vector_of({NAN}, dtype)).item()));
  }
}

TEST_CASE(
    "the vectorised exp and logarithms are within 3 units in the last place, from denormals to infinity") {
  dispatch(GENERATE(f32, f64), [&]<class T>() {
    using Limits = std::numeric_limits<T>;
    std::vector<T> in{0,
                      1,
                      -1,
                      Limits::min(),
                      Limits::denorm_min(),
                      Limits::max(),
                      Limits::infinity(),
                      -Limits::infinity(),
                      Limits::quiet_NaN()};
    Random& random = test_random();
    for (int i = 0; i < 5000; ++i) {
      const double size =
          std::exp2(random.uniform(Limits::min_exponent - Limits::digits, Limits::max_exponent));
      for (const double value :
           {size, -size, random.uniform(-1, 3), random.uniform(-0.8, 0.8) * Limits::max_exponent})
        in.push_back(static_cast<T>(value));
    }
    const auto misses = [&](void (*kernel)(const T*, T*, Index), long double (*exact)(long double)) {
      std::vector<T> out(in.size());
      kernel(in.data(), out.data(), std::ssize(in));
      return std::ranges::count_if(indices(std::ssize(in)), [&](Index i) {
        const auto want = static_cast<T>(exact(in[i]));
        if (!std::isfinite(want)) return std::isnan(want) ? !std::isnan(out[i]) : out[i] != want;
        const T unit = std::abs(want) - std::nextafter(std::abs(want), T{-1});
        return !(std::abs(out[i] - want) <= 3 * unit);
      });
    };
    CHECK(misses(kernels::exp<T>, expl) == 0);
    CHECK(misses(kernels::log<T>, logl) == 0);
    CHECK(misses(kernels::log1p<T>, log1pl) == 0);
  });
}

TEST_CASE("fused pairwise distances agree with the row formula, for near and far points") {
  const std::string geometry = GENERATE("poincare", "lorentz");
  const Index width = GENERATE(3, 21);
  const DType dtype = GENERATE(f32, f64);
  const ManifoldPtr fast = make_manifold(geometry, 0.7);
  const ManifoldPtr plain = make_manifold(geometry, 0.7, Curvature::learned);
  const Tensor v = random_tensor({70, width}, -0.8, 0.8, dtype);
  const Tensor x = fast->from_tangent(v).on(nullptr).track();
  const Tensor y = fast->from_tangent(concatenate({slice(v, 0, 0, 9) * 1.0001, slice(v, 0, 60, 70)}, 0))
                       .on(nullptr)
                       .track();
  const Tensor arriving = random_tensor({70, 19}, -1, 1, dtype);
  for (const auto distance : {&Manifold::pairwise_distance, &Manifold::pairwise_squared_distance}) {
    const auto results = [&](const Manifold& manifold) {
      x.clear_grad();
      y.clear_grad();
      Tape tape;
      const Tensor distances = (manifold.*distance)(x, y);
      tape.backward(distances, arriving);
      return std::array{log(distances + 1e-30), x.grad(), y.grad()};
    };
    const auto got = results(*fast);
    const auto want = results(*plain);
    for (std::size_t i = 0; i < got.size(); ++i) CHECK_CLOSE(got[i], want[i], dtype == f32 ? 1e-6 : 1e-14);
  }
}

TEST_CASE("a bias inside the product agrees with one added after it") {
  for (const auto& [rows, depth, columns] : {std::array<Index, 3>{13, 1100, 70}, {4, 0, 3}, {200, 40, 64}}) {
    const Tensor x = random_tensor({rows, depth});
    const Tensor weight = random_tensor({columns, depth});
    const Tensor bias = random_tensor({columns});
    CHECK_CLOSE(linear(x, weight, bias), linear(x, weight) + bias, 1e-14);
  }
  const Tensor x = random_tensor({2, 3, 4});
  const Tensor weight = random_tensor({5, 4});
  const Tensor bias = random_tensor({5});
  CHECK_GRADIENT(linear(x, weight, bias), x, weight, bias);
  CHECK_REFUSED(linear(x, weight, weight), "a bias of shape [5, 4], expected [5]");
}

TEST_CASE("the bits of array functions do not depend on the address") {
  const std::vector<double> values = random_tensor({101}, 0.1, 9).to_vector();
  const auto results_at = [&](Index offset) {
    std::vector<double> storage(offset);
    storage.insert(storage.end(), values.begin(), values.end());
    double* array = storage.data() + offset;
    const std::vector<double> sums{kernels::sum(array, 101), kernels::dot(array, array, 101)};
    kernels::exp(array, array, 101);
    kernels::log1p(array, array, 101);
    return std::pair{sums, std::vector(array, array + 101)};
  };
  for (Index offset = 1; offset < 8; ++offset) CHECK(results_at(offset) == results_at(0));
}

TEST_CASE("fused batch norm and binary cross-entropy agree with composed ops") {
  const Tensor x = random_tensor({300, 70}, -30, 40);
  BatchNorm layer({{70}, euclidean(), f64, &test_random()});
  const Tensor centred = x - mean(x, 0);
  CHECK_CLOSE(layer.forward(x, {&test_random()}), centred / sqrt(mean(square(centred), 0) + 1e-5), 1e-13);
  const Tensor targets = random_tensor(x.shape(), 0, 1);
  CHECK_CLOSE(binary_cross_entropy_of_rows(x, targets), sum(softplus(x) - x * targets, 1), 1e-13);
  const Tensor logits = random_tensor({3, 4}, -3, 3);
  const Tensor probabilities = random_tensor({3, 4}, 0, 1);
  CHECK_GRADIENT(binary_cross_entropy_of_rows(logits, probabilities), logits, probabilities);
}

TEMPLATE_TEST_CASE("the vectorised activations agree with the C library", "", float, double) {
  std::vector<double> inputs{0, 1e-30, -1e-30, 1e4, -1e4};
  for (double x = 1e-6; x < 12; x *= 1.01) inputs.insert(inputs.end(), {x, -x});
  const Tensor x = vector_of(inputs, dtype_of<TestType>);
  const auto worst_error = [&](const Tensor& got, const auto& exact, const auto& condition) {
    double worst = 0;
    for (Index i = 0; i < x.size(); ++i) {
      const long double want = exact(static_cast<long double>(x.at(i)));
      const long double size = std::max<long double>(std::abs(want), std::numeric_limits<TestType>::min());
      worst = std::max(worst, static_cast<double>(std::abs(got.at(i) - want) / size) / condition(x.at(i)));
    }
    return worst / std::numeric_limits<TestType>::epsilon();
  };
  const auto one = [](double) { return 1; };
  CHECK(worst_error(tanh(x), [](long double v) { return std::tanh(v); }, one) < 4);
  CHECK(worst_error(elu(x), [](long double v) { return v < 0 ? std::expm1(v) : v; }, one) < 4);
  // In the lower tail, rounding x² alone costs x² / 2 units.
  CHECK(worst_error(
            gelu(x), [](long double v) { return v * std::erfc(-v / std::sqrt(2.0L)) / 2; },
            [](double v) { return v < 0 ? 1 + v * v / 2 : 1; }) < 4);
  for (const auto function : std::array<Tensor (*)(const Tensor&), 3>{tanh, elu, gelu})
    CHECK(std::isnan(function(vector_of({NAN}, x.dtype())).item()));
}

}  // namespace horo::testing
