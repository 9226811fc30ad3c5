#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>

#include <fmt/ranges.h>

#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/random.hpp>

namespace horo {

Random::Random(std::uint64_t seed, std::string_view purpose) {
  Digest digest(seed);
  for (std::uint64_t& word : state_) word = digest.add(purpose).value();
}

double Random::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

// Marsaglia's polar method.
std::array<double, 2> Random::normal_pair() {
  while (true) {
    const double x = uniform(-1, 1);
    const double y = uniform(-1, 1);
    const double square = x * x + y * y;
    if (square >= 1 || square == 0) continue;
    const double stretch = std::sqrt(-2 * std::log(square) / square);
    return {x * stretch, y * stretch};
  }
}

// Marsaglia and Tsang 2000.
double Random::gamma(double shape) {
  const double boost = shape < 1 ? std::pow(1 - uniform(), 1 / shape) : 1;
  const double centre = shape + (shape < 1 ? 1 : 0) - 1.0 / 3;
  const double width = 1 / std::sqrt(9 * centre);
  while (true) {
    const double x = normal_pair()[0];
    const double root = 1 + width * x;
    if (root <= 0) continue;
    const double cube = root * root * root;
    const double acceptance_draw = uniform();
    if (acceptance_draw < 1 - 0.0331 * x * x * x * x ||
        std::log(acceptance_draw) < x * x / 2 + centre * (1 - cube + std::log(cube)))
      return boost * centre * cube;
  }
}

std::vector<Index> Random::subset(Index count, Index most) {
  std::vector<Index> chosen = indices(count);
  if (count <= most) return chosen;
  shuffle(chosen);
  chosen.resize(most);
  std::ranges::sort(chosen);
  return chosen;
}

std::string Random::state() const { return fmt::format("{}", fmt::join(state_, " ")); }

void Random::restore(const std::string& state) {
  std::istringstream words(state);
  words.imbue(std::locale::classic());
  for (std::uint64_t& word : state_) words >> word;
  if (!words) throw InputError("random state: received '{}', expected four whole numbers", state);
}

}  // namespace horo
