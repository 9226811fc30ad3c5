#include <horo/framework/core/environment.hpp>
#include <horo/framework/device/queue.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

kernels::Queue::Counts device_counts() { return kernels::Queue::get().counts(); }

// Leaves the GPU only this much more memory while it exists.
class LittleMemory {
 public:
  explicit LittleMemory(std::size_t bytes) { pool_.set_limit(pool_.in_use() + bytes); }
  ~LittleMemory() { pool_.set_limit(limit_); }
  LittleMemory(const LittleMemory&) = delete;
  LittleMemory& operator=(const LittleMemory&) = delete;

 private:
  kernels::MemoryPool& pool_ = kernels::Queue::get().pool();
  std::size_t limit_ = pool_.limit();
};

// The output of one step, and then the gradients of the inputs. A step on the GPU may read nothing back.
std::vector<Tensor> results_on(Device device, const std::function<Tensor()>& function,
                               const std::vector<Tensor>& inputs, bool may_read_back = false) {
  std::vector<Tensor> results;
  const Index downloads = device_counts().downloads;
  device_step(device, [&] {
    Tape tape;
    results.push_back(function());
    if (results[0].tracked()) tape.backward(sum(sin(results[0])));
  });
  CHECK((device_counts().downloads > downloads) == (may_read_back && device != Device::cpu));
  synchronize(device);
  for (const Tensor& input : inputs) {
    results.push_back(input.grad());
    input.clear_grad();
  }
  return results;
}

void check_same_step(const std::function<Tensor()>& function, const std::vector<Tensor>& inputs,
                     bool may_read_back = false) {
  const std::vector<Tensor> want = results_on(Device::cpu, function, inputs);
  const std::vector<Tensor> got = results_on(Device::cuda, function, inputs, may_read_back);

  const double tolerance = want[0].dtype() == f32 ? 2e-4 : 1e-10;
  for (std::size_t i = 0; i < want.size(); ++i)
    CHECK(largest_magnitude(got[i] - want[i]) <= tolerance * std::max(1.0, largest_magnitude(want[i])));
}

// Returns whether the layer takes this input.
bool check_layer_on_both(const std::string& name, const Space& input, const ManifoldPtr& manifold) {
  std::string settings = "{type: " + name;
  for (std::string setting : example_of_layer(name).settings)
    settings += ", " + setting.replace(setting.find('='), 1, ": ");
  std::unique_ptr<Layer> layer;
  if (error_of([&] { layer = built(settings + "}", input, manifold); }) != "(no error)") return false;
  INFO(name << " on " << input.description());

  const Shape shape{3, 2, input.dim};
  const Tensor x = layer->takes_item_numbers()
                       ? gather_rows(Tensor({2, 1, 1}, {0, 2}), std::vector<Index>{1, 0, 1})
                       : input.from_vectors(random_tensor(shape, -0.5, 0.5)).track();
  const SparseMatrix neighbours(
      3, 3, std::vector<SparseMatrix::Entry>{{0, 0, 0.5}, {0, 1, 0.5}, {1, 1, 1}, {2, 0, 0.3}, {2, 2, 0.7}});
  std::vector<Tensor> inputs;
  for (const Parameter& parameter : layer->parameters()) inputs.push_back(parameter.value);
  if (x.tracked()) inputs.push_back(x);
  const auto forward = [&] {
    Random random(1);
    const bool needs_rows = name == "aggregate" || name == "graph_conv";
    return layer->forward(needs_rows ? take(x, 0, 1) : x, {&random, &neighbours});
  };
  // docs/gpu.md lists these.
  const bool iterates = settings.find("frechet") != std::string::npos && !manifold->is_flat();
  check_same_step(forward, inputs, iterates);
  return true;
}

TEST_CASE("every layer takes a step on the device in every geometry, and reads nothing back",
          "[device][lanes]") {
  for (const std::string& name : registry().names(LayerKind::name)) {
    int inputs_taken = 0;
    for (const std::string& geometry : registry().names(GeometryKind::name)) {
      if (geometry == searched_geometry) continue;
      const ManifoldPtr manifold = registry().make<GeometryKind>(registry().parse<GeometryKind>(geometry));
      const Index dim = example_of_layer(name).input_dim;
      for (const Space& input : {Space{dim}, Space{dim, manifold}, Space::of({4, 3, 2})})
        inputs_taken += check_layer_on_both(name, input, manifold) ? 1 : 0;
    }
    INFO(name);
    CHECK(inputs_taken > 0);
  }
}

TEST_CASE("ops give the CPU's values and gradients at sizes that need whole teams and several passes",
          "[device][lanes]") {
  for (const DType dtype : {f32, f64}) {
    const Tensor x = random_tensor({2, 1100, 3}, -0.1, 0.1, dtype).track();
    const Tensor y = random_tensor({300, 40}, -0.1, 0.1, dtype).track();
    const Tensor z = random_tensor({5, 300}, -0.05, 0.05, dtype).track();
    const ManifoldPtr ball = poincare(0.7);
    const std::vector<Index> rows{4, 0, 4, 299, 4};
    const std::vector<std::function<Tensor()>> ops{
        [&] { return sum(x, 1) + sum(x); },
        [&] { return sum(y, 0) * max(y, 0); },
        [&] { return cumsum(softmax(z), 1); },
        [&] { return cross_entropy(z, rows, 0.1); },
        [&] { return binary_cross_entropy_of_rows(z, sigmoid(z)); },
        [&] { return linear(z, transpose(y), take(y, 0, 0)); },
        [&] { return matmul(transpose(x), x); },
        [&] { return sum_rows(gather_rows(y, rows), rows, 300); },
        [&] { return ball->pairwise_distance(slice(y, 0, 0, 3), y); },
        [&] { return pairwise_squares(slice(x, 1, 0, 2), x); },
        [&] { return ball->transport(z, flip(z, 0), ball->log(z, ball->add(z, take(z, 0, 0)))); },
        [&] { return lorentz()->exp(z, flip(z, 1)); },
        [&] {
          return max_pool(reshape(y, {2, 15, 10, 40}), 3, 2) + mean_pool(reshape(y, {2, 15, 10, 40}), 3, 2);
        },
        [&] {
          return convolve(reshape(x, {2, 11, 100, 3}), reshape(slice(z, 1, 0, 27), {5, 3, 3, 3}), {}, 2, 1);
        }};
    for (std::size_t i = 0; i < ops.size(); ++i) {
      INFO("op " << i << " in " << name_of(dtype));
      check_same_step(
          [&] {
            Tensor result = ops[i]();
            CHECK(result.device() == current_device());
            return result;
          },
          {x, y, z});
    }
  }
}

TEST_CASE("tensors and layers move between devices, and host code sees their numbers", "[device]") {
  const Tensor x = vector_of({1, 2}).track();
  Tape tape;
  const Tensor squares = square(x.to(Device::cuda));
  CHECK(squares.device() == Device::cuda);
  tape.backward(sum(squares.to(Device::cpu)));
  CHECK(x.grad().device() == Device::cpu);
  CHECK_CLOSE(x.grad(), vector_of({2, 4}), 0);

  const Tensor written = squares.detach();
  written.data<double>()[1] = 9;
  CHECK_CLOSE(sqrt(written), vector_of({1, 3}), 0);

  const Tensor numbers = Tensor::arange(6).view({2, 3}).to(Device::cuda);
  const Tensor chosen = where(numbers > 1, cumsum(numbers, 1), -max(numbers, 1, Axis::keep));
  CHECK(chosen.device() == Device::cuda);
  CHECK(transpose(chosen).to_indices() == std::vector<Index>{-2, 3, -2, 7, 3, 12});
  CHECK_REFUSED(cast(written * 1e30, DType::int64), "expected a number that int64 can hold");

  const auto layer = built("mobius_linear", {2, poincare()}, poincare());
  const Tensor points = random_tensor({4, 2}, -0.5, 0.5).on(poincare());
  const Tensor want = layer->forward(points, {});
  layer->to(Device::cuda);
  CHECK(layer->forward(points, {}).device() == Device::cuda);
  CHECK_CLOSE(layer->forward(points, {}), want, 1e-14);
  layer->to(Device::cpu);
  CHECK(layer->forward(points, {}).device() == Device::cpu);
}

struct FormulaWithoutKernel {
  static constexpr RowLayout layout{.dots = {{Row::x, Row::x}}, .terms = {Row::x}};
  auto operator()(const auto& row) const { return row.values; }
};

TEST_CASE("an op without a kernel runs on the host, with one warning", "[device]") {
  std::vector<std::string> warnings;
  const DeviceScope scope(Device::cuda, {.warn = [&](const std::string& text) { warnings.push_back(text); }});
  const Tensor x = vector_of({1, 2}).track();
  const auto op = [&] { return 2 * row_op("mine", FormulaWithoutKernel{}, {x * 1}); };
  results_on(Device::cuda, op, {x}, true);
  CHECK_CLOSE(results_on(Device::cuda, op, {x}, true)[0], vector_of({10, 20}), 0);
  REQUIRE(warnings.size() == 1);
  CHECK_HAS(warnings[0], "the op mine runs on the CPU");
  device_step(Device::cuda, [&] { sum(x).item(); });
  CHECK_HAS(warnings.back(), "a training step reads numbers back");
}

TEST_CASE("a plugin's row op has kernels if it was compiled for the device", "[device][lanes]") {
  Registry extended = standard_registry();
  load_plugin(extended, describe(Device::cuda).starts_with("test device")
                            ? std::string(environment("HORO_CUDA_LIBRARY"))
                            : test_plugin("cuda"));
  const auto layer =
      extended.make<LayerKind>(extended.parse<LayerKind>("squash"), LayerContext{{20}, nullptr});
  const Tensor x = random_tensor({3, 20}).track();
  check_same_step([&] { return layer->forward(x * 1, {}); }, {x});
}

TEST_CASE("a step's clamps are counted, and its failed checks thrown, when the device is synchronized",
          "[device]") {
  const ManifoldPtr ball = poincare();
  for (int step = 0; step < 5; ++step)
    device_step(Device::cuda, [&] { ball->exp0(Tensor::full({3, 2}, 50, f32)); });
  synchronize(Device::cuda);
  CHECK(ball->health().clamped_points == 15);
  CHECK(ball->health().largest_radius == Approx(ball->max_radius(f32)));

  for (const auto& fault : std::vector<std::function<void()>>{
           [&] { ball->log0(vector_of({2, 0})); }, [&] { ball->exp0(vector_of({1e30, 0}, f32)); },
           [&] { Moebius(ball->exp0(vector_of({0, 0})), Tensor::scalar(NAN)).sample(4, test_random()); }}) {
    device_step(Device::cuda, fault);
    CHECK_HAS(error_of<StepFailed>([] { synchronize(Device::cuda); }), "a step on the GPU received a value");
  }
  CHECK_NOTHROW(synchronize(Device::cuda));

  device_step(Device::cuda, [&] { ball->log0(vector_of({0.5, 0})); });
  CHECK_REFUSED(ball->log0(vector_of({2, 0}).to(Device::cuda)), "log0: received a vector of norm 2");

  const Tensor w = vector_of({0}, f32).track();
  Sgd clipping({{"w", w}}, {.clip = 1});
  w.add_grad(vector_of({1e30}, f32));
  device_step(Device::cuda, [&] { clipping.step(); });
  CHECK_THROWS_AS(synchronize(Device::cuda), StepFailed);
}

TEST_CASE("a table goes up once if it fits, and is streamed if not", "[device]") {
  const std::vector<Index> rows{7, 49'999};
  const auto bytes_to_gather = [&] {
    const Tensor table = random_tensor({50'000, 16});
    const Tensor want = gather_rows(table, rows);
    const DeviceScope scope(Device::cuda);
    const std::size_t before = device_counts().uploaded_bytes;
    for (int step = 0; step < 3; ++step) CHECK_CLOSE(gather_rows(table, rows) * 1, want, 0);
    return device_counts().uploaded_bytes - before;
  };
  CHECK(bytes_to_gather() == 6'400'000);
  const LittleMemory little(5'000'000);
  CHECK(bytes_to_gather() == 0);
}

TEST_CASE("a run that the GPU has too little memory for says so, and the CPU can finish it", "[device]") {
  const Scratch scratch;
  const std::string run = scratch / "run";
  completed_run(run, {"classifier", "train.epochs=1", "model.dim=300", "baselines=false"});
  {
    const LittleMemory little(300'000);
    const Outcome outcome = horo_command({"resume", run, "train.epochs=2", "--device", "cuda"});
    CHECK(outcome.status != 0);
    CHECK_HAS(outcome.err, "try a smaller model or batch, or the device cpu");
  }
  CHECK(RunResult::read(RunFolder{run}.result()).epochs == 1);
  CHECK_HAS(horo_command({"resume", run, "train.epochs=2"}).out, "2 epochs");
}

}  // namespace
}  // namespace horo::testing
