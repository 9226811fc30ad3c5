#pragma once

#include <functional>

#include <horo/framework/config/registry.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// A classifier's loss: a differentiable scalar, from scores [rows, classes] and each row's class.
using ClassLoss = std::function<Tensor(const Tensor& scores, std::span<const Index> classes)>;

/// The registry kind of a classifier's `model.loss`.
struct LossKind {
  static constexpr const char* name = "loss";
  using Factory = std::function<ClassLoss(const Options&)>;
};

/// Part of `standard_registry`.
void register_class_losses(Registry& registry);

}  // namespace horo
