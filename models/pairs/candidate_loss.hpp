#pragma once

#include <algorithm>
#include <cmath>

#include <horo/framework/core/index.hpp>
#include <horo/framework/tensor/tensor.hpp>
#include <horo/models/pairs/distance_loss.hpp>
#include <horo/models/pairs/pair_step.hpp>

namespace horo {

/// The sum of a vector's lanes.
inline double total_of(const Lanes::Vector& terms) {
  return kernels::sum_over<double>(0, []<class V>(Index) { return V{}; }, 0, terms);
}

/// The fused trainer's loss for one example, from the logits of its candidates: its positive, and then its
/// negatives.
class CandidateLoss {
 public:
  CandidateLoss(const DistanceLoss& loss, Index candidates)
      : loss_(loss),
        candidates_(candidates),
        padded_(round_up(candidates, Lanes::count)),
        storage_(Tensor::zeros({3 * padded_}, DType::float64)),
        is_real_(storage_.data<double>()),
        probabilities_(is_real_ + padded_),
        energy_derivatives_(probabilities_ + padded_),
        active_(padded_ + 1) {
    std::fill_n(is_real_, candidates, 1.0);
  }

  Index candidates() const { return candidates_; }
  /// A whole number of SIMD vectors. The padding repeats the last candidate.
  Index padded() const { return padded_; }

  void set_logit(Index k, double logit) { probabilities_[k] = logit; }
  /// For a vector of candidates, from `first` on.
  void set_distances(Index first, const Lanes& distances) {
    const pair_step::Energy energy(loss_.logits, distances);
    energy.negated.store(probabilities_ + first);
    energy.derivative.store(energy_derivatives_ + first);
  }

  /// Returns the loss, and finds the derivatives and the active candidates.
  double evaluate() {
    const double loss = loss_.kind == DistanceLoss::Kind::softmax ? softmax_loss() : fermi_dirac_loss();
    probabilities_[0] -= 1;
    Index count = 0;
    for (Index k = 0; k < candidates_; ++k) {
      active_[count] = static_cast<std::int32_t>(k);
      count += std::abs(probabilities_[k]) > pair_step::negligible_probability ? 1 : 0;
    }
    active_count_ = count;
    return loss;
  }

  /// The candidates that move.
  std::span<const std::int32_t> active() const { return {active_.data(), active_.data() + active_count_}; }
  /// A candidate's probability less its target, and the derivative of its energy with respect to its
  /// distance.
  double error(Index k) const { return probabilities_[k]; }
  double energy_derivative(Index k) const { return energy_derivatives_[k]; }

 private:
  using Vector = Lanes::Vector;
  static Vector at(const double* from) { return kernels::load<Vector>(from); }

  // Both losses return their value, and leave each candidate's probability in `probabilities_`.
  double softmax_loss() {
    // The padding repeats the last candidate, so it cannot change the maximum.
    Lanes peaks = Lanes::load(probabilities_);
    for (Index k = Lanes::count; k < padded_; k += Lanes::count)
      peaks = select(Lanes::load(probabilities_ + k) > peaks, Lanes::load(probabilities_ + k), peaks);
    double peak = peaks[0];
    for (int lane = 1; lane < Lanes::count; ++lane) peak = std::max(peak, peaks[lane]);
    const double of_positive = probabilities_[0] - peak;
    // Lower exponents give values that are effectively zero, and would produce denormals.
    constexpr double lowest_exponent = -600;
    for (Index k = 0; k < padded_; k += Lanes::count) {
      const Lanes exponent = Lanes::load(probabilities_ + k) - peak;
      select(exponent < lowest_exponent, lowest_exponent, exponent).store(probabilities_ + k);
    }
    kernels::exp(probabilities_, probabilities_, padded_);
    Vector totals{};
    for (Index k = 0; k < padded_; k += Lanes::count) totals += at(probabilities_ + k) * at(is_real_ + k);
    const double total = total_of(totals);
    for (Index k = 0; k < padded_; k += Lanes::count)
      kernels::store(probabilities_ + k, at(probabilities_ + k) * (1 / total));
    return std::log(total) - of_positive;
  }

  double fermi_dirac_loss() {
    const double offset = loss_.logits.radius / loss_.logits.temperature;
    const double of_positive = offset + probabilities_[0];
    Vector totals{};
    for (Index k = 0; k < padded_; k += Lanes::count) {
      const pair_step::Logistic edge(offset + Lanes::load(probabilities_ + k));
      totals += edge.softplus.lanes * at(is_real_ + k);
      edge.probability.store(probabilities_ + k);
    }
    return total_of(totals) - of_positive;
  }

  const DistanceLoss loss_;
  const Index candidates_;
  const Index padded_;
  Tensor storage_;
  /// `probabilities_` holds the logits at first.
  double *is_real_, *probabilities_, *energy_derivatives_;
  std::vector<std::int32_t> active_;
  Index active_count_ = 0;
};

}  // namespace horo
