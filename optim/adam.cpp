#include <cmath>

#include <horo/framework/tensor/launch.hpp>
#include <horo/optim/adam.hpp>
#include <horo/optim/kernels.hpp>

namespace horo {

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
  kernels::Launch on(kernels::device_for(update.position, update.gradient));
  dispatch(update.position.dtype(), [&]<class T>() {
    const auto unbiased = [&](double beta) {
      return 1 / (1 - std::pow(beta, static_cast<double>(update.step)));
    };
    const kernels::AdamRule<T> rule{.position = on.update<T>(update.position),
                                    .gradient = on.read<T>(update.gradient),
                                    .first = on.update<T>(update.moments[0]),
                                    .second = on.update<T>(update.moments[1]),
                                    .divisor = on.update<T>(update.moments.back()),
                                    .gradient_scale = T(update.gradient_scale),
                                    .decay = T(update.coupled_decay),
                                    .keep = T(update.keep),
                                    .first_weight = T(1 - adam_.beta1),
                                    .second_weight = T(1 - adam_.beta2),
                                    .rate = T(update.rate * unbiased(adam_.beta1)),
                                    .second_correction = T(unbiased(adam_.beta2)),
                                    .eps = T(adam_.eps)};
    width == 1 ? on.each_vectorised(groups, kernels::AdamOnElements<T>{rule}, 4)
               : on.each(groups, kernels::AdamOnPoints<T>{rule, width, adam_.rate_per_axis}, 4 * width);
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
