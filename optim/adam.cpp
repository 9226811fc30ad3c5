#include <cmath>
#include <limits>

#include <horo/framework/core/parallel.hpp>
#include <horo/optim/adam.hpp>

namespace horo {
namespace {

template <class T>
struct AdamRule {
  T* position;
  const T* gradient;
  T* first;
  T* second;
  // AMSGrad's running maximum. Otherwise it is `second` itself, which avoids a branch in the loop.
  T* divisor;
  T gradient_scale, decay, keep, first_weight, second_weight, rate, second_correction, eps;

  T total_gradient(Index i) const { return gradient_scale * gradient[i] + decay * position[i]; }

  // The moments of an idle unit decay into denormal numbers, and stay there.
  // Some CPUs are 100 times slower on those.
  static T flushed(T moment) { return std::abs(moment) < std::numeric_limits<T>::min() ? 0 : moment; }

  T step_size(Index k, T squared_grad) const {
    const T moment = second[k] = flushed(second[k] + second_weight * (squared_grad - second[k]));
    const T largest = divisor[k] = divisor[k] > moment ? divisor[k] : moment;
    return rate / (std::sqrt(largest * second_correction) + eps);
  }

  void advance(Index i, T grad, T size) const {
    const T direction = first[i] = flushed(first[i] + first_weight * (grad - first[i]));
    position[i] = keep * position[i] - size * direction;
  }
};

// The rule is a copy, so that the compiler knows that no store changes it.
template <class T>
void step_elements(const AdamRule<T> rule, Index begin, Index end) {
#pragma omp simd
  for (Index i = begin; i < end; ++i) {
    const T grad = rule.total_gradient(i);
    rule.advance(i, grad, rule.step_size(i, grad * grad));
  }
}

template <class T>
void step_points(const AdamRule<T> rule, Index begin, Index end, Index width, bool rate_per_axis) {
  for (Index k = begin; k < end; ++k) {
    T square = 0;
#pragma omp simd reduction(+ : square)
    for (Index i = k * width; i < (k + 1) * width; ++i)
      square += rule.total_gradient(i) * rule.total_gradient(i);
    const T size = rule.step_size(k, rate_per_axis ? square / static_cast<T>(width) : square);
#pragma omp simd
    for (Index i = k * width; i < (k + 1) * width; ++i) rule.advance(i, rule.total_gradient(i), size);
  }
}

}  // namespace

Adam::Adam(std::vector<Parameter> parameters, const OptimizerSettings& settings, const AdamSettings& adam)
    : Optimizer(std::move(parameters), settings, moments_for(adam)), adam_(adam) {}

std::vector<Optimizer::Moment> Adam::moments_for(const AdamSettings& adam) {
  std::vector<Moment> moments{{"first_moment", true}, {"second_moment", false}};
  if (adam.amsgrad) moments.push_back({"largest_second_moment", false});
  return moments;
}

void Adam::descend(const Update& update) const {
  const Index groups = update.moments[1].size();
  const Index width = groups == 0 ? 1 : update.position.size() / groups;
  dispatch(update.position.dtype(), [&]<class T>() {
    const auto unbiased = [&](double beta) {
      return 1 / (1 - std::pow(beta, static_cast<double>(update.step)));
    };
    const AdamRule<T> rule{.position = update.position.data<T>(),
                           .gradient = update.gradient.data<T>(),
                           .first = update.moments[0].data<T>(),
                           .second = update.moments[1].data<T>(),
                           .divisor = update.moments.back().data<T>(),
                           .gradient_scale = T(update.gradient_scale),
                           .decay = T(update.coupled_decay),
                           .keep = T(update.keep),
                           .first_weight = T(1 - adam_.beta1),
                           .second_weight = T(1 - adam_.beta2),
                           .rate = T(update.rate * unbiased(adam_.beta1)),
                           .second_correction = T(unbiased(adam_.beta2)),
                           .eps = T(adam_.eps)};
    parallel_evenly(groups, rows_per_task(4 * width), [&](Index begin, Index end) {
      width == 1 ? step_elements(rule, begin, end)
                 : step_points(rule, begin, end, width, adam_.rate_per_axis);
    });
  });
}

void register_adam(Registry& registry) {
  const std::vector<Option> own{
      {"beta1", type::fraction(), "0.9", "How much of the first moment is kept at each step."},
      {"beta2", type::fraction(), "0.999", "How much of the second moment is kept at each step."},
      {"eps", type::positive(), "1e-8", "Added to the root of the second moment."},
      {"amsgrad", type::flag(), "false", "Whether to divide by the largest second moment so far."},
      {"rate_per_axis", type::flag(), "false",
       "Whether a point of a curved space moves by about lr along each axis, as in flat space, rather than "
       "by lr in total."},
  };
  const auto add = [&](const char* name, const char* help, bool decoupled_decay) {
    registry.add<OptimizerKind>(name, help, OptimizerSettings::options("0.001") + own,
                                [decoupled_decay](const Options& options, std::vector<Parameter> parameters) {
                                  OptimizerSettings settings = OptimizerSettings::from(options);
                                  settings.decoupled_decay = decoupled_decay;
                                  const AdamSettings adam{options.number("beta1"), options.number("beta2"),
                                                          options.number("eps"), options.flag("amsgrad"),
                                                          options.flag("rate_per_axis")};
                                  return std::make_unique<Adam>(std::move(parameters), settings, adam);
                                });
  };
  add("adam", "Riemannian Adam. Weight decay is added to the gradient.", false);
  add("adamw", "Riemannian Adam, with decoupled weight decay.", true);
}

}  // namespace horo
