#include "support/testing.hpp"

namespace horo::testing {
namespace {

TEST_CASE("array ops give NumPy's values, shapes and types, and have first and second derivatives") {
  const Tensor x = sin(Tensor::arange(24) * 1.7).view({2, 3, 4});
  const Tensor y = cos(Tensor::arange(12) * 2.3).view({3, 4});
  const Tensor places({2, 2, 4}, {-1, -1, -1, 0, 0, 0, 1, 1, 1, -1, -1, -1, 0, 0, 0, 1}, DType::int64);
  const auto gram = [&] { return matmul(x, transpose(x)) + Tensor::identity(3, f64); };
  const std::map<std::string, std::function<Tensor()>> expressions{
      {"slice", [&] { return slice(x, {{.start = 1}, {.step = -2}, {-3, 9}}); }},
      {"flip", [&] { return flip(x, 1); }},
      {"take", [&] { return take(x, Tensor({2, 2}, {2, -1, 0, 2}, DType::int64), 1); }},
      {"take_one", [&] { return take(x, -1, 0); }},
      {"compress", [&] { return compress(take(y, 0, 0) > 0, x, 2); }},
      {"take_along_axis", [&] { return take_along_axis(x, places, 1); }},
      {"put_along_axis", [&] { return put_along_axis(x, places, slice(y, 0, 0, 2), 1); }},
      {"add_along_axis", [&] { return add_along_axis(x, places, slice(y, 0, 0, 2), 1); }},
      {"diagonal", [&] { return diagonal(x); }},
      {"where", [&] { return where(x > y, x, take(y, 0, 0)); }},
      {"where_number", [&] { return where(x <= 0.2, -1, x); }},
      {"times_mask", [&] { return x * (y >= 0); }},
      {"tril", [&] { return tril(x, 1); }},
      {"triu", [&] { return triu(x, -1); }},
      {"sum", [&] { return sum(x, {0, 2}); }},
      {"mean", [&] { return mean(x, {-1, 1}, Axis::keep); }},
      {"max", [&] { return max(x, {0, 1}); }},
      {"min", [&] { return min(x, {2, 0}, Axis::keep); }},
      {"extremes", [&] { return max(x) - min(y); }},
      {"var", [&] { return var(x, {0, 2}, Axis::drop, 1); }},
      {"logsumexp", [&] { return logsumexp(x, {0, 2}); }},
      {"cumsum", [&] { return cumsum(x, 1); }},
      {"sort", [&] { return sort(x, 1); }},
      {"topk", [&] { return topk(x, 2).values; }},
      {"stack", [&] { return stack({y, take(x, 0, 0)}, -1); }},
      {"unstack", [&] { return unstack(x, 1)[2] * unstack(x, -2)[0]; }},
      {"pad", [&] { return pad(x, {{0, 1}, {0, 0}, {2, 1}}, 0.5); }},
      {"permute", [&] { return permute(x, {2, 0, 1}); }},
      {"expand_dims", [&] { return expand_dims(x, -2); }},
      {"matmul", [&] { return matmul(transpose(y), x); }},
      {"matmul_vector", [&] { return matmul(matmul(take(y, 0, 1), x), take(y, 0, 0)); }},
      {"matmul_broadcast", [&] { return matmul(expand_dims(x, 1), transpose(x)); }},
      {"pairwise_squares", [&] { return pairwise_squares(x, slice(x, 1, 0, 2) * 2); }},
      {"solve", [&] { return solve(slice(x, -1, 0, 3) + Tensor::identity(3, f64), y); }},
      {"solve_vector", [&] { return solve(gram(), take(y, 0, 1)); }},
      {"cholesky", [&] { return cholesky(gram()); }},
      {"tan", [&] { return tan(x) + atan(y) + floor(3 * y + 0.01); }},
      {"argsort", [&] { return argsort(x, 1); }},
      {"flatnonzero", [&] { return flatnonzero(logical_and(x > 0, logical_not(y > 0))); }},
      {"counts", [&] { return sum(logical_or(x > 0.5, y < 0), {0, 1}) * 2 - 1; }},
      {"any", [&] { return any(x > 0.9, 1); }},
      {"all", [&] { return all(not_equal(places, 0), -1, Axis::keep); }},
      {"integer_cumsum", [&] { return cumsum(places, 2); }},
      {"integer_quotient", [&] { return places / 2; }},
      {"one_hot", [&] { return one_hot(places + 1, 3, DType::int64); }},
  };
  const std::vector<ReferenceCase> cases = reference_table("array_ops");
  REQUIRE(cases.size() == expressions.size());
  for (const ReferenceCase& each : cases) {
    const std::string& name = each.cells.at("name");
    CAPTURE(name);
    const auto& expression = expressions.at(name);
    const Tensor result = expression();
    std::vector<double> shape{static_cast<double>(result.rank())};
    shape.insert(shape.end(), result.shape().begin(), result.shape().end());
    CHECK(shape == each.numbers("shape"));
    CHECK(name_of(result.dtype()) == each.cells.at("dtype"));
    CHECK_CLOSE(cast(result, f64), each.numbers("values"), 1e-13);
    if (!is_floating(result.dtype())) continue;
    CHECK_GRADIENT(expression(), x, y);
    CHECK_SECOND_DERIVATIVES(expression(), x, y);
  }
}

TEST_CASE("sorting is stable, and puts NaN last") {
  const Tensor x = vector_of({2, NAN, 1, 2, -HUGE_VAL});
  CHECK(argsort(x).to_indices() == std::vector<Index>{4, 2, 0, 3, 1});
  CHECK(topk(x, 3).indices.to_indices() == std::vector<Index>{1, 0, 3});
  CHECK(argmin(vector_of({2, 1, 1})) == std::vector<Index>{1});
}

TEST_CASE("integers keep every digit, and are saved with booleans") {
  const Index large = (Index{1} << 60) + 1;
  const Tensor items = Tensor::of_indices(std::vector<Index>{large, -3});
  CHECK(sum(items + 1).to_indices() == std::vector<Index>{large - 1});
  CHECK(min(-items).to_indices() == std::vector<Index>{-large});
  CHECK(cast(vector_of({-1.7, 2.9}), DType::int64).to_indices() == std::vector<Index>{-1, 2});
  Archive archive;
  archive.put("items", items);
  archive.put("mask", items > 0);
  const Archive read = Archive::from_bytes(archive.bytes(), "saved");
  CHECK(read.tensor("items").to_indices() == items.to_indices());
  CHECK(all(equal(read.tensor("mask"), items > 0)));
}

TEST_CASE("array ops say what they refuse") {
  const Tensor x = random_tensor({2, 3});
  const Tensor items = Tensor::arange(3);
  CHECK_REFUSED(exp(items), "exp: received int64, expected float32 or float64");
  CHECK_REFUSED(items.track(), "track: received int64");
  CHECK_REFUSED(norm(items), "norm: received int64");
  CHECK_REFUSED(Tensor({1}, {0.5}, DType::int64), "received 0.5 for a tensor of int64");
  CHECK_REFUSED(cast(vector_of({NAN}), DType::int64), "a number that int64 can hold");
  CHECK_REFUSED(where(x, x, x), "where: received float64, expected a boolean tensor");
  CHECK_REFUSED(take(x, items, 0), "take: received the index 2 on an axis of size 2");
  CHECK_REFUSED(take(x, x, 0), "received indices of type float64");
  CHECK_REFUSED(permute(x, {0, 0}), "expected each of its axes once");
  CHECK_REFUSED(sum(x, {0, -2}), "twice");
  CHECK_REFUSED(one_hot(items - 1, 3, f64), "one_hot: received the index -1");
  CHECK_REFUSED(softmax(items), "softmax: received int64");
  CHECK_REFUSED(cholesky(Tensor({2, 2, 2}, {1e6, 0, 0, 1e6, 1, 0.9, 0, 1})), "expected a symmetric one");
  CHECK_REFUSED(topk(x, 4), "expected 0 to 3");
  CHECK_REFUSED(cholesky(Tensor({2, 2}, {2, 1, 0, 2})), "expected a symmetric one");
  CHECK_HAS(error_of<NumericalError>([] { cholesky(Tensor({2, 2}, {1, 2, 2, 1})); }),
            "not positive definite");
  CHECK_HAS(error_of<NumericalError>([] { solve(Tensor({2, 2}, {1, 2, 2, 4}), vector_of({1, 1})); }),
            "singular");
}

}  // namespace
}  // namespace horo::testing
