#include <utility>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/reduction.hpp>
#include <horo/framework/ops/row_call.hpp>
#include <horo/framework/ops/row_composed.hpp>
#include <horo/framework/ops/row_parts.hpp>
#include <horo/framework/ops/shape.hpp>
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
    call.width = call.stride = vector.width();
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

RowCall call_of(std::string_view op, std::shared_ptr<const RowFormula> formula,
                std::initializer_list<Tensor> vectors, std::initializer_list<Tensor> scalars) {
  RowCall call;
  call.formula = std::move(formula);
  call.arguments.reserve(vectors.size() + scalars.size());
  call.arguments.insert(call.arguments.end(), vectors);
  call.arguments.insert(call.arguments.end(), scalars);
  call.vectors = static_cast<int>(vectors.size());
  check_and_measure(op, call);
  return call;
}

Tensor empty_result(const RowCall& call, Device device) {
  return Tensor::empty(call.result_shape(), call.arguments.front().dtype(), device);
}

void run_forward(RowCall& call, const Tensor& result, Device device, bool is_recorded) {
  device != Device::cpu ? forward_on_gpu(call, result)
                        : without_warnings([&] { forward_on_cpu(call, result, is_recorded); });
}

Tensor empty_grad(const RowCall& call, int argument, Device device) {
  if (!call.arguments[argument].tracked()) return {};
  const Shape rows = device == Device::cpu ? grad_shape_on_cpu(call, argument) : call.shape;
  return Tensor::empty(argument < call.vectors ? rows.appended(call.stride) : rows,
                       call.arguments[argument].dtype(), device);
}

// The calls share their vectors, and each has its own scalars.
void run_backward(std::span<const RowCall> calls, const Tensor& grad, Device device) {
  std::vector<Tensor> grads(calls.front().arguments.size());
  for (const RowCall& call : calls) {
    for (int i = &call == calls.data() ? 0 : call.vectors; i < std::ssize(grads); ++i)
      grads[i] = empty_grad(call, i, device);
    device != Device::cpu ? backward_on_gpu(call, grad, grads)
                          : without_warnings([&] { backward_on_cpu(call, grad, grads); });
    for (int i = &call == &calls.back() ? 0 : call.vectors; i < std::ssize(grads); ++i) {
      if (grads[i].defined()) call.arguments[i].add_grad(sum_to(grads[i], call.arguments[i].shape()));
    }
  }
}

Tensor composed_parts(const std::string& op, const std::vector<RowCall>& calls) {
  std::vector<Tensor> results;
  results.reserve(calls.size());
  for (const RowCall& call : calls) {
    std::vector<Tensor> arguments = call.arguments;
    for (Tensor& vector : std::span(arguments).first(call.vectors))
      vector = slice(vector, -1, call.first_column, call.first_column + call.width);
    results.push_back(composed_row_op(op, call.formula, arguments, call.shape));
  }
  return calls.front().layout().terms.size > 0 ? concatenate(results, -1) : sum(stack(results), 0);
}

}  // namespace

Tensor apply_row_formula(std::string_view op, std::shared_ptr<const RowFormula> formula,
                         std::initializer_list<Tensor> vectors, std::initializer_list<Tensor> scalars) {
  RowCall call = call_of(op, std::move(formula), vectors, scalars);
  const bool recording = Tape::current() != nullptr && Tape::is_needed_for(call.arguments);
  const Device device = runs_on_gpu(op, call) ? Device::cuda : Device::cpu;
  Tensor result = empty_result(call, device);
  run_forward(call, result, device, recording);
  if (!recording) return result;
  const std::vector<Tensor> inputs = call.arguments;
  auto backward = [kept = std::move(call), name = std::string(op), device](const Tensor& grad) {
    if (Tape::current() != nullptr)
      return backward_through([&] { return composed_row_op(name, kept.formula, kept.arguments, kept.shape); },
                              grad);
    run_backward({&kept, 1}, grad, device);
  };
  return record(result, inputs, differentiable(std::move(backward)), op);
}

Tensor apply_row_parts(std::string_view op, std::span<const RowPart> parts,
                       std::initializer_list<Tensor> vectors) {
  std::vector<RowCall> calls;
  calls.reserve(parts.size());
  std::vector<Tensor> inputs(vectors);
  Device device = Device::cpu;
  for (Index first = 0; const RowPart& part : parts) {
    RowCall& call = calls.emplace_back(call_of(op, part.formula, vectors, {part.scalar}));
    call.width = part.width;
    call.first_column = std::exchange(first, first + part.width);
    inputs.push_back(part.scalar);
    if (runs_on_gpu(op, call)) device = Device::cuda;
  }
  const bool recording = Tape::current() != nullptr && Tape::is_needed_for(inputs);
  Tensor result = empty_result(calls.front(), device);
  for (RowCall& call : calls) {
    const bool is_added = call.layout().terms.size == 0 && call.first_column > 0;
    const Tensor own = is_added ? empty_result(call, device) : result;
    run_forward(call, own, device, recording);
    if (is_added) result = result + own;
  }
  if (!recording) return result;
  auto backward = [kept = std::move(calls), name = std::string(op), device](const Tensor& grad) {
    if (Tape::current() != nullptr) return backward_through([&] { return composed_parts(name, kept); }, grad);
    run_backward(kept, grad, device);
  };
  return record(result, inputs, differentiable(std::move(backward)), op);
}

}  // namespace horo
