#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <ranges>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/baselines/logistic_regression.hpp>
#include <horo/models/common/batches.hpp>

namespace horo {
namespace {

// float32 is twice as fast, but its rounding stops the search a little early.
constexpr Index most_exact_elements = 200'000;

struct Evaluation {
  double value;
  Tensor gradient;
};

struct CurvaturePair {
  Tensor step;
  Tensor change;
  double product;
};

double inner(const Tensor& a, const Tensor& b) { return sum(dot(a, b)).item(); }

// The two-loop recursion (Nocedal 1980).
Tensor quasi_newton_direction(Tensor direction, const std::deque<CurvaturePair>& pairs) {
  if (pairs.empty()) return direction;
  std::vector<double> factors;
  for (const auto& [step, change, product] : pairs | std::views::reverse) {
    factors.push_back(inner(step, direction) / product);
    direction = direction - factors.back() * change;
  }
  direction = direction * (pairs.back().product / inner(pairs.back().change, pairs.back().change));
  auto factor = factors.rbegin();
  for (const auto& [step, change, product] : pairs)
    direction = direction + (*factor++ - inner(change, direction) / product) * step;
  return direction;
}

Tensor minimise_by_lbfgs(Tensor x, const std::function<Evaluation(const Tensor&)>& evaluate,
                         Index most_evaluations) {
  constexpr std::size_t remembered = 10;
  constexpr double tolerance = 1e-6;
  std::deque<CurvaturePair> pairs;
  Evaluation at = evaluate(x);
  Tensor step = -at.gradient;
  for (Index done = 1; done < most_evaluations && largest_magnitude(at.gradient) > tolerance; ++done) {
    Evaluation next = evaluate(x + step);
    // Armijo's condition.
    if (!(next.value <= at.value + 1e-4 * inner(at.gradient, step))) {
      step = 0.3 * step;
      continue;
    }
    const Tensor change = next.gradient - at.gradient;
    if (const double product = inner(step, change); product > 0) pairs.push_back({step, change, product});
    if (pairs.size() > remembered) pairs.pop_front();
    x = x + step;
    at = std::move(next);
    step = quasi_newton_direction(-at.gradient, pairs);
  }
  return x;
}

}  // namespace

UsualValues::UsualValues(const FeatureMatrix& rows) {
  constexpr Index sampled = 101;
  const Tensor columns =
      transpose(cast(rows.gather(Random(0, "usual values").subset(rows.rows(), sampled)), DType::float64));
  const Index count = columns.width();
  medians = Tensor::empty({rows.width()}, DType::float64);
  Index others = 0;
  for (Index j = 0; j < rows.width(); ++j) {
    const std::span values = columns.values<double>().subspan(j * count, count);
    std::ranges::nth_element(values, values.begin() + count / 2);
    medians.set(j, values[count / 2]);
    others += count - std::ranges::count(values, medians.at(j));
  }
  others_in_row = divide_up(others, count);
}

LogisticFit::LogisticFit(const FeatureMatrix& rows, const UsualValues& usual, std::vector<Index> labels,
                         Index classes)
    : labels_(std::move(labels)), weights_(Tensor::zeros({classes, rows.width() + 1}, DType::float64)) {
  const std::vector<Index> all = indices(rows.rows());
  const std::vector<double> medians = usual.medians.to_vector();
  std::vector<double> sums(medians.size());
  double squares = 0;
  std::vector<SparseMatrix::Entry> entries;
  rows.for_each_row(all, [&, keeps_entries = usual.is_sparse()](const auto& values, Index row) {
    for (Index j = 0; j < rows.width(); ++j) {
      const double offset = values[j] - medians[j];
      if (offset == 0) continue;
      sums[j] += offset;
      squares += offset * offset;
      if (keeps_entries) entries.push_back({row, j, offset});
    }
  });
  const Tensor means = Tensor({rows.width()}, sums) / static_cast<double>(rows.rows());
  unit_ = std::sqrt(std::max(squares / static_cast<double>(rows.rows()) - inner(means, means), 1e-12) /
                    static_cast<double>(rows.width()));
  // The biases make up for any centre, and the mean only speeds the search.
  centre_ = usual.is_sparse() ? usual.medians : usual.medians + means;
  if (!usual.is_sparse()) {
    if (rows.rows() * rows.width() > most_exact_elements) dtype_ = DType::float32;
    inputs_ = in_batches(rows, [&](const Tensor& some) { return inputs_of(some); });
    return;
  }
  for (SparseMatrix::Entry& entry : entries) entry.value /= unit_;
  for (const Index row : all) entries.push_back({row, rows.width(), 1});
  sparse_inputs_.emplace(rows.rows(), rows.width() + 1, entries);
}

Tensor LogisticFit::inputs_of(const Tensor& rows) const {
  return concatenate(
      {cast((rows - cast(centre_, rows.dtype())) / unit_, dtype_), Tensor::full({rows.rows(), 1}, 1, dtype_)},
      1);
}

void LogisticFit::fit(double c, Index most_steps) {
  // Two classes have one vector in scikit-learn, of which each row here is a half.
  const double strength = (weights_.rows() == 2 ? 2 : 1) / (c * static_cast<double>(labels_.size()));
  const Tensor penalties = Tensor::full({weights_.width()}, strength, DType::float64);
  penalties.set(weights_.width() - 1, 0);
  const auto evaluate = [&](const Tensor& weights) {
    const Tensor tracked = cast(weights, dtype_).clone().track();
    Tape tape;
    const Tensor loss = cross_entropy(
        sparse_inputs_ ? matmul(*sparse_inputs_, transpose(tracked)) : linear(inputs_, tracked), labels_);
    tape.backward(loss);
    const Tensor pull = penalties * weights;
    return Evaluation{loss.item() + inner(pull, weights) / 2, cast(tracked.grad(), DType::float64) + pull};
  };
  weights_ = minimise_by_lbfgs(weights_, evaluate, most_steps);
}

Tensor LogisticFit::logits(const Tensor& rows) const {
  return linear(inputs_of(rows), cast(weights_, dtype_));
}

}  // namespace horo
