#pragma once

#include <horo/framework/geometry/hyperbolic/signed_maths.hpp>
#include <horo/models/pairs/pair_loss.hpp>

// The scalar mathematics of the fused trainer's step, for both devices. A lane is a candidate.
namespace horo::inline HORO_SIMD_NAMESPACE::pair_step {

/// A negative whose softmax or edge probability is below this is not moved. Most are far below it, and not
/// writing their rows accounts for much of the speed.
inline constexpr double negligible_probability = 1e-4;

/// Minus distance^power / temperature, and the derivative of that energy with respect to the distance.
struct Energy {
  HORO_HOST_DEVICE Energy(const PairLogits& logits, const Lanes& distance) {
    Lanes lower_power = logits.power == 2 ? distance : 1.0;
    if (logits.power != 1 && logits.power != 2)
      lower_power = exp((logits.power - 1) * log(select(distance > 0.0, distance, 1.0)));
    const double inverse_temperature = 1 / logits.temperature;
    negated = -inverse_temperature * distance * lower_power;
    derivative = inverse_temperature * logits.power * lower_power;
  }
  Lanes negated, derivative;
};

/// In a product, the derivative of the distance with respect to that in one factor.
HORO_HOST_DEVICE inline Lanes share_of_factor(const Lanes& own_distance, const Lanes& distance) {
  return select(distance > 0.0, own_distance / distance, 0.0);
}

/// ln(1 + e^logit), and its derivative, which is the probability of an edge.
struct Logistic {
  HORO_HOST_DEVICE explicit Logistic(const Lanes& logit) {
    const LaneMask likely = logit > 0.0;
    const Lanes odds = exp(select(likely, -logit, logit));
    softplus = select(likely, logit, 0.0) + log(1.0 + odds);
    probability = select(likely, 1.0, odds) / (1.0 + odds);
  }
  Lanes softplus, probability;
};

HORO_HOST_DEVICE inline bool is_too_long(double c, const Lanes& squared_step) {
  return any(c * squared_step > 4 * limits::longest_half_step * limits::longest_half_step);
}

/// A step s in the orthonormal frame at y moves it to y + along_step·s + along_point·y. That equals y ⊕ z,
/// where z is the exp map of s at the origin.
struct Move {
  HORO_HOST_DEVICE Move(double c, const Lanes& gap, const Lanes& squared_step, const Lanes& c_times_outward) {
    const auto z = any_sign::exp0<Lanes>(squared_step, c);
    // It is c|y + z|² + the product of the gaps, and may cancel to 0 where y steps back from the boundary.
    const Lanes denominator = 1.0 + 2.0 * z.scale * c_times_outward + (1.0 - gap) * (1.0 - z.gap);
    const Lanes least = gap * z.gap * (c < 0 ? 1 / limits::largest_gap : 1);
    const Lanes factor = gap / select(denominator < least, least, denominator);
    along_step = factor * z.scale;
    along_point = factor * (1.0 - z.gap);
  }
  Lanes along_step, along_point;
};

/// The geodesic from y to x has the initial direction gap(y)·(x - y) - c|x - y|²·y. A candidate y steps a
/// signed `length` along its geodesic to the anchor x, and so moves by along_difference·(x - y) +
/// along_point·y. The anchor's step is the sum over them of -gap(x)·weight·(x - y) - inward·x.
struct CandidateMove {
  /// `square` is |x - y|², and `inverse_derivative` is 1 / (d distance / d spread).
  HORO_HOST_DEVICE CandidateMove(double c, double anchor_gap, const Lanes& gap, const Lanes& square,
                                 const Lanes& inverse_derivative, const Lanes& wanted_length) {
    const Lanes length = select(square > 0.0, wanted_length, 0.0);
    const Lanes c_square = c * square;
    squared_step = length * length;
    weight = select(square > 0.0, length / (gap * anchor_gap * inverse_derivative), 0.0);
    inward = weight * c_square;
    const Move move(c, gap, squared_step,
                    weight * (0.5 * gap * (gap - anchor_gap - c_square) - c_square * (1.0 - gap)));
    along_difference = move.along_step * weight * gap;
    along_point = move.along_point - move.along_step * weight * c_square;
  }
  Lanes squared_step, weight, inward, along_difference, along_point;
};

/// After its Riemannian step, a point y turns about the origin to the direction of y + along_vector·v +
/// along_point·y, where v is the vector of that step. See angular_step.hpp.
struct Turn {
  double along_vector = 0;
  double along_point = 0;
};

/// A candidate's turn, with v = x - y, and its terms in the sums that give the anchor's. `pull` is the
/// angular rate times the candidate's target less its probability, and `weight` is that of CandidateMove.
struct CandidateTurn {
  /// No turn.
  CandidateTurn() = default;
  HORO_HOST_DEVICE CandidateTurn(double anchor_gap, const Lanes& gap, const Lanes& pull,
                                 const Lanes& weight) {
    const double anchor_norm = std::sqrt(1 - anchor_gap);
    const Lanes norm = sqrt(1.0 - gap);
    const Lanes common = pull * anchor_norm * (1.0 - gap);
    along_vector = common * norm;
    along_point = common * (norm - anchor_norm);
    fraction = select(common < 0.0, -common, common) * anchor_norm;
    stiffness = select(weight < 0.0, -weight, weight) * norm;
    outward = weight * (anchor_norm - norm);
  }
  Lanes along_vector = 0.0, along_point = 0.0, fraction = 0.0, stiffness = 0.0, outward = 0.0;
};

/// The sums of those terms.
struct AnchorTurn {
  HORO_HOST_DEVICE void add(const CandidateTurn& turn, int lane) {
    fraction += turn.fraction[lane];
    stiffness += turn.stiffness[lane];
    outward += turn.outward[lane];
  }
  /// With v the anchor's step, as CandidateMove gives it.
  HORO_HOST_DEVICE Turn of_step(double gap, double inward) const {
    if (!(stiffness > 0)) return {};
    const double along_step = fraction / stiffness * std::sqrt(1 - gap) / gap;
    return {along_step, along_step * inward + fraction / stiffness * outward};
  }
  double fraction = 0;
  double stiffness = 0;
  double outward = 0;
};

/// The gap of a moved point, and the factor on its coordinates that keeps it inside the boundary.
struct Kept {
  HORO_HOST_DEVICE Kept(double c, double squared_norm, double smallest_gap)
      : gap(ball::gap_of(squared_norm, c)), is_clamped(gap < smallest_gap) {
    if (!is_clamped) return;
    shrink = std::sqrt((1 - smallest_gap) / (c * squared_norm));
    gap = smallest_gap;
  }
  double gap;
  bool is_clamped;
  double shrink = 1;
};

}  // namespace horo::inline HORO_SIMD_NAMESPACE::pair_step
