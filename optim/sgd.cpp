#include <horo/framework/tensor/launch.hpp>
#include <horo/optim/kernels.hpp>
#include <horo/optim/sgd.hpp>

namespace horo {

Sgd::Sgd(std::vector<Parameter> parameters, const OptimizerSettings& settings, double momentum)
    : Optimizer(std::move(parameters), settings,
                std::vector<Moment>(momentum > 0 ? 1 : 0, {"momentum", true})),
      momentum_(momentum) {}

bool Sgd::is_plain_descent() const {
  return momentum_ == 0 && settings().weight_decay == 0 && settings().clip == 0 && settings().groups.empty();
}

void Sgd::descend(const Update& update) const {
  kernels::Launch on(kernels::device_for(update.position, update.gradient));
  dispatch(update.position.dtype(), [&]<class T>() {
    on.each_vectorised(
        update.position.size(),
        kernels::SgdOnElements<T>{on.update<T>(update.position), on.read<T>(update.gradient),
                                  update.moments.empty() ? nullptr : on.update<T>(update.moments[0]),
                                  T(update.gradient_scale), T(update.coupled_decay), T(update.keep),
                                  T(update.rate), T(momentum_)});
  });
}

void register_sgd(Registry& registry) {
  const std::vector<Option> own{
      {"momentum", type::fraction(), "0", "How much of the last step's direction is kept."}};
  registry.add<OptimizerKind>(
      "sgd", "Riemannian stochastic gradient descent.", OptimizerSettings::options("0.1") + own,
      [](const Options& options, std::vector<Parameter> parameters) {
        return std::make_unique<Sgd>(std::move(parameters), OptimizerSettings::from(options),
                                     options.number("momentum"));
      });
}

}  // namespace horo
