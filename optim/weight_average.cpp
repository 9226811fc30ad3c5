#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/optim/weight_average.hpp>

namespace horo {

WeightAverage::WeightAverage(std::vector<Parameter> parameters, double window)
    : parameters_(std::move(parameters)), window_(window) {
  std::erase_if(parameters_, [](const Parameter& parameter) { return parameter.curvature_of != nullptr; });
}

void WeightAverage::update() {
  const double weight = 1 / (1 + window_ * updates_);
  averages_.resize(parameters_.size());
  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    const Tensor& value = parameters_[i].value;
    const Tensor now = value.manifold() ? value.manifold()->to_tangent(value) : value;
    averages_[i] = updates_ == 0 ? now.clone() : averages_[i] + weight * (now - averages_[i]);
  }
  ++updates_;
}

void WeightAverage::apply() const {
  for (std::size_t i = 0; i < averages_.size(); ++i) {
    const Tensor& value = parameters_[i].value;
    value.assign(value.manifold() ? value.manifold()->from_tangent(averages_[i]) : averages_[i]);
  }
}

Archive WeightAverage::save() const {
  Archive archive;
  archive.put_number("updates", updates_);
  for (std::size_t i = 0; i < averages_.size(); ++i) archive.put(parameters_[i].name, averages_[i]);
  return archive;
}

void WeightAverage::load(const Archive& archive) {
  updates_ = archive.number("updates");
  averages_.resize(updates_ > 0 ? parameters_.size() : 0);
  for (std::size_t i = 0; i < averages_.size(); ++i)
    averages_[i] = archive.tensor(parameters_[i].name).clone();
}

}  // namespace horo
