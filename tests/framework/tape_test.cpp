#include <horo/framework/tensor/buffer.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

TEST_CASE("nothing is recorded without a tape, or while it is paused") {
  const Tensor x = vector_of({1, 2}).track();
  CHECK(!(x * x).tracked());
  Tape tape;
  CHECK((x * x).tracked());
  CHECK(!(x.detach() * 2).tracked());
  CHECK_REFUSED(tape.backward(x * x), "expected one number");
  const PauseTape pause;
  CHECK(!(x * x).tracked());
  CHECK_REFUSED(tape.backward(sum(x)), "came from no tracked tensor");
}

TEST_CASE("gradients add up over uses and passes, without writing to a shared one") {
  const Tensor x = vector_of({1, 2}).track();
  const Tensor y = vector_of({3, 4}).track();
  for (int pass = 0; pass < 2; ++pass) {
    Tape tape;
    const Tensor squares = x * x;
    tape.backward(sum(squares + (x + y)));
  }
  CHECK(x.grad().to_vector() == std::vector<double>{6, 10});
  CHECK(y.grad().to_vector() == std::vector<double>{2, 2});
}

TEST_CASE("a very long chain does not overflow the stack") {
  const Tensor x = Tensor::scalar(0).track();
  Tape tape;
  Tensor y = x;
  for (int i = 0; i < 100'000; ++i) y = y + 1;
  tape.backward(y);
  CHECK(x.grad().item() == 1);
}

TEST_CASE("a row gather gives a sparse gradient, with repeats merged") {
  const Tensor table = Tensor::zeros({1000, 2}, f64).track();
  Tape tape;
  tape.backward(sum(gather_rows(table, std::vector<Index>{7, 3, 7})) +
                10 * sum(gather_rows(table, std::vector<Index>{3})));
  REQUIRE(table.has_sparse_grad());
  const SparseRows gradient = table.sparse_grad();
  CHECK(gradient.rows == std::vector<Index>{3, 7});
  CHECK(gradient.values.to_vector() == std::vector<double>{11, 11, 2, 2});
}

TEST_CASE("the gradient check catches a wrong or missing backward rule") {
  const Tensor x = random_tensor({3}, 1, 2);
  const auto cube = [&](double factor) {
    return record(map_elements([](auto value) { return value * value * value; }, x), {x},
                  [x, factor](const Tensor& grad) { x.add_grad(grad * square(x) * factor); });
  };
  CHECK(check_gradient([&] { return cube(3); }, {x}));
  CHECK(!check_gradient([&] { return cube(3.001); }, {x}));
  CHECK(!check_gradient([&] { return cube(NAN); }, {x}));
  CHECK(!check_gradient([&] { return square(x.detach()); }, {x}));
  CHECK(!x.tracked());
}

TEST_CASE("a steady training step takes no tensor memory from the system") {
  const ManifoldPtr ball = poincare();
  Sequential network(LayerContext{{8}, ball, f32, &test_random()});
  network.add<ExpMap>().add<MobiusLinear>(16).add<LogisticRegression>(2);
  Adam adam(network.parameters(), {});
  const Tensor x = random_tensor({4, 8}, -1, 1, f32);
  const auto step = [&] {
    Tape tape;
    tape.backward(cross_entropy(network.forward(x, {}), std::vector<Index>{0, 1, 1, 0}));
    adam.step();
  };
  step();
  const std::size_t before = Buffer::system_allocations();
  for (int i = 0; i < 5; ++i) step();
  CHECK(Buffer::system_allocations() == before);
}

TEST_CASE("a value whose graph was freed is refused, and is not a silent constant") {
  const Tensor x = Tensor::scalar(3).track();
  Tensor kept;
  {
    Tape tape;
    const Tensor h = x * x;
    tape.backward(h);
    CHECK_REFUSED(tape.backward(h * x), "operator* received a value whose graph was freed");
    kept = x * x;
  }
  Tape tape;
  CHECK_REFUSED(tape.backward(exp(kept) + x), "exp received a value whose graph was freed");
  x.clear_grad();
  Tape inner;
  inner.backward(kept.detach() * x);
  CHECK(x.grad().item() == 9);
}

TEST_CASE("a loss that uses a gradient is refused") {
  const Tensor x = Tensor::scalar(3).track();
  Tape tape;
  tape.backward(x * x);
  x.assign(x - 0.1 * x.grad());  // recorded, but no loss depends on it
  tape.backward(x * 1);
  CHECK_REFUSED(tape.backward(x + square(x.grad())), "square received a gradient");
}

TEST_CASE("a tensor that is changed after an op has saved it is refused") {
  const Tensor x = vector_of({1, 2}).track();
  const auto error_after = [&](const std::function<void()>& change) {
    Tape tape;
    const Tensor loss = sum(sin(x));
    change();
    return error_of([&] { tape.backward(loss); });
  };
  const std::string message = "shape [2] was changed after sin used it";
  CHECK_HAS(error_after([&] { x.set(0, 5); }), message);
  CHECK_HAS(error_after([&] { x.detach().assign(vector_of({3, 4})); }), message);
  CHECK_HAS(error_after([&] { scatter_rows(x, std::vector<Index>{0}, vector_of({7})); }), message);
  x.add_grad(vector_of({1, 1}));
  CHECK_HAS(error_after([&] { Adam({{"x", x}}, {}).step(); }), message);

  // A difference saves nothing, so a running mean may move on.
  const Tensor running_mean = vector_of({1, 1});
  Tape tape;
  const Tensor loss = sum(x - running_mean);
  running_mean.set(0, 2);
  tape.backward(loss);
  CHECK(x.grad().to_vector() == std::vector<double>{1, 1});
}

TEST_CASE("writing to one gradient changes no other") {
  const Tensor x = vector_of({1, 2}).track();
  const Tensor y = vector_of({3, 4}).track();
  Tape tape;
  tape.backward(sum(x + y));
  const Tensor of_x = x.grad();
  x.grad().set(0, 7);
  of_x.set(1, 8);
  CHECK(x.grad().to_vector() == std::vector<double>{7, 8});
  CHECK(y.grad().to_vector() == std::vector<double>{1, 1});
}

}  // namespace
}  // namespace horo::testing
