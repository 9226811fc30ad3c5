#include <horo/framework/ops/shape.hpp>
#include <horo/models/common/class_head.hpp>
#include <horo/models/prediction/task.hpp>

namespace horo {

Targets Targets::at(std::span<const Index> rows) const {
  if (!values.defined()) return {picked(classes, rows)};
  const DeviceScope on_cpu(Device::cpu);
  return {{}, gather_rows(values, rows)};
}

void Task::add_layers(Sequential& network, const std::vector<Options>& layers) {
  for (const Options& layer : layers) network.add(layer);
  add_class_head(network, outputs(), *context_.registry);
}

}  // namespace horo
