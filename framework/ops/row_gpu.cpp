#include <horo/framework/ops/row_arguments.hpp>
#include <horo/framework/ops/row_call.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo {
namespace {

using kernels::Launch;
using kernels::RowArguments;

const void* address_to_read(Launch& on, const Tensor& x) {
  return dispatch(x.dtype(), [&]<class T>() -> const void* { return on.read<T>(x); });
}

void* address_to_write(Launch& on, const Tensor& x) {
  return x.defined() ? dispatch(x.dtype(), [&]<class T>() -> void* { return on.write<T>(x); }) : nullptr;
}

// The backward pass has `grads`, and the forward pass none.
void launch_rows(Launch& on, const RowCall& call, RowArguments given, const std::vector<Tensor>& grads) {
  const RowFormula::Kernels code = *call.formula->device_kernels();
  given.formula = on.read(code.formula);
  given.width = call.width;
  for (int i = 0; i < std::ssize(call.arguments); ++i) {
    const Tensor& argument = call.arguments[i];
    given.arguments.at(i < call.vectors ? i : RowArguments::first_scalar + i - call.vectors) = {
        address_to_read(on, argument), grads.empty() ? nullptr : address_to_write(on, grads[i]),
        argument.dtype() == DType::float32, kernels::broadcast_layout(call.shape, call.shape_of(i))};
  }
  const auto& of_dtype = call.arguments.front().dtype() == DType::float32 ? code.float32 : code.float64;
  on.push(*on.find(*(grads.empty() ? of_dtype.forward : of_dtype.backward)),
          std::as_bytes(std::span(&given, 1)), call.shape.size(), Launch::lanes_for(call.width));
}

}  // namespace

bool has_gpu_kernels(const RowFormula& formula) {
  const std::optional<RowFormula::Kernels> code = formula.device_kernels();
  return code && Launch(Device::cuda).find(*code->float32.forward) != nullptr;
}

Tensor forward_on_gpu(const RowCall& call) {
  Launch on(Device::cuda);
  Tensor result = on.empty(call.result_shape(), call.arguments.front().dtype());
  RowArguments given{};
  given.result = address_to_write(on, result);
  given.overflows = kernels::is_in_step() ? kernels::step_failures() : nullptr;
  launch_rows(on, call, given, {});
  return result;
}

std::vector<Tensor> backward_on_gpu(const RowCall& call, const Tensor& grad) {
  Launch on(Device::cuda);
  std::vector<Tensor> grads(call.arguments.size());
  for (int i = 0; i < std::ssize(grads); ++i) {
    if (call.arguments[i].tracked())
      grads[i] = on.empty(i < call.vectors ? call.shape.appended(call.width) : call.shape,
                          call.arguments[i].dtype());
  }
  RowArguments given{};
  given.result_grad = address_to_read(on, grad);
  launch_rows(on, call, given, grads);
  return grads;
}

}  // namespace horo
