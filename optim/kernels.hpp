#pragma once

#include <cmath>
#include <limits>

#include <horo/framework/geometry/health_report.hpp>

// Internal: the optimizers' rules, for either device.
namespace horo::kernels {

template <class T>
struct AdamRule {
  T* position;
  const T* gradient;
  T* first;
  T* second;
  // AMSGrad's running maximum. Otherwise it is `second` itself, which avoids a branch in the loop.
  T* divisor;
  T gradient_scale, decay, keep, first_weight, second_weight, rate, second_correction, eps;

  HORO_HOST_DEVICE T total_gradient(Index i) const {
    return gradient_scale * gradient[i] + decay * position[i];
  }

  // The moments of an idle unit decay into denormal numbers, and stay there.
  // Some CPUs are 100 times slower on those.
  HORO_HOST_DEVICE static T flushed(T moment) {
    return std::fabs(moment) < std::numeric_limits<T>::min() ? 0 : moment;
  }

  HORO_HOST_DEVICE T step_size(Index k, T squared_grad) const {
    const T moment = second[k] = flushed(second[k] + second_weight * (squared_grad - second[k]));
    const T largest = divisor[k] = divisor[k] > moment ? divisor[k] : moment;
    return rate / (std::sqrt(largest * second_correction) + eps);
  }

  HORO_HOST_DEVICE void advance(Index i, T grad, T size) const {
    const T direction = first[i] = flushed(first[i] + first_weight * (grad - first[i]));
    position[i] = keep * position[i] - size * direction;
  }
};

/// An item is an element.
template <class T>
struct AdamOnElements {
  AdamRule<T> rule;

  HORO_HOST_DEVICE void operator()(Index i) const {
    const T grad = rule.total_gradient(i);
    rule.advance(i, grad, rule.step_size(i, grad * grad));
  }
};

/// An item is a point, or its part in one factor, which has one second moment.
template <class T>
struct AdamOnPoints {
  AdamRule<T> rule;
  Index width;
  bool rate_per_axis;

  HORO_HOST_DEVICE void operator()(Index k) const {
    T square = 0;
#pragma omp simd reduction(+ : square)
    for (Index i = k * width; i < (k + 1) * width; ++i)
      square += rule.total_gradient(i) * rule.total_gradient(i);
    const T size = rule.step_size(k, rate_per_axis ? square / static_cast<T>(width) : square);
#pragma omp simd
    for (Index i = k * width; i < (k + 1) * width; ++i) rule.advance(i, rule.total_gradient(i), size);
  }
};

template <class T>
struct SgdOnElements {
  T* position;
  const T* gradient;
  /// Null without momentum.
  T* velocity;
  T gradient_scale, decay, keep, rate, momentum;

  HORO_HOST_DEVICE void operator()(Index i) const {
    T direction = gradient_scale * gradient[i] + decay * position[i];
    if (velocity != nullptr) direction = velocity[i] = momentum * velocity[i] + direction;
    position[i] = keep * position[i] - rate * direction;
  }
};

/// Adds a step to ln |c| or to c, within its range, and gives the factor that keeps √|c|·x of its points. It
/// has one item.
struct MoveCurvature {
  double* c;
  double* factor;
  const double* step;
  HealthReport* report;
  bool may_change_sign;

  HORO_HOST_DEVICE void operator()(Index /*item*/) const {
    constexpr double high = limits::largest_learned_curvature;
    const double low = may_change_sign ? -high : limits::smallest_learned_curvature;
    const double wanted = may_change_sign ? *c + *step : std::fabs(*c) * std::exp(*step);
    const double moved = wanted < low ? low : wanted > high ? high : wanted;
    if (moved != wanted) report->curvature_hit_bound = true;
    *factor = may_change_sign ? 1 : std::sqrt(std::fabs(*c) / moved);
    *c = may_change_sign || *c > 0 ? moved : -moved;
  }
};

}  // namespace horo::kernels
