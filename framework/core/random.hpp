#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <horo/framework/core/device.hpp>
#include <horo/framework/core/index.hpp>

namespace horo {

/// The xoshiro256++ generator of Blackman and Vigna. The draws are defined here because those of <random>
/// differ between standard libraries, and a seed must mean the same split everywhere.
class Random {
 public:
  /// Streams of one seed with different purposes are independent: a new layer does not change the split.
  explicit Random(std::uint64_t seed, std::string_view purpose = "");

  HORO_HOST_DEVICE std::uint64_t bits() {
    auto& [a, b, c, d] = state_;
    const std::uint64_t result = std::rotl(a + d, 23) + a;
    const std::uint64_t shifted = b << 17U;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = std::rotl(d, 45);
    return result;
  }

  /// Random access into a seed's stream: SplitMix64, of Steele, Lea and Flood.
  static constexpr std::uint64_t bits_at(std::uint64_t seed, std::uint64_t position) {
    std::uint64_t mixed = seed + (position + 1) * 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31U);
  }

  /// Uniform in [0, 1).
  HORO_HOST_DEVICE double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  HORO_HOST_DEVICE double uniform(double low, double high) { return low + (high - low) * uniform(); }
  double normal();
  /// Two independent normal draws, for less than the cost of one call to `normal`.
  HORO_HOST_DEVICE std::array<double, 2> normal_pair();
  /// From Gamma(shape, 1), for a finite shape above 0.
  HORO_HOST_DEVICE double gamma(double shape);

  /// Uniform among 0 ... count - 1.
  HORO_HOST_DEVICE Index below(Index count) {
    __extension__ using Wide = unsigned __int128;
    return static_cast<Index>((Wide{bits()} * static_cast<std::uint64_t>(count)) >> 64U);
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (Index i = std::ssize(items) - 1; i > 0; --i) std::swap(items[i], items[below(i + 1)]);
  }

  /// A random subset of `most` of 0 ... count - 1, or all of them if there are no more, in ascending order.
  std::vector<Index> subset(Index count, Index most);
  /// The same of these values, in their order.
  std::vector<Index> subset_of(std::span<const Index> values, Index most);

  /// A new generator for a worker, seeded from this one.
  Random fork() { return Random(bits()); }

  /// The state as text, and back, for checkpoints.
  std::string state() const;
  void restore(const std::string& state);

 private:
  std::array<std::uint64_t, 4> state_{};
};

// Marsaglia's polar method.
HORO_HOST_DEVICE inline std::array<double, 2> Random::normal_pair() {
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
HORO_HOST_DEVICE inline double Random::gamma(double shape) {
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

}  // namespace horo
