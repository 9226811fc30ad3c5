// Horo's side of ./dev bench. Each command prints its figure, or the data that a peer is to work on.

#include <chrono>
#include <iostream>

#include <horo/experiments/training_loop.hpp>
#include <horo/horo.hpp>

namespace {

using namespace horo;

double median_milliseconds(double seconds, const std::function<void()>& work, int warm_up_calls = 20) {
  using Clock = std::chrono::steady_clock;
  for (int i = 0; i < warm_up_calls; ++i) work();
  std::vector<double> times;
  for (double total = 0; total < 1000 * seconds; total += times.back()) {
    const auto start = Clock::now();
    work();
    times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double time_training_step(bool large, const ManifoldPtr& manifold, DType dtype, double seconds) {
  const auto [batch, inputs, hidden, dim, classes] =
      large ? std::array<Index, 5>{128, 784, 256, 64, 10} : std::array<Index, 5>{64, 16, 16, 16, 4};
  Random random(0);
  Sequential network(LayerContext{{inputs}, manifold, dtype, &random});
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
  return median_milliseconds(seconds, [&] {
    const auto& [x, labels] = data[step++ % batches];
    Tape tape;
    tape.backward(cross_entropy(network.forward(x, {}), labels));
    adam.step();
  });
}

using Words = std::vector<std::string>;

// large|small GEOMETRY float32|float64 SECONDS: the median milliseconds of one training step.
void print_step_time(const Words& words) {
  const DType dtype = words.at(2) == "float32" ? DType::float32 : DType::float64;
  std::cout << time_training_step(words.at(0) == "large", make_manifold(words.at(1)), dtype,
                                  std::stod(words.at(3)));
}

// The seconds that training takes, and the examples and epochs in them.
std::array<double, 3> time_training(const Words& words) {
  const Registry registry = standard_registry();
  Assembly assembly(load_experiment(words.at(0), {words.begin() + 1, words.end()}, registry), registry, {});
  assembly.prepare();
  TrainingLoop loop(assembly, registry, {});
  const auto start = std::chrono::steady_clock::now();
  while (!loop.finished()) loop.run_epoch();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return {taken.count(), static_cast<double>(loop.training().examples_done),
          static_cast<double>(loop.training().epochs_done)};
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

// sample|fit DIM POINTS: the median milliseconds of drawing so many points from a Möbius law, or of fitting
// them.
void print_moebius_time(const Words& words) {
  const Index dim = std::stoi(words.at(1));
  const Index count = std::stoi(words.at(2));
  Random random(0);
  const Moebius law(poincare()->from_tangent(Tensor::full({dim}, 0.5, DType::float64)),
                    static_cast<double>(dim + 3));
  const Tensor points = law.sample(count, random);
  const bool fits = words.at(0) == "fit";
  std::cout << median_milliseconds(
      1, [&] { fits ? void(fit_law(points)) : void(law.sample(count, random)); }, 1);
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
                                                               {"rate", print_training_rate},
                                                               {"epoch", print_epoch_time},
                                                               {"pairs", print_pairs},
                                                               {"moebius", print_moebius_time}};
  with_threads(std::stoi(words.at(0)), [&] { commands.at(words.at(1))({words.begin() + 2, words.end()}); });
} catch (const std::exception& error) {
  std::cerr << "horo_bench: " << error.what() << '\n';
  return 1;
}
