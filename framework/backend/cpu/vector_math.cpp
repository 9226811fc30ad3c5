#include <utility>

#include <horo/framework/backend/cpu/eigen.hpp>
#include <horo/framework/backend/cpu/simd_math.hpp>
#include <horo/framework/backend/cpu/vector_math.hpp>

namespace horo::kernels {
namespace {

// erfc(z) underflows before this.
constexpr double furthest_z = 28;
constexpr double least_t = 2 / (2 + furthest_z);

// For z from 0, erfc(z) = t·exp(-z²)·f(t) with t = 2 / (2 + z) and a smooth f. This interpolates f at the
// Chebyshev nodes.
template <class T>
auto erfc_series() {
  std::array<T, sizeof(T) == 4 ? 11 : 25> terms{};
  constexpr auto count = static_cast<long double>(terms.size());
  for (std::size_t k = 0; k < terms.size(); ++k) {
    long double total = 0;
    for (std::size_t node = 0; node < terms.size(); ++node) {
      const long double angle = std::numbers::pi_v<long double> * (node + 0.5L) / count;
      const long double t = least_t + (1 - least_t) * (1 + std::cos(angle)) / 2;
      const long double z = 2 / t - 2;
      total += std::erfc(z) * std::exp(z * z) / t * std::cos(k * angle);
    }
    terms[k] = static_cast<T>(total * (k == 0 ? 1 : 2) / count);
  }
  return terms;
}

}  // namespace

template <class T>
void exp(const T* in, T* out, Index count) {
  for_each_whole_vector<T>(count,
                           [=](const auto& part) { part.store(out, VectorMath<T>::exp(part.load(in))); });
}

template <class T>
void log(const T* in, T* out, Index count) {
  for_each_whole_vector<T>(count,
                           [=](const auto& part) { part.store(out, VectorMath<T>::log(part.load(in))); });
}

template <class T>
void log1p(const T* in, T* out, Index count) {
  for_each_whole_vector<T>(count,
                           [=](const auto& part) { part.store(out, VectorMath<T>::log1p(part.load(in))); });
}

template <class T>
void tanh(const T* in, T* out, Index count) {
  for_each_whole_vector<T>(count, [=](const auto& part) {
    const Vector<T> x = part.load(in);
    const Vector<T> decay = VectorMath<T>::expm1(x < 0 ? 2 * x : -2 * x);
    part.store(out, (x < 0 ? decay : 0 - decay) / (decay + 2));
  });
}

template <class T>
void elu(const T* in, T* out, Index count) {
  for_each_whole_vector<T>(count, [=](const auto& part) {
    const Vector<T> x = part.load(in);
    part.store(out, x < 0 ? VectorMath<T>::expm1(x) : x);
  });
}

template <class T>
void normal_cdf(const T* in, T* out, Index count) {
  static const auto terms = erfc_series<T>();
  for_each_whole_vector<T>(count, [=](const auto& part) {
    const Vector<T> x = part.load(in);
    const Vector<T> t = 2 / (2 + (x < 0 ? -x : x) * T(std::numbers::sqrt2 / 2));
    const Vector<T> u = (t - T(least_t)) * T(2 / (1 - least_t)) - 1;
    // Clenshaw's recurrence.
    Vector<T> next{};
    Vector<T> after_next{};
    for (std::size_t k = terms.size() - 1; k > 0; --k)
      after_next = std::exchange(next, 2 * u * next + (terms[k] - after_next));
    const Vector<T> tail =
        T(0.5) * t * (u * next + (terms[0] - after_next)) * VectorMath<T>::exp(T(-0.5) * x * x);
    part.store(out, x < 0 ? tail : 1 - tail);
  });
}

template <class T>
T sum(const T* in, Index count) {
  // Adding 0 hides the address from Eigen, so the order of summation does not depend on alignment.
  return (as_array(in, count) + T{0}).sum();
}

template <class T>
T dot(const T* a, const T* b, Index count) {
  return (as_array(a, count) * as_array(b, count)).sum();
}

template void exp(const float*, float*, Index);
template void exp(const double*, double*, Index);
template void log(const float*, float*, Index);
template void log(const double*, double*, Index);
template void log1p(const float*, float*, Index);
template void log1p(const double*, double*, Index);
template void tanh(const float*, float*, Index);
template void tanh(const double*, double*, Index);
template void elu(const float*, float*, Index);
template void elu(const double*, double*, Index);
template void normal_cdf(const float*, float*, Index);
template void normal_cdf(const double*, double*, Index);
template float sum(const float*, Index);
template double sum(const double*, Index);
template float dot(const float*, const float*, Index);
template double dot(const double*, const double*, Index);

}  // namespace horo::kernels
