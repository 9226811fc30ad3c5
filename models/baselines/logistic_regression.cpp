#include <cmath>
#include <deque>
#include <functional>
#include <ranges>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/baselines/logistic_regression.hpp>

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

LogisticFit::LogisticFit(const Tensor& rows, std::vector<Index> labels, Index classes)
    : dtype_(rows.size() < most_exact_elements ? DType::float64 : rows.dtype()),
      centre_(mean(rows, 0)),
      unit_(std::sqrt(std::max(mean(dot(rows, rows)).item() - inner(centre_, centre_), 1e-12) /
                      static_cast<double>(rows.width()))),
      inputs_(inputs_of(rows)),
      labels_(std::move(labels)),
      weights_(Tensor::zeros({classes, inputs_.width()}, DType::float64)) {}

Tensor LogisticFit::inputs_of(const Tensor& rows) const {
  return concatenate({cast((rows - centre_) / unit_, dtype_), Tensor::full({rows.rows(), 1}, 1, dtype_)}, 1);
}

void LogisticFit::fit(double c, Index most_steps) {
  // Two classes have one vector in scikit-learn, of which each row here is a half.
  const double strength = (weights_.rows() == 2 ? 2 : 1) / (c * static_cast<double>(inputs_.rows()));
  const Tensor penalties = Tensor::full({inputs_.width()}, strength, DType::float64);
  penalties.set(inputs_.width() - 1, 0);
  const auto evaluate = [&](const Tensor& weights) {
    const Tensor tracked = cast(weights, dtype_).clone().track();
    Tape tape;
    const Tensor loss = cross_entropy(linear(inputs_, tracked), labels_);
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
