#include <cmath>

#include <horo/framework/core/parallel.hpp>
#include <horo/optim/adam.hpp>

namespace horo {

Adam::Adam(std::vector<Parameter> parameters, const OptimizerSettings& settings, const AdamSettings& adam)
    : Optimizer(std::move(parameters), settings, moments_for(adam)), adam_(adam) {}

std::vector<Optimizer::Moment> Adam::moments_for(const AdamSettings& adam) {
  std::vector<Moment> moments{{"first_moment", true}, {"second_moment", false}};
  if (adam.amsgrad) moments.push_back({"largest_second_moment", false});
  return moments;
}

void Adam::descend(const Update& update) const {
  dispatch(update.position.dtype(), [&]<class T>() { descend_as<T>(update); });
}

template <class T>
void Adam::descend_as(const Update& update) const {
  T* position = update.position.data<T>();
  const T* gradient = update.gradient.data<T>();
  T* first = update.moments[0].data<T>();
  T* second = update.moments[1].data<T>();
  T* largest = adam_.amsgrad ? update.moments[2].data<T>() : nullptr;

  const auto unbiased = [&](double beta) {
    return 1 / (1 - std::pow(beta, static_cast<double>(update.step)));
  };
  const auto pull = [=, scale = T(update.gradient_scale), decay = T(update.coupled_decay)](Index i) {
    return scale * gradient[i] + decay * position[i];
  };
  const auto step_size =
      [=, beta = T(adam_.beta2), rest = T(1 - adam_.beta2), correction = T(unbiased(adam_.beta2)),
       rate = T(update.rate * unbiased(adam_.beta1)), eps = T(adam_.eps)](Index k, T square) {
        T moment = second[k] = beta * second[k] + rest * square;
        if (largest != nullptr) moment = largest[k] = largest[k] > moment ? largest[k] : moment;
        return rate / (std::sqrt(moment * correction) + eps);
      };
  const auto advance = [=, beta = T(adam_.beta1), rest = T(1 - adam_.beta1), keep = T(update.keep)](
                           Index i, T g, T size) {
    first[i] = beta * first[i] + rest * g;
    position[i] = keep * position[i] - size * first[i];
  };

  const Index groups = update.moments[1].size();
  const Index width = groups == 0 ? 1 : update.position.size() / groups;
  parallel_for(groups, rows_per_task(width), [=](Index begin, Index end) {
    if (width == 1) {
#pragma omp simd
      for (Index i = begin; i < end; ++i) {
        const T g = pull(i);
        advance(i, g, step_size(i, g * g));
      }
      return;
    }
    for (Index k = begin; k < end; ++k) {
      T square = 0;
#pragma omp simd reduction(+ : square)
      for (Index i = k * width; i < (k + 1) * width; ++i) square += pull(i) * pull(i);
      const T size = step_size(k, square);
#pragma omp simd
      for (Index i = k * width; i < (k + 1) * width; ++i) advance(i, pull(i), size);
    }
  });
}

void register_adam(Registry& registry) {
  const std::vector<Option> own{
      {"beta1", type::share(), "0.9", "How much of the first moment is kept at each step."},
      {"beta2", type::share(), "0.999", "How much of the second moment is kept at each step."},
      {"eps", type::positive(), "1e-8", "Added to the root of the second moment."},
      {"amsgrad", type::flag(), "false", "Whether to divide by the largest second moment so far."},
  };
  const auto add = [&](const char* name, const char* help, bool decoupled_decay) {
    registry.add<OptimizerKind>(name, help, OptimizerSettings::options("0.001") + own,
                                [decoupled_decay](const Options& options, std::vector<Parameter> parameters) {
                                  OptimizerSettings settings = OptimizerSettings::from(options);
                                  settings.decoupled_decay = decoupled_decay;
                                  const AdamSettings adam{options.number("beta1"), options.number("beta2"),
                                                          options.number("eps"), options.flag("amsgrad")};
                                  return std::make_unique<Adam>(std::move(parameters), settings, adam);
                                });
  };
  add("adam", "Riemannian Adam. Weight decay joins the gradient.", false);
  add("adamw", "Riemannian Adam, with weight decay applied apart from the gradient.", true);
}

}  // namespace horo
