// Horo's side of ./dev bench: horo_bench step large|small GEOMETRY float32|float64 THREADS SECONDS.
// Prints the median milliseconds of one step.
#include <chrono>
#include <iostream>

#include <horo/horo.hpp>

namespace {

using namespace horo;

double median_milliseconds(double seconds, const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  constexpr int warm_up_calls = 20;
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

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const DType dtype = words.at(3) == "float32" ? DType::float32 : DType::float64;
  with_threads(std::stoi(words.at(4)), [&] {
    std::cout << time_training_step(words.at(1) == "large", make_manifold(words.at(2)), dtype,
                                    std::stod(words.at(5)))
              << '\n';
  });
} catch (const std::exception& error) {
  std::cerr << "horo_bench: " << error.what() << '\n';
  return 1;
}
