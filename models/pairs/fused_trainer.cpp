#include <utility>

#include <horo/framework/core/error.hpp>
#include <horo/models/pairs/fused_trainer.hpp>
#include <horo/models/pairs/pair_step.hpp>

namespace horo {

// One thread's work on a sequence of examples. `Stride` is the table's row stride, or 0 if that is known only
// at run time. The candidates of an example are its positive and its negatives.
template <int Stride>
class FusedTrainer::Pass {
 public:
  Pass(const FusedTrainer& trainer, Index candidates, StepRates rates)
      : trainer_(trainer),
        table_(trainer.table_),
        rows_(table_.row(0)),
        dim_(table_.dim()),
        loss_(trainer.loss_),
        first_free_(trainer.first_free_),
        moved_(trainer.moved_),
        c_(table_.c()),
        distance_at_(c_),
        rate_(rates.riemannian),
        angular_rate_(c_ > 0 ? rates.angular : 0),
        smallest_gap_(limits::smallest_gap(trainer.dtype_)),
        candidates_(candidates),
        padded_(round_up(candidates, Lanes::count)),
        storage_(Tensor::zeros({(padded_ + 4) * stride() + 11 * padded_}, DType::float64)),
        active_(padded_ + 1) {
    auto* next = storage_.data<double>();
    for (double** row : {&coordinate_mask_, &gap_mask_, &anchor_, &anchor_step_})
      *row = std::exchange(next, next + stride());
    for (double** column :
         {&is_real_, &squares_, &gaps_, &probabilities_, &energy_derivatives_, &inverse_derivatives_,
          &active_squares_, &active_gaps_, &active_inverse_derivatives_, &active_steps_, &active_pulls_})
      *column = std::exchange(next, next + padded_);
    differences_ = next;
    std::fill_n(coordinate_mask_, dim_, 1.0);
    gap_mask_[dim_] = 1;
    std::fill_n(is_real_, candidates, 1.0);
    for (double* column : {active_squares_, active_gaps_, active_inverse_derivatives_})
      std::fill_n(column, padded_, 1.0);
  }

  void prefetch(const Node* example) const {
    for (Index k = 0; k <= candidates_; ++k) {
      for (Index j = 0; j < stride(); j += PointTable::padding) __builtin_prefetch(row_of(example[k]) + j);
    }
  }

  [[gnu::flatten]] double step(const Node* example) {
    const bool uses_products = loss_.logits.nearness == Nearness::inner_product;
    if (uses_products) {
      find_logits_of_products(example);
    } else {
      measure(example);
      find_logits();
    }
    const double loss = loss_.kind == DistanceLoss::Kind::softmax ? softmax_loss() : fermi_dirac_loss();
    probabilities_[0] -= 1;
    if (uses_products) {
      move_by_products(example);
    } else if (const Index active_count = choose_active(); active_count > 0) {
      move_anchor(example[0], move_candidates(example + 1, active_count));
    }
    return loss;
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
  static double total_of(const Vector& terms) {
    return kernels::sum_over<double>(0, []<class V>(Index) { return V{}; }, 0, terms);
  }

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

  Lanes spread(Index first) const {
    return Lanes::load(squares_ + first) / (Lanes::load(gaps_ + first) * anchor_gap_);
  }

  // Puts the negated energies (distance^power / temperature) in `probabilities_`, and the energies'
  // derivatives with respect to the distances in `energy_derivatives_`.
  void find_logits() {
    for (Index k = 0; k < padded_; k += Lanes::count) {
      const auto measured = distance_at_(spread(k).lanes);
      kernels::store(inverse_derivatives_ + k, measured.inverse_derivative);
      const pair_step::Energy energy(loss_.logits, measured.value);
      energy.negated.store(probabilities_ + k);
      energy.derivative.store(energy_derivatives_ + k);
    }
  }

  // The same for the inner product. `differences_` then holds the candidates themselves.
  void find_logits_of_products(const Node* example) {
    for (Index j = 0; j < stride(); j += Lanes::count)
      kernels::store(anchor_ + j, at(row_of(example[0]) + j) * at(coordinate_mask_ + j));
    for (Index k = 0; k < padded_; ++k) {
      const double* row = row_of(example[std::min(k + 1, candidates_)]);
      probabilities_[k] =
          total_of(sum_along_row([&](Index j) {
            kernels::store(differences_ + k * stride() + j, at(row + j) * at(coordinate_mask_ + j));
            return at(anchor_ + j) * at(row + j);
          })) *
          PointTable::flat_product_factor / loss_.logits.temperature;
    }
  }

  void move_by_products(const Node* example) {
    std::fill_n(anchor_step_, stride(), 0.0);
    for (Index k = 0; k < candidates_; ++k) {
      if (std::abs(probabilities_[k]) <= pair_step::negligible_probability) continue;
      const double length = -rate_ * probabilities_[k] / loss_.logits.temperature;
      double* candidate = differences_ + k * stride();
      for (Index j = 0; j < stride(); j += Lanes::count) {
        kernels::store(anchor_step_ + j, at(anchor_step_ + j) + length * at(candidate + j));
        kernels::store(candidate + j, at(anchor_ + j));
      }
      shift(example[k + 1], candidate, length, 0);
    }
    shift(example[0], anchor_step_, 1, 0);
  }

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

  Index choose_active() {
    Index count = 0;
    for (Index k = 0; k < candidates_; ++k) {
      active_[count] = static_cast<std::int32_t>(k);
      count += std::abs(probabilities_[k]) > pair_step::negligible_probability ? 1 : 0;
    }
    for (Index m = 0; m < count; ++m) {
      const Index k = active_[m];
      active_squares_[m] = squares_[k];
      active_gaps_[m] = gaps_[k];
      active_inverse_derivatives_[m] = inverse_derivatives_[k];
      active_steps_[m] = -rate_ * probabilities_[k] * energy_derivatives_[k];
      active_pulls_[m] = -angular_rate_ * probabilities_[k];
    }
    return count;
  }

  // Leaves the anchor's step in `anchor_step_`, and returns its turn.
  pair_step::Turn move_candidates(const Node* candidates, Index active_count) {
    pair_step::AnchorTurn anchor_turn;
    std::fill_n(anchor_step_, stride(), 0.0);
    double anchor_inward = 0;
    for (Index first = 0; first < active_count; first += Lanes::count) {
      const pair_step::CandidateMove move(
          c_, anchor_gap_, Lanes::load(active_gaps_ + first), Lanes::load(active_squares_ + first),
          Lanes::load(active_inverse_derivatives_ + first), Lanes::load(active_steps_ + first));
      if (pair_step::is_too_long(c_, move.squared_step)) trainer_.refuse_long_move();
      const pair_step::CandidateTurn turn(anchor_gap_, Lanes::load(active_gaps_ + first),
                                          Lanes::load(active_pulls_ + first), move.weight);
      for (int lane = 0; lane < std::min<Index>(Lanes::count, active_count - first); ++lane) {
        const Index k = active_[first + lane];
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
  const DistanceLoss loss_;
  const Node first_free_;
  RowMarks* const moved_;
  const double c_;
  const ball::Distance<double> distance_at_;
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
  double *is_real_, *squares_, *gaps_, *probabilities_, *energy_derivatives_, *inverse_derivatives_;
  // The same for the active candidates, the ones that move. A step is a signed length towards the anchor.
  double *active_squares_, *active_gaps_, *active_inverse_derivatives_, *active_steps_, *active_pulls_;
  std::vector<std::int32_t> active_;

  double least_gap_ = 1;
  Index clamps_ = 0;
};

void FusedTrainer::refuse_long_move() const {
  throw NumericalError("a point would move across the whole of {}; lower optimizer.lr",
                       table_.manifold().description());
}

double FusedTrainer::descend(const Examples& examples, StepRates rates) const {
  const auto run = [&]<int Stride>() {
    Pass<Stride> pass(*this, examples.width() - 1, rates);
    double loss = 0;
    const Index count = examples.size();
    for (Index i = 0; i < count; ++i) {
      const Node* example = &examples.nodes[i * examples.width()];
      if (i + 1 < count) pass.prefetch(example + examples.width());
      loss += pass.step(example);
    }
    pass.report_health();
    return loss;
  };
  if (table_.stride() == 8) return run.operator()<8>();
  return table_.stride() == 16 ? run.operator()<16>() : run.operator()<0>();
}

}  // namespace horo
