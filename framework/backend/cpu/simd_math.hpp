#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include <horo/framework/backend/cpu/simd.hpp>

// Elementary functions of a SIMD vector, within a few units in the last place. They
// have no branches and are inlined, because geometry spends most of its arithmetic in them.
namespace horo::kernels::inline HORO_SIMD_NAMESPACE {

template <class T>
class VectorMath {
  using V = Vector<T>;
  using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  using Words = Vector<Word>;
  using Limits = std::numeric_limits<T>;

 public:
  [[gnu::always_inline]] static V sqrt(V x) {
    for (int i = 0; i < lanes_of<T>; ++i) x[i] = std::sqrt(x[i]);
    return x;
  }

  /// As 2^k·exp(r), for a whole k and |r| up to ln 2 / 2.
  [[gnu::always_inline]] static V exp(const V& given) {
    // Past this the result is 0 or infinite. NaN passes both tests.
    constexpr T furthest = sizeof(T) == 4 ? 110 : 760;
    V x = given < -furthest ? -furthest : given;
    x = x > furthest ? furthest : x;
    const V k = (x * std::numbers::log2e_v<T> + rounder) - rounder;
    const V r = (x - k * ln2_high) - k * ln2_low;
    const V near_one = 1 + (r + r * r * polynomial(exp_series(), r));
    // In two factors, since 2^k itself may be out of range.
    const V half = k * T(0.5) + rounder;
    return near_one * power_of_two(half) * power_of_two(k - (half - rounder) + rounder);
  }

  [[gnu::always_inline]] static V expm1(const V& x) {
    // The series holds up to ln 2 / 2, and e^2h - 1 = (e^h - 1)(e^h + 1) doubles that. Beyond it, subtracting
    // 1 loses at most a bit.
    const V h = x * T(0.5);
    const V of_half = h + h * h * polynomial(exp_series(), h);
    return h * h < T(0.12) ? of_half * (of_half + 2) : exp(x) - 1;
  }

  [[gnu::always_inline]] static V log(const V& x) {
    const auto is_denormal = x < Limits::min();
    const Parts parts = split(is_denormal ? x * whole_from : x);
    return with_special_values(x, joined(is_denormal ? parts.k - fraction_bits : parts.k, parts.f));
  }

  [[gnu::always_inline]] static V log1p(const V& x) {
    const V sum = 1 + x;
    const Parts parts = split(sum);
    // The rounding of 1 + x matters only near 1, where k = 0 and x itself can be used as f.
    return with_special_values(sum, joined(parts.k, parts.k == 0 ? x : parts.f));
  }

  /// For x and y from 0. It is the nearest multiple of π/8, plus the arctangent of at most tan(π/16).
  [[gnu::always_inline]] static V atan2(const V& y, const V& x) {
    constexpr T root2 = std::numbers::sqrt2_v<T>;
    const V eighths = y < T(0.668) * x   ? (y < T(0.199) * x ? V() : 1 - V())
                      : y < T(1.497) * x ? 2 - V()
                                         : (y < T(5.027) * x ? 3 - V() : 4 - V());
    const V sine = eighths == 0 ? V() : eighths == 1 ? (root2 - 1) - V() : 1 - V();
    const V cosine = eighths == 4 ? V() : eighths == 3 ? (root2 - 1) - V() : 1 - V();
    const V r = (y * cosine - x * sine) / (x * cosine + y * sine);
    return eighths * (std::numbers::pi_v<T> / 8) + r * polynomial(atan_series(), r * r);
  }

  /// From the sine and cosine of x less the nearest multiple of π/2. It is exact for |x| up to 1e6.
  [[gnu::always_inline]] static V tan(const V& x)
    requires(sizeof(T) == 8)
  {
    // Three parts of π/2, of which the first two have exact products with k.
    constexpr std::array<T, 3> half_pi{0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};
    const V shifted = x * (2 * std::numbers::inv_pi_v<T>)+rounder;
    const V k = shifted - rounder;
    const V r = ((x - k * half_pi[0]) - k * half_pi[1]) - k * half_pi[2];
    const V sine = r * polynomial(alternating_series(1), r * r);
    const V cosine = polynomial(alternating_series(0), r * r);
    const auto is_odd = (std::bit_cast<Words>(shifted) & 1) != 0;
    return (is_odd ? -cosine : sine) / (is_odd ? sine : cosine);
  }

 private:
  static constexpr int fraction_bits = Limits::digits - 1;
  static constexpr Word bias = Limits::max_exponent - 1;
  /// Numbers from this value up are integers, and their low bits hold the difference from it.
  static constexpr T whole_from = Word{1} << fraction_bits;
  static constexpr T rounder = T(1.5) * whole_from;
  /// Has few enough bits for its product with any exponent to be exact.
  static constexpr T ln2_high = 22713.0 / 32768;
  static constexpr T ln2_low = T(1.428606820309417232121458e-6);

  /// A number as 2^k·(1 + f), with 1 + f from √½ to √2.
  struct Parts {
    V k;
    V f;
  };

  template <std::size_t Terms>
  [[gnu::always_inline]] static V polynomial(const std::array<T, Terms>& coefficients, const V& x) {
    // Even and odd powers are summed separately, which halves the dependency chain.
    static_assert(Terms % 2 == 0);
    const V square = x * x;
    V even = coefficients[Terms - 2] - V();
    V odd = coefficients[Terms - 1] - V();
#pragma GCC unroll 8
    for (std::size_t i = Terms - 2; i > 0; i -= 2) {
      even = even * square + coefficients[i - 2];
      odd = odd * square + coefficients[i - 1];
    }
    return odd * x + even;
  }

  /// The Taylor coefficients of (exp(r) - 1 - r) / r².
  static consteval auto exp_series() {
    std::array<T, sizeof(T) == 4 ? 6 : 12> terms{};
    double factorial = 1;
    for (unsigned i = 0; i < terms.size(); ++i) terms[i] = T(1 / (factorial *= i + 2));
    return terms;
  }

  /// The Taylor coefficients of (2·atanh(s) - 2s) / s³, in powers of s².
  static consteval auto atanh_series() {
    std::array<T, sizeof(T) == 4 ? 4 : 10> terms{};
    for (unsigned i = 0; i < terms.size(); ++i) terms[i] = T(2.0 / (2 * i + 3));
    return terms;
  }

  /// The Taylor coefficients of atan(r) / r, in powers of r².
  static consteval auto atan_series() {
    std::array<T, sizeof(T) == 4 ? 6 : 12> terms{};
    for (unsigned i = 0; i < terms.size(); ++i) terms[i] = T((i % 2 == 0 ? 1.0 : -1.0) / (2 * i + 1));
    return terms;
  }

  /// Those of cos(r) if `first` is 0, and of sin(r) / r if it is 1.
  static consteval auto alternating_series(unsigned first) {
    std::array<T, 10> terms{1};
    for (unsigned i = 1; i < terms.size(); ++i)
      terms[i] = -terms[i - 1] / T((2 * i + first - 1) * (2 * i + first));
    return terms;
  }

  [[gnu::always_inline]] static V power_of_two(const V& exponent_plus_rounder) {
    return std::bit_cast<V>((std::bit_cast<Words>(exponent_plus_rounder) + bias) << fraction_bits);
  }

  [[gnu::always_inline]] static Parts split(const V& x) {
    constexpr auto one = std::bit_cast<Word>(T{1});
    constexpr auto lowest = std::bit_cast<Word>(std::numbers::sqrt2_v<T> / 2);
    const Words moved = std::bit_cast<Words>(x) + (one - lowest);
    const V biased = std::bit_cast<V>((moved >> fraction_bits) | std::bit_cast<Word>(whole_from));
    return {biased - (whole_from + bias),
            std::bit_cast<V>((moved & ((Word{1} << fraction_bits) - 1)) + lowest) - 1};
  }

  /// ln(1 + f) = 2·atanh(s) for s = f / (2 + f), and 2s = f - s·f.
  [[gnu::always_inline]] static V joined(const V& k, const V& f) {
    const V s = f / (2 + f);
    const V square = s * s;
    return k * ln2_high + (f - (s * (f - square * polynomial(atanh_series(), square)) - k * ln2_low));
  }

  [[gnu::always_inline]] static V with_special_values(const V& x, const V& logarithm) {
    const V not_positive = x == 0 ? -Limits::infinity() - V() : Limits::quiet_NaN() - V();
    return x > 0 ? (x < Limits::infinity() ? logarithm : x) : not_positive;
  }
};

}  // namespace horo::kernels::inline HORO_SIMD_NAMESPACE
