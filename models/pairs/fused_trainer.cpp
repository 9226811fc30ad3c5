#include <utility>

#include <horo/framework/core/error.hpp>
#include <horo/models/pairs/candidate_loss.hpp>
#include <horo/models/pairs/fused_trainer.hpp>
#include <horo/models/pairs/pair_step.hpp>

namespace horo {

// One thread's work on a sequence of examples, in one factor. `Stride` is the table's row stride, or 0 if
// that is known only at run time.
template <int Stride>
class FusedTrainer::FactorPass {
 public:
  FactorPass(const FusedTrainer& trainer, const PointTable& table, const CandidateLoss& loss, StepRates rates)
      : trainer_(trainer),
        table_(table),
        rows_(table_.row(0)),
        dim_(table_.dim()),
        temperature_(trainer.loss_.logits.temperature),
        first_free_(trainer.first_free_),
        moved_(trainer.moved_),
        c_(table_.c()),
        distance_at_(c_),
        rate_(rates.riemannian),
        angular_rate_(trainer.turns() ? rates.angular : 0),
        smallest_gap_(limits::smallest_gap(trainer.dtype_)),
        candidates_(loss.candidates()),
        padded_(loss.padded()),
        storage_(Tensor::zeros({(padded_ + 4) * stride() + 9 * padded_}, DType::float64)) {
    auto* next = storage_.data<double>();
    for (double** row : {&coordinate_mask_, &gap_mask_, &anchor_, &anchor_step_})
      *row = std::exchange(next, next + stride());
    for (double** column : {&squares_, &gaps_, &shares_, &inverse_derivatives_, &active_squares_,
                            &active_gaps_, &active_inverse_derivatives_, &active_steps_, &active_pulls_})
      *column = std::exchange(next, next + padded_);
    differences_ = next;
    std::fill_n(coordinate_mask_, dim_, 1.0);
    gap_mask_[dim_] = 1;
    for (double* column : {shares_, active_squares_, active_gaps_, active_inverse_derivatives_})
      std::fill_n(column, padded_, 1.0);
  }

  void prefetch(const Node* example) const {
    for (Index k = 0; k <= candidates_; ++k) {
      for (Index j = 0; j < stride(); j += PointTable::padding) __builtin_prefetch(row_of(example[k]) + j);
    }
  }

  // In a space of one factor.
  [[gnu::flatten]] double step(const Node* example, CandidateLoss& loss) {
    const bool uses_products = trainer_.loss_.logits.nearness == Nearness::inner_product;
    if (uses_products) {
      find_logits_of_products(example, loss);
    } else {
      measure(example);
      for (Index k = 0; k < padded_; k += Lanes::count) loss.set_distances(k, distances(k));
    }
    const double value = loss.evaluate();
    uses_products ? move_by_products(example, loss) : move_along_geodesics(example, loss);
    return value;
  }

  [[gnu::flatten]] static double step_in_product(std::span<FactorPass> factors, const Node* example,
                                                 CandidateLoss& loss) {
    for (FactorPass& factor : factors) factor.measure(example);
    for (Index k = 0; k < loss.padded(); k += Lanes::count) {
      Lanes squares = 0.0;
      for (FactorPass& factor : factors) {
        const Lanes own = factor.distances(k);
        own.store(factor.shares_ + k);
        squares = squares + own * own;
      }
      const Lanes whole = sqrt(squares);
      loss.set_distances(k, whole);
      const Lanes inverse = pair_step::share_of_factor(1.0, whole);
      for (FactorPass& factor : factors)
        (Lanes::load(factor.shares_ + k) * inverse).store(factor.shares_ + k);
    }
    const double value = loss.evaluate();
    for (FactorPass& factor : factors) factor.move_along_geodesics(example, loss);
    return value;
  }

  void report_health() const {
    Health& health = table_.manifold().health();
    health.note_gap(least_gap_, c_);
    if (clamps_ > 0) health.clamped_points += clamps_;
  }

 private:
  using Vector = Lanes::Vector;

  Index stride() const { return Stride > 0 ? Stride : table_.stride(); }
  double* row_of(Node node) const { return rows_ + node * stride(); }
  static Vector at(const double* from) { return kernels::load<Vector>(from); }
  template <class Term>
  Vector sum_along_row(const Term& term) const {
    Vector total = term(0);
    for (Index j = Lanes::count; j < stride(); j += Lanes::count) total += term(j);
    return total;
  }

  void measure(const Node* example) {
    const double* anchor_row = row_of(example[0]);
    anchor_gap_ = anchor_row[dim_];
    for (Index j = 0; j < stride(); j += Lanes::count)
      kernels::store(anchor_ + j, at(anchor_row + j) * at(coordinate_mask_ + j));
    for (Index first = 0; first < padded_; first += Lanes::count) {
      kernels::store(squares_ + first, kernels::totals_of<double>([&](int lane) {
                       const Index k = first + lane;
                       const double* row = row_of(example[std::min(k + 1, candidates_)]);
                       gaps_[k] = row[dim_];
                       return sum_along_row([&](Index j) {
                         const Vector difference = at(anchor_ + j) - at(row + j) * at(coordinate_mask_ + j);
                         kernels::store(differences_ + k * stride() + j, difference);
                         return difference * difference;
                       });
                     }));
    }
  }

  // Of a vector of candidates, once they are measured.
  Lanes distances(Index first) {
    const auto measured =
        distance_at_((Lanes::load(squares_ + first) / (Lanes::load(gaps_ + first) * anchor_gap_)).lanes);
    kernels::store(inverse_derivatives_ + first, measured.inverse_derivative);
    return measured.value;
  }

  // `differences_` then holds the candidates themselves.
  void find_logits_of_products(const Node* example, CandidateLoss& loss) {
    for (Index j = 0; j < stride(); j += Lanes::count)
      kernels::store(anchor_ + j, at(row_of(example[0]) + j) * at(coordinate_mask_ + j));
    for (Index k = 0; k < padded_; ++k) {
      const double* row = row_of(example[std::min(k + 1, candidates_)]);
      loss.set_logit(k, total_of(sum_along_row([&](Index j) {
                          kernels::store(differences_ + k * stride() + j,
                                         at(row + j) * at(coordinate_mask_ + j));
                          return at(anchor_ + j) * at(row + j);
                        })) *
                            PointTable::flat_product_factor / temperature_);
    }
  }

  void move_by_products(const Node* example, const CandidateLoss& loss) {
    std::fill_n(anchor_step_, stride(), 0.0);
    for (const Index k : loss.active()) {
      const double length = -rate_ * loss.error(k) / temperature_;
      double* candidate = differences_ + k * stride();
      for (Index j = 0; j < stride(); j += Lanes::count) {
        kernels::store(anchor_step_ + j, at(anchor_step_ + j) + length * at(candidate + j));
        kernels::store(candidate + j, at(anchor_ + j));
      }
      shift(example[k + 1], candidate, length, 0);
    }
    shift(example[0], anchor_step_, 1, 0);
  }

  void move_along_geodesics(const Node* example, const CandidateLoss& loss) {
    const std::span<const std::int32_t> active = loss.active();
    for (std::size_t m = 0; m < active.size(); ++m) {
      const Index k = active[m];
      active_squares_[m] = squares_[k];
      active_gaps_[m] = gaps_[k];
      active_inverse_derivatives_[m] = inverse_derivatives_[k];
      active_steps_[m] = -rate_ * loss.error(k) * loss.energy_derivative(k) * shares_[k];
      active_pulls_[m] = -angular_rate_ * loss.error(k);
    }
    if (!active.empty()) move_anchor(example[0], move_candidates(example + 1, active));
  }

  // Leaves the anchor's step in `anchor_step_`, and returns its turn.
  pair_step::Turn move_candidates(const Node* candidates, std::span<const std::int32_t> active) {
    const Index active_count = std::ssize(active);
    pair_step::AnchorTurn anchor_turn;
    std::fill_n(anchor_step_, stride(), 0.0);
    double anchor_inward = 0;
    for (Index first = 0; first < active_count; first += Lanes::count) {
      const pair_step::CandidateMove move(
          c_, anchor_gap_, Lanes::load(active_gaps_ + first), Lanes::load(active_squares_ + first),
          Lanes::load(active_inverse_derivatives_ + first), Lanes::load(active_steps_ + first));
      if (pair_step::is_too_long(c_, move.squared_step)) trainer_.refuse_long_move();
      const pair_step::CandidateTurn turn =
          angular_rate_ == 0 ? pair_step::CandidateTurn()
                             : pair_step::CandidateTurn(anchor_gap_, Lanes::load(active_gaps_ + first),
                                                        Lanes::load(active_pulls_ + first), move.weight);
      for (int lane = 0; lane < std::min<Index>(Lanes::count, active_count - first); ++lane) {
        const Index k = active[first + lane];
        double* difference = differences_ + k * stride();
        anchor_inward += move.inward[lane];
        anchor_turn.add(turn, lane);
        for (Index j = 0; j < stride(); j += Lanes::count)
          kernels::store(anchor_step_ + j, at(anchor_step_ + j) - move.weight[lane] * at(difference + j));
        shift(candidates[k], difference, move.along_difference[lane], move.along_point[lane],
              {turn.along_vector[lane], turn.along_point[lane]});
      }
    }
    for (Index j = 0; j < stride(); j += Lanes::count)
      kernels::store(anchor_step_ + j, anchor_gap_ * at(anchor_step_ + j) - anchor_inward * at(anchor_ + j));
    return anchor_turn.of_step(anchor_gap_, anchor_inward);
  }

  void move_anchor(Node anchor, pair_step::Turn turn) {
    const auto dot_step = [&](const double* row) {
      return total_of(sum_along_row([&](Index j) { return at(anchor_step_ + j) * at(row + j); }));
    };
    const double squared_step = dot_step(anchor_step_);
    if (pair_step::is_too_long(c_, squared_step)) trainer_.refuse_long_move();
    const pair_step::Move move(c_, anchor_gap_, squared_step, c_ * dot_step(anchor_));
    shift(anchor, anchor_step_, move.along_step[0], move.along_point[0], turn);
  }

  // Adds to the row's current value, to keep any update by another thread. Overwrites `vector`.
  void shift(Node node, double* vector, double along_vector, double along_point, pair_step::Turn turn = {}) {
    if (node < first_free_) return;
    if (moved_ != nullptr) (*moved_)[node].store(true, std::memory_order_relaxed);
    double* row = row_of(node);
    Vector turned_squares{};
    const double square = total_of(sum_along_row([&](Index j) {
      const Vector old = at(row + j) * at(coordinate_mask_ + j);
      const Vector moved = old + (along_vector * at(vector + j) + along_point * old);
      const Vector turned = moved + (turn.along_vector * at(vector + j) + turn.along_point * old);
      kernels::store(vector + j, turned);
      turned_squares += turned * turned;
      return moved * moved;
    }));
    pair_step::Kept kept(c_, square, smallest_gap_);
    if (turn.along_vector != 0) kept.shrink *= std::sqrt(square / total_of(turned_squares));
    clamps_ += kept.is_clamped ? 1 : 0;
    least_gap_ = std::min(least_gap_, kept.gap);
    // The gap is written in the same store as the adjacent coordinates, so that no thread reads a gap of 0.
    for (Index j = 0; j < stride(); j += Lanes::count)
      kernels::store(row + j, kept.shrink * at(vector + j) + kept.gap * at(gap_mask_ + j));
  }

  const FusedTrainer& trainer_;
  const PointTable& table_;
  double* const rows_;
  const Index dim_;
  const double temperature_;
  const Node first_free_;
  RowMarks* const moved_;
  const double c_;
  const any_sign::Distance distance_at_;
  const double rate_;
  const double angular_rate_;
  const double smallest_gap_;
  const Index candidates_;
  const Index padded_;

  Tensor storage_;
  // Rows as in the table, without the gap. `differences_` holds anchor - candidate for each candidate.
  double *coordinate_mask_, *gap_mask_, *anchor_, *anchor_step_, *differences_;
  double anchor_gap_ = 1;
  // One entry for each candidate. `inverse_derivatives_` holds 1 / (d distance / d spread).
  // `shares_` holds d distance / d (the distance in this factor).
  double *squares_, *gaps_, *shares_, *inverse_derivatives_;
  // The same for the active candidates, the ones that move. A step is a signed length towards the anchor.
  double *active_squares_, *active_gaps_, *active_inverse_derivatives_, *active_steps_, *active_pulls_;

  double least_gap_ = 1;
  Index clamps_ = 0;
};

void FusedTrainer::refuse_long_move() const {
  throw NumericalError("a point would move across the whole of {}; lower optimizer.lr",
                       tables_.front().manifold().description());
}

double FusedTrainer::descend(const Examples& examples, StepRates rates) const {
  CandidateLoss candidates(loss_, examples.width() - 1);
  const auto run = [&]<int Stride, bool IsProduct>() {
    std::vector<FactorPass<Stride>> factors;
    factors.reserve(tables_.size());
    for (const PointTable& table : tables_) factors.emplace_back(*this, table, candidates, rates);
    double loss = 0;
    const Index count = examples.size();
    for (Index i = 0; i < count; ++i) {
      const Node* example = &examples.nodes[i * examples.width()];
      for (const auto& factor : factors) {
        if (i + 1 < count) factor.prefetch(example + examples.width());
      }
      if constexpr (IsProduct) {
        loss += FactorPass<Stride>::step_in_product(factors, example, candidates);
      } else {
        loss += factors.front().step(example, candidates);
      }
    }
    for (const auto& factor : factors) factor.report_health();
    return loss;
  };
  const auto run_with_stride = [&]<bool IsProduct>() {
    const auto all_have = [&](Index stride) {
      return std::ranges::count(tables_, stride, &PointTable::stride) == std::ssize(tables_);
    };
    if (all_have(8)) return run.template operator()<8, IsProduct>();
    return all_have(16) ? run.template operator()<16, IsProduct>() : run.template operator()<0, IsProduct>();
  };
  return tables_.size() > 1 ? run_with_stride.operator()<true>() : run_with_stride.operator()<false>();
}

}  // namespace horo
