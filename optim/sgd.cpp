#include <horo/framework/core/parallel.hpp>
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
  dispatch(update.position.dtype(), [&]<class T>() {
    parallel_for(update.position.size(), elements_per_task, [&](Index begin, Index end) {
      T* position = update.position.data<T>();
      const T* gradient = update.gradient.data<T>();
      T* velocity = update.moments.empty() ? nullptr : update.moments[0].data<T>();
      const auto [scale, decay, keep, rate, momentum] = std::array{
          T(update.gradient_scale), T(update.coupled_decay), T(update.keep), T(update.rate), T(momentum_)};
      for (Index i = begin; i < end; ++i) {
        T direction = scale * gradient[i] + decay * position[i];
        if (velocity != nullptr) direction = velocity[i] = momentum * velocity[i] + direction;
        position[i] = keep * position[i] - rate * direction;
      }
    });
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
