// Horo's side of ./dev bench. Each command prints its figure, or the data that a peer is to work on.

#include <chrono>
#include <iostream>

#include <horo/experiments/training/training_loop.hpp>
#include <horo/framework/backend/cpu/matrix_product.hpp>
#include <horo/horo.hpp>
#include <horo/more_layers.hpp>

#include "timing.hpp"

namespace {

using namespace horo;

// On the GPU a step returns before it is done, so several are timed together with one wait.
double median_step_milliseconds(double seconds, const std::function<void()>& step) {
  constexpr int steps = 10;
  if (current_device() == Device::cpu) return median_milliseconds(seconds, step);
  const auto several = [&] {
    for (int i = 0; i < steps; ++i) device_step(Device::cuda, step);
    synchronize(Device::cuda);
  };
  return median_milliseconds(seconds, several, 2) / steps;
}

double time_training_step(bool large, const ManifoldPtr& manifold, DType dtype, double seconds) {
  const auto [batch, inputs, hidden, dim, classes] =
      large ? std::array<Index, 5>{128, 784, 256, 64, 10} : std::array<Index, 5>{64, 16, 16, 16, 4};
  Random random(0);
  const Space vectors{inputs};
  Sequential network(LayerContext{vectors, manifold, dtype, &random});
  network.add<ExpMap>().add<MobiusLinear>(hidden);
  network.add<Tangent>([](Sequential& inner) { inner.add<Activation>(relu); });
  network.add<MobiusLinear>(dim).add<LogisticRegression>(classes);
  Adam adam(network.parameters(), {});

  // Several batches of random labels, so that the gradients stay of ordinary size.
  constexpr Index batches = 16;
  std::vector<std::pair<Tensor, std::vector<Index>>> data;
  for (Index i = 0; i < batches; ++i) {
    std::vector<Index> labels(batch);
    for (Index& label : labels) label = random.below(classes);
    data.emplace_back(
        Tensor::normal({batch, inputs}, 1 / std::sqrt(static_cast<double>(inputs)), random, dtype), labels);
  }
  Index step = 0;
  return median_step_milliseconds(seconds, [&] {
    const auto& [x, labels] = data[step++ % batches];
    Tape tape;
    tape.backward(cross_entropy(network.forward(x, {}), labels));
    adam.step();
  });
}

using Words = std::vector<std::string>;

// large|small GEOMETRY_AS_YAML float32|float64 SECONDS: the median milliseconds of one training step.
void print_step_time(const Words& words) {
  const DType dtype = words.at(2) == "float32" ? DType::float32 : DType::float64;
  const Registry registry = standard_registry();
  std::cout << time_training_step(words.at(0) == "large",
                                  make_geometry(registry.parse<GeometryKind>(words.at(1)), registry), dtype,
                                  std::stod(words.at(3)));
}

// The median milliseconds of a training step of a layer, whose loss is the mean square of its output.
double time_layer(Layer& layer, const Shape& shape, Random& random) {
  Adam adam(layer.parameters(), {});
  const Tensor x = layer.input().from_vectors(Tensor::normal(shape, 0.1, random, DType::float32)).track();
  return median_milliseconds(
      1,
      [&] {
        Tape tape;
        tape.backward(mean(square(layer.forward(x, {&random}))));
        adam.step();
        x.clear_grad();
      },
      3);
}

// WIDTH: that of a GRU on 64 sequences of 20 points.
void print_gru_time(const Words& words) {
  const Index width = std::stoi(words.at(0));
  const ManifoldPtr ball = poincare();
  Random random(0);
  const Space points{width, ball};
  Gru gru({points, ball, DType::float32, &random}, width);
  std::cout << time_layer(gru, {64, 20, width}, random);
}

// SIDE CHANNELS: that of a residual block on 32 images.
void print_block_time(const Words& words) {
  const ImageShape image{std::stoi(words.at(0)), std::stoi(words.at(0)), std::stoi(words.at(1))};
  Random random(0);
  HyperbolicBlock block({Space::of(image), poincare(), DType::float32, &random}, image.channels);
  std::cout << time_layer(block, {32, image.size()}, random);
}

// add|distance|exp0|log0|pairwise ROWS WIDTH: the median milliseconds of that op on the ball, forward and
// backward.
void print_op_time(const Words& words) {
  const ManifoldPtr ball = poincare();
  const Shape shape{std::stoi(words.at(1)), std::stoi(words.at(2))};
  Random random(0);
  const auto points = [&] { return Tensor::normal(shape, 0.08, random, DType::float32).track(); };
  const Tensor x = points();
  const Tensor y = points();
  const std::function<Tensor()> op = std::map<std::string, std::function<Tensor()>>{
      {"add", [&] { return ball->add(x, y); }},
      {"distance", [&] { return ball->distance(x, y); }},
      {"exp0", [&] { return ball->exp0(x); }},
      {"log0", [&] { return ball->log0(x); }},
      {"pairwise", [&] {
         return ball->pairwise_distance(x, y);
       }}}.at(words.at(0));
  const Tensor arriving = Tensor::normal(op().shape(), 1, random, DType::float32);
  std::cout << median_step_milliseconds(0.5, [&] {
    Tape tape;
    tape.backward(op(), arriving);
    x.clear_grad();
    y.clear_grad();
  });
}

// ROWS DEPTH COLUMNS nn|nt|tn: the median milliseconds of a float32 product, where t is a transposed factor.
void print_product_time(const Words& words) {
  const Index rows = std::stoi(words.at(0));
  const Index depth = std::stoi(words.at(1));
  const Index columns = std::stoi(words.at(2));
  const Tensor a = Tensor::full({rows, depth}, 0.5, DType::float32);
  const Tensor b = Tensor::full({depth, columns}, 0.5, DType::float32);
  const Tensor out = Tensor::empty({rows, columns}, DType::float32);
  std::cout << median_milliseconds(0.5, [&] {
    kernels::matrix_product<float>({a.data<float>(), words.at(3).at(0) == 't'},
                                   {b.data<float>(), words.at(3).at(1) == 't'}, out.data<float>(), rows,
                                   depth, columns);
  });
}

// The float32 GFLOP/s of multiplications and additions that never leave the registers.
void print_peak_rate(const Words& /*words*/) {
  using Vector = kernels::Vector<float>;
  constexpr int chains = 12;
  constexpr int rounds = 200'000;
  std::atomic<float> kept = 0.5F;
  const double milliseconds = median_milliseconds(0.5, [&] {
    parallel_tasks(thread_count(), [&](Index) {
      const Vector factor = kept.load() - Vector();
      std::array<Vector, chains> sums;
      for (int i = 0; i < chains; ++i) sums[i] = factor + static_cast<float>(i);
      for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
        for (int i = 0; i < chains; ++i) sums[i] = sums[i] * factor + factor;
      }
      kept = std::accumulate(sums.begin(), sums.end(), Vector())[0] / (2 * chains);
    });
  });
  std::cout << 2e-6 * rounds * chains * (kernels::simd_bytes / 4.0) * thread_count() / milliseconds;
}

// The GB/s, read and written, of a plain sum of two tensors of the row ops' size: their upper bound.
void print_peak_bandwidth(const Words& /*words*/) {
  const Tensor x = Tensor::zeros({4096, 32}, DType::float32);
  const Tensor y = x.clone();
  std::cout << 3e-6 * static_cast<double>(x.bytes().size()) / median_milliseconds(0.5, [&] { x + y; });
}

// FOLDER: runs `classifier` there, and prints the steady clock, in seconds, after its first step.
void print_time_of_first_step(const Words& words) {
  const Registry registry = standard_registry();
  std::atomic<bool> stop = false;
  const auto after_step = [&](const Progress&) {
    const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
    if (!stop.exchange(true)) std::cout << fmt::to_string(now.count());
  };
  run_experiment(load_experiment("classifier", {}, registry), {words.at(0)}, registry,
                 {{}, after_step, &stop});
}

// The seconds that training takes, and the examples and epochs in them. The first epoch does not count, since
// it holds what is done once, such as the search for neighbours.
std::array<double, 3> time_training(const Words& words) {
  const Registry registry = standard_registry();
  BuiltModel built(load_experiment(words.at(0), {words.begin() + 1, words.end()}, registry), registry, {});
  built.prepare();
  TrainingLoop loop(built, registry, {});
  loop.run_epoch();
  const Index examples_before = loop.training().examples_done;
  const auto start = std::chrono::steady_clock::now();
  while (!loop.finished()) loop.run_epoch();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return {taken.count(), static_cast<double>(loop.training().examples_done - examples_before),
          static_cast<double>(loop.training().epochs_done - 1)};
}

// EXPERIMENT KEY=VALUE...: the examples that training takes in a second, and the milliseconds of an epoch.
void print_training_rate(const Words& words) {
  const auto [seconds, examples, epochs] = time_training(words);
  std::cout << examples / seconds;
}

void print_epoch_time(const Words& words) {
  const auto [seconds, examples, epochs] = time_training(words);
  std::cout << 1000 * seconds / epochs;
}

// sample|fit DIM POINTS: the median milliseconds to draw or fit so many points of a Möbius distribution.
void print_moebius_time(const Words& words) {
  const Index dim = std::stoi(words.at(1));
  const Index count = std::stoi(words.at(2));
  Random random(0);
  const Moebius distribution(poincare()->from_tangent(Tensor::full({dim}, 0.5, DType::float64)),
                             static_cast<double>(dim + 3));
  const Tensor points = distribution.sample(count, random);
  const bool fits = words.at(0) == "fit";
  std::cout << median_milliseconds(
      1, [&] { fits ? void(fit_distribution(points)) : void(distribution.sample(count, random)); }, 1);
}

// EXPERIMENT: the pairs of its graph, by number.
void print_pairs(const Words& words) {
  const Registry registry = standard_registry();
  const auto data =
      registry.make<DataKind>(load_experiment(words.at(0), {}, registry).section("data"), DataContext{});
  for (const Edge& pair : dynamic_cast<const GraphDataset&>(*data).graph.pairs.edges())
    std::cout << pair.from << ' ' << pair.to << '\n';
}

}  // namespace

// horo_bench THREADS COMMAND WORD...
int main(int argc, char** argv) try {
  const Words words(argv + 1, argv + argc);
  const std::map<std::string, void (*)(const Words&)> commands{{"step", print_step_time},
                                                               {"gru", print_gru_time},
                                                               {"block", print_block_time},
                                                               {"op", print_op_time},
                                                               {"product", print_product_time},
                                                               {"peak", print_peak_rate},
                                                               {"bandwidth", print_peak_bandwidth},
                                                               {"first_step", print_time_of_first_step},
                                                               {"rate", print_training_rate},
                                                               {"epoch", print_epoch_time},
                                                               {"pairs", print_pairs},
                                                               {"moebius", print_moebius_time}};
  // The first word is the number of threads, or cuda.
  const bool on_gpu = words.at(0) == "cuda";
  with_threads(on_gpu ? 0 : std::stoi(words.at(0)), [&] {
    const DeviceScope scope(on_gpu ? Device::cuda : Device::cpu);
    commands.at(words.at(1))({words.begin() + 2, words.end()});
  });
} catch (const std::exception& error) {
  std::cerr << "horo_bench: " << error.what() << '\n';
  return 1;
}
