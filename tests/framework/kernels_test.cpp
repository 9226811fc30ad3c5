#include <horo/framework/kernels/matrix_product.hpp>

#include "support/testing.hpp"

namespace horo::testing {

TEST_CASE("the matrix product agrees with plain sums at the edges of its tiles") {
  const std::vector<std::array<Index, 3>> sizes{{1, 1, 1},     {5, 0, 3},     {6, 16, 64},
                                                {7, 17, 65},   {13, 33, 15},  {2, 40, 150},
                                                {70, 90, 130}, {3, 1100, 20}, {140, 1030, 3}};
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
  const Tensor chances = random_tensor({3, 4}, 0, 1);
  CHECK_GRADIENT(binary_cross_entropy_of_rows(logits, chances), logits, chances);
}

}  // namespace horo::testing
