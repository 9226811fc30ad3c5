#include <horo/framework/device/compile.hpp>
#include <horo/models/pairs/descent_kernel.hpp>
#include <horo/models/pairs/pair_step.hpp>

namespace horo::kernels {

template <class Team>
class DescentWorker {
  using Candidate = DescendPairs::Candidate;

 public:
  HORO_HOST_DEVICE DescentWorker(const DescendPairs& call, Index index, const Team& team)
      : call_(call), team_(team), count_(call.candidates), first_slot_(index * call.factor_count) {}

  HORO_HOST_DEVICE void step(const Node* example, StepRates rates) {
    const bool uses_products = call_.loss.logits.nearness == Nearness::inner_product;
    for (Index factor = 0; factor < call_.factor_count; ++factor) {
      turn_to(factor);
      // One lane reads the gap, so that all have the same even if another team moves the row.
      const volatile double* row = points_[example[0]];
      team_.for_each(dim_ + 1, [&](Index j) {
        anchor_[j] = row[j];
        if (j < dim_) anchor_step_[j] = 0;
      });
      team_.for_each(
          count_, [&](Index k) { uses_products ? multiply(k, example[k + 1]) : measure(k, example[k + 1]); });
    }
    if (!uses_products) team_.for_each(count_, [&](Index k) { find_logit(k); });
    totals.loss += call_.loss.kind == DistanceLoss::Kind::softmax ? softmax_loss() : fermi_dirac_loss();
    if (uses_products) return move_by_products(example, rates.riemannian);
    const Candidate* with_probabilities = of_;
    for (Index factor = 0; factor < call_.factor_count && !totals.has_refused; ++factor) {
      turn_to(factor);
      team_.for_each(count_, [&](Index k) { of_[k].probability = with_probabilities[k].probability; });
      move_along_geodesics(example, rates);
    }
  }

  struct Totals {
    double loss = 0;
    double least_gap = 1;
    Index clamps = 0;
    bool has_refused = false;
  } totals;

 private:
  HORO_HOST_DEVICE Candidate* candidates_in(Index factor) const {
    return call_.candidate_memory + (first_slot_ + factor) * count_;
  }

  // The members then stand for this factor.
  HORO_HOST_DEVICE void turn_to(Index factor) {
    points_ = call_.factors[factor];
    dim_ = points_.dim;
    of_ = candidates_in(factor);
    anchor_ = call_.vector_memory + (first_slot_ + factor) * call_.vector_numbers;
    anchor_step_ = anchor_ + dim_ + 1;
    vectors_ = anchor_step_ + dim_;
  }

  HORO_HOST_DEVICE double anchor_gap() const { return anchor_[dim_]; }
  HORO_HOST_DEVICE double* vector(Index k) const { return vectors_ + k * dim_; }
  HORO_HOST_DEVICE bool is_active(Index k) const {
    return std::fabs(of_[k].probability) > pair_step::negligible_probability;
  }

  // Its vector is anchor - candidate.
  HORO_HOST_DEVICE void measure(Index k, Node node) const {
    const volatile double* row = points_[node];
    double square = 0;
    for (Index j = 0; j < dim_; ++j) {
      const double difference = vector(k)[j] = anchor_[j] - row[j];
      square += difference * difference;
    }
    const double gap = row[dim_];
    const auto distance = any_sign::Distance(points_.c)(square / (gap * anchor_gap()));
    of_[k] = {square, gap, distance.value, distance.inverse_derivative, 0, 0, 0, 0, 0, 0, false};
  }

  HORO_HOST_DEVICE void find_logit(Index k) const {
    double squares = 0;
    for (Index factor = 0; factor < call_.factor_count; ++factor)
      squares += candidates_in(factor)[k].distance * candidates_in(factor)[k].distance;
    const double distance = std::sqrt(squares);
    const pair_step::Energy energy(call_.loss.logits, distance);
    of_[k].probability = energy.negated[0];
    for (Index factor = 0; factor < call_.factor_count; ++factor) {
      Candidate& own = candidates_in(factor)[k];
      own.energy_derivative = (energy.derivative * pair_step::share_of_factor(own.distance, distance))[0];
    }
  }

  // Its vector is the candidate itself.
  HORO_HOST_DEVICE void multiply(Index k, Node node) const {
    const volatile double* row = points_[node];
    double product = 0;
    for (Index j = 0; j < dim_; ++j) product += anchor_[j] * (vector(k)[j] = row[j]);
    of_[k].probability = product * PointTable::flat_product_factor / call_.loss.logits.temperature;
  }

  HORO_HOST_DEVICE double softmax_loss() const {
    const double peak = team_.largest(count_, [&](Index k) { return of_[k].probability; });
    const double total = team_.sum(count_, [&](Index k) { return std::exp(of_[k].probability - peak); });
    const double of_positive = of_[0].probability - peak;
    team_.for_each(count_, [&](Index k) {
      of_[k].probability = std::exp(of_[k].probability - peak) / total - (k == 0 ? 1 : 0);
    });
    return std::log(total) - of_positive;
  }

  HORO_HOST_DEVICE double fermi_dirac_loss() const {
    const double offset = call_.loss.logits.radius / call_.loss.logits.temperature;
    const auto edge = [&](Index k) { return pair_step::Logistic(offset + of_[k].probability); };
    const double total =
        team_.sum(count_, [&](Index k) { return edge(k).softplus[0]; }) - (offset + of_[0].probability);
    team_.for_each(count_, [&](Index k) { of_[k].probability = edge(k).probability[0] - (k == 0 ? 1 : 0); });
    return total;
  }

  HORO_HOST_DEVICE void move_by_products(const Node* example, double rate) {
    for (Index k = 0; k < count_; ++k) {
      if (!is_active(k)) continue;
      const double length = -rate * of_[k].probability / call_.loss.logits.temperature;
      team_.for_each(dim_, [&](Index j) {
        anchor_step_[j] += length * vector(k)[j];
        vector(k)[j] = anchor_[j];
      });
      shift(example[k + 1], vector(k), length, 0);
    }
    shift(example[0], anchor_step_, 1, 0);
  }

  HORO_HOST_DEVICE void plan_move(Candidate& own, double rate) const {
    const pair_step::CandidateMove move(points_.c, anchor_gap(), own.gap, own.square, own.inverse_derivative,
                                        -rate * own.probability * own.energy_derivative);
    own.is_too_long = pair_step::is_too_long(points_.c, move.squared_step);
    own.weight = move.weight[0];
    own.inward = move.inward[0];
    own.along_difference = move.along_difference[0];
    own.along_point = move.along_point[0];
  }

  HORO_HOST_DEVICE void refuse_move() { totals.has_refused = true; }

  HORO_HOST_DEVICE void move_along_geodesics(const Node* example, StepRates rates) {
    team_.for_each(count_, [&](Index k) {
      if (is_active(k)) plan_move(of_[k], rates.riemannian);
    });
    bool any_is_active = false;
    double inward = 0;
    pair_step::AnchorTurn anchor_turn;
    for (Index k = 0; k < count_; ++k) {
      if (!is_active(k)) continue;
      any_is_active = true;
      if (of_[k].is_too_long) return refuse_move();
      inward += of_[k].inward;
      team_.for_each(dim_, [&](Index j) { anchor_step_[j] -= of_[k].weight * vector(k)[j]; });
      const pair_step::CandidateTurn turn =
          rates.angular == 0 ? pair_step::CandidateTurn()
                             : pair_step::CandidateTurn(anchor_gap(), of_[k].gap,
                                                        -rates.angular * of_[k].probability, of_[k].weight);
      anchor_turn.add(turn, 0);
      shift(example[k + 1], vector(k), of_[k].along_difference, of_[k].along_point,
            {turn.along_vector[0], turn.along_point[0]});
    }
    if (!any_is_active) return;
    team_.for_each(dim_,
                   [&](Index j) { anchor_step_[j] = anchor_gap() * anchor_step_[j] - inward * anchor_[j]; });
    const double c = points_.c;
    const double squared_step = team_.sum(dim_, [&](Index j) { return anchor_step_[j] * anchor_step_[j]; });
    const double outward = team_.sum(dim_, [&](Index j) { return anchor_step_[j] * anchor_[j]; });
    if (pair_step::is_too_long(c, squared_step)) return refuse_move();
    const pair_step::Move move(c, anchor_gap(), squared_step, c * outward);
    shift(example[0], anchor_step_, move.along_step[0], move.along_point[0],
          anchor_turn.of_step(anchor_gap(), inward));
  }

  // Adds to the row's current value, to keep any update by another team. Overwrites `step`.
  HORO_HOST_DEVICE void shift(Node node, double* step, double along_step, double along_point,
                              pair_step::Turn turn = {}) {
    volatile double* row = points_[node];

    const double square = team_.sum(dim_, [&](Index j) {
      const double old = row[j];
      const double value = old + (along_step * step[j] + along_point * old);
      step[j] = value + (turn.along_vector * step[j] + turn.along_point * old);
      return value * value;
    });
    pair_step::Kept kept(points_.c, square, points_.smallest_gap);
    if (turn.along_vector != 0)
      kept.shrink *= std::sqrt(square / team_.sum(dim_, [&](Index j) { return step[j] * step[j]; }));
    totals.clamps += kept.is_clamped ? 1 : 0;
    totals.least_gap = kept.gap < totals.least_gap ? kept.gap : totals.least_gap;
    team_.for_each(dim_ + 1, [&](Index j) {
      row[j] = j < dim_ ? kept.shrink * step[j] : kept.gap;
      if (j == 0 && call_.moved != nullptr) call_.moved[node] = 1;
    });
  }

  const DescendPairs& call_;
  const Team& team_;
  Index count_, first_slot_;
  SharedPoints points_{};
  Index dim_ = 0;
  Candidate* of_ = nullptr;
  double* anchor_ = nullptr;
  double* anchor_step_ = nullptr;
  double* vectors_ = nullptr;
};

template <class Team>
HORO_HOST_DEVICE void DescendPairs::operator()(Index index, const Team& team) const {
  DescentWorker<Team> worker(*this, index, team);
  Index block = 0;
  for (Index example = index; example < block_starts[blocks] && !worker.totals.has_refused;
       example += workers) {
    while (block_starts[block + 1] <= example) ++block;
    worker.step(examples + example * (candidates + 1), rates[block]);
  }
  team.once([&] {
    if (worker.totals.has_refused) {
      atomic_add(*long_moves, 1);
      return;
    }
    losses[index] = worker.totals.loss;
    if (factor_count == 1) health->note_gap(worker.totals.least_gap, factors->c);
    atomic_add(health->clamped_points, worker.totals.clamps);
  });
}

HORO_HOST_DEVICE void RestoreGaps::operator()(Index node) const {
  volatile double* row = points[node];
  double square = 0;
  for (Index j = 0; j < points.dim; ++j) square += row[j] * row[j];
  // A point that was clamped before lies at the smallest gap, to rounding.
  const pair_step::Kept kept(points.c, square, points.smallest_gap / 2);
  for (Index j = 0; j < points.dim && kept.is_clamped; ++j) row[j] = row[j] * kept.shrink;
  row[points.dim] = kept.gap;
  if (kept.is_clamped) atomic_add(health->clamped_points, 1);
}

const Compile<DescendPairs, RestoreGaps> descent_kernels;

}  // namespace horo::kernels
