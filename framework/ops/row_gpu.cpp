#include <horo/framework/ops/row_arguments.hpp>
#include <horo/framework/ops/row_call.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo {
namespace {

using kernels::Launch;
using kernels::RowArguments;

const void* address_to_read(Launch& on, const Tensor& x, Index offset) {
  return dispatch(x.dtype(), [&]<class T>() -> const void* { return on.read<T>(x) + offset; });
}

void* address_to_write(Launch& on, const Tensor& x, Index offset) {
  return x.defined() ? dispatch(x.dtype(), [&]<class T>() -> void* { return on.write<T>(x) + offset; })
                     : nullptr;
}

// The backward pass has `grads`, and the forward pass none.
void launch_rows(Launch& on, const RowCall& call, RowArguments given, const std::vector<Tensor>& grads) {
  const RowFormula::Kernels code = *call.formula->device_kernels();
  given.formula = on.read(code.formula);
  given.width = call.width;
  given.stride = call.stride;
  for (int i = 0; i < std::ssize(call.arguments); ++i) {
    const Tensor& argument = call.arguments[i];
    const Index offset = i < call.vectors ? call.first_column : 0;
    given.arguments.at(i < call.vectors ? i : RowArguments::first_scalar + i - call.vectors) = {
        address_to_read(on, argument, offset),
        grads.empty() ? nullptr : address_to_write(on, grads[i], offset), argument.dtype() == DType::float32,
        kernels::broadcast_layout(call.shape, call.shape_of(i))};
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

void forward_on_gpu(const RowCall& call, const Tensor& result) {
  Launch on(Device::cuda);
  RowArguments given{};
  given.result = address_to_write(on, result, call.first_of_result());
  given.overflows = kernels::is_in_step() ? kernels::step_failures() : nullptr;
  launch_rows(on, call, given, {});
}

void backward_on_gpu(const RowCall& call, const Tensor& grad, const std::vector<Tensor>& grads) {
  Launch on(Device::cuda);
  RowArguments given{};
  given.result_grad = address_to_read(on, grad, call.first_of_result());
  launch_rows(on, call, given, grads);
}

}  // namespace horo
