#pragma once

#include <cmath>

#include <horo/framework/ops/kernels/axis.hpp>
#include <horo/framework/ops/kernels/functions.hpp>

// Kernels whose items are lines along an axis, or rows.
namespace horo::kernels {

/// From [outer, length, inner] to [outer, pieces, inner]: the sums of pieces of each line.
template <class In, class Out>
struct SumPieces {
  Out* out;
  const In* in;
  AroundAxis view;
  Index piece_length, pieces;

  HORO_HOST_DEVICE void operator()(Index item, const auto& team) const {
    const Index first = item / view.inner % pieces * piece_length;
    const In* values = in + view.offset(item / view.inner / pieces, first, item % view.inner);
    const Index count = view.length - first < piece_length ? view.length - first : piece_length;
    const double total = team.sum(count, [&](Index i) { return double{values[i * view.inner]}; });
    team.once([&] { out[item] = static_cast<Out>(total); });
  }
};

template <class T>
struct ArgMax {
  Index* out;
  const T* in;
  AroundAxis view;

  HORO_HOST_DEVICE void operator()(Index line) const {
    const T* values = in + view.start_of(line);
    Index best = 0;
    T largest = values[0];
    for (Index i = 1; i < view.length; ++i) {
      const T value = values[i * view.inner];
      if (!(value > largest || functions::is_nan(value))) continue;
      best = i;
      largest = value;
    }
    out[line] = best;
  }
};

/// The same with a team for each line, for floats whose lines are not side by side.
template <class T>
struct ArgMaxTogether {
  ArgMax<T> lines;

  HORO_HOST_DEVICE void operator()(Index line, const auto& team) const {
    const auto at = [&, values = lines.in + lines.view.start_of(line)](Index i) {
      return values[i * lines.view.inner];
    };
    const T largest = team.largest(lines.view.length, at);
    // The last NaN has the highest score, and then the first of the largest.
    const double score = team.largest(lines.view.length, [&](Index i) {
      return functions::is_nan(at(i)) ? static_cast<double>(i)
             : at(i) == largest       ? static_cast<double>(-1 - i)
                                      : -HUGE_VAL;
    });
    team.once([&] { lines.out[line] = static_cast<Index>(score < 0 ? -1 - score : score); });
  }
};

template <class T>
struct RunningSums {
  T* out;
  const T* in;
  AroundAxis view;

  HORO_HOST_DEVICE void operator()(Index line) const {
    std::conditional_t<std::is_integral_v<T>, T, double> total = 0;
    for (Index i = 0, at = view.start_of(line); i < view.length; ++i, at += view.inner) {
      total += in[at];
      out[at] = static_cast<T>(total);
    }
  }
};

/// Each row's cross-entropy times `weight`, and its gradient, softmax minus target, times the same.
template <class T>
struct SoftmaxLoss {
  T* losses;
  T* gradient;
  const T* logits;
  const Index* labels;
  Index classes;
  double smoothing, weight;

  HORO_HOST_DEVICE void operator()(Index row, const auto& team) const {
    const T* in = logits + row * classes;
    const T peak = team.largest(classes, [&](Index k) { return in[k]; });
    const T total = team.sum(classes, [&](Index k) { return std::exp(in[k] - peak); });
    const double uniform_target = smoothing / static_cast<double>(classes);
    double loss = std::log(total) - (1 - smoothing) * (in[labels[row]] - peak);
    if (smoothing > 0) loss -= uniform_target * team.sum(classes, [&](Index k) { return in[k] - peak; });
    team.for_each(classes, [&](Index k) {
      const auto target = static_cast<T>(uniform_target + (k == labels[row] ? 1 - smoothing : 0));
      gradient[row * classes + k] = (std::exp(in[k] - peak) / total - target) * static_cast<T>(weight);
      if (k == 0) losses[row] = static_cast<T>(loss * weight);
    });
  }
};

/// Each row's summed binary cross-entropy, and its gradient, sigmoid minus target.
template <class T>
struct LogisticLoss {
  T* losses;
  T* gradient;
  const T* logits;
  const T* targets;
  Index width;

  HORO_HOST_DEVICE void operator()(Index row, const auto& team) const {
    const T loss = team.sum(width, [&](Index k) {
      const Index i = row * width + k;
      const T decay = std::exp(-std::fabs(logits[i]));
      gradient[i] = functions::Sigmoid{}(logits[i], decay) - targets[i];
      return std::log1p(decay) + logits[i] * ((logits[i] > 0 ? 1 : 0) - targets[i]);
    });
    team.once([&] { losses[row] = loss; });
  }
};

}  // namespace horo::kernels
