#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/reduction.hpp>
#include <horo/framework/ops/row_call.hpp>
#include <horo/framework/ops/row_composed.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo {
namespace {

void check_and_measure(std::string_view op, RowCall& call) {
  const int scalars = static_cast<int>(call.arguments.size()) - call.vectors;
  const int named = call.layout().vectors(call.formula->mix != RowFormula::Mix::none);
  if (call.vectors != named || scalars != call.layout().scalars || call.arguments.empty()) {
    throw InputError("{}: received {} vectors and {} scalars, expected the {} and {} that its layout names",
                     op, call.vectors, scalars, named, call.layout().scalars);
  }
  const Tensor& first = call.arguments.front();
  for (int i = 0; i < call.vectors; ++i) {
    const Tensor& vector = call.arguments[i];
    require_same_dtype(op, first, vector);
    if (vector.rank() == 0 || vector.width() != first.width()) {
      throw InputError("{}: received shapes {} and {}, expected rows of one width", op,
                       to_string(first.shape()), to_string(vector.shape()));
    }
    call.width = vector.width();
  }
  for (int i = 0; i < std::ssize(call.arguments); ++i) {
    if (!is_floating(call.arguments[i].dtype())) refuse_dtype(op, call.arguments[i].dtype());
    call.shape = broadcast(op, call.shape, call.shape_of(i));
  }
}

bool runs_on_gpu(std::string_view op, const RowCall& call) {
  if (std::ranges::all_of(call.arguments, kernels::runs_on_cpu<Tensor>)) return false;
  if (has_gpu_kernels(*call.formula)) return true;
  DeviceScope::warn_once(
      fmt::format("the op {} runs on the CPU, with its tensors copied there and back; compiling its source "
                  "with nvcc gives it a GPU kernel (docs/gpu.md)",
                  op));
  return false;
}

// Falling back to the CPU has had its own warning, so its downloads give none.
template <class Work>
auto without_warnings(const Work& work) {
  if (!kernels::is_in_step()) return work();
  const DeviceScope silent(current_device(), Log());
  return work();
}

}  // namespace

Tensor apply_row_formula(std::string_view op, std::shared_ptr<const RowFormula> formula,
                         std::initializer_list<Tensor> vectors, std::initializer_list<Tensor> scalars) {
  RowCall call;
  call.formula = std::move(formula);
  call.arguments.reserve(vectors.size() + scalars.size());
  call.arguments.insert(call.arguments.end(), vectors);
  call.arguments.insert(call.arguments.end(), scalars);
  call.vectors = static_cast<int>(vectors.size());
  check_and_measure(op, call);

  const bool recording = Tape::current() != nullptr && Tape::is_needed_for(call.arguments);
  const bool on_gpu = runs_on_gpu(op, call);
  Tensor result =
      on_gpu ? forward_on_gpu(call) : without_warnings([&] { return forward_on_cpu(call, recording); });
  if (!recording) return result;
  const std::vector<Tensor> inputs = call.arguments;
  auto backward = [kept = std::move(call), name = std::string(op), on_gpu](const Tensor& grad) {
    if (Tape::current() != nullptr)
      return backward_through([&] { return composed_row_op(name, kept.formula, kept.arguments, kept.shape); },
                              grad);
    const std::vector<Tensor> grads =
        on_gpu ? backward_on_gpu(kept, grad) : without_warnings([&] { return backward_on_cpu(kept, grad); });
    for (std::size_t i = 0; i < grads.size(); ++i) {
      if (grads[i].defined()) kept.arguments[i].add_grad(sum_to(grads[i], kept.arguments[i].shape()));
    }
  };
  return record(result, inputs, differentiable(std::move(backward)), op);
}

}  // namespace horo
