#pragma once

#include <functional>

#include <horo/framework/config/registry.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// What a classifier minimises: one number for scores [rows, classes] and each row's class, in differentiable
/// ops.
using ClassLoss = std::function<Tensor(const Tensor& scores, std::span<const Index> classes)>;

/// The registry's kind for what a classifier's `model.loss` names.
struct LossKind {
  static constexpr const char* name = "loss";
  using Factory = std::function<ClassLoss(const Options&)>;
};

/// Part of `standard_registry`.
void register_class_losses(Registry& registry);

}  // namespace horo
