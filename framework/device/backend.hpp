#pragma once

#include <compare>
#include <functional>
#include <span>
#include <string>
#include <typeindex>
#include <variant>

#include <horo/framework/core/index.hpp>

// Internal: what a device's library implements. It is loaded at the first use of the device, so libhoro is
// the same with and without CUDA.
namespace horo::kernels {

struct KernelCall;

/// A kernel functor's code, as one back end has compiled it.
struct CompiledKernel {
  void (*launch)(const KernelCall& call, void* stream);
};

/// Runs a functor on the items 0 ... count - 1, with `lanes` threads for each. The functor is in device
/// memory, so that a graph of calls stays valid when its pointers and numbers change.
struct KernelCall {
  const CompiledKernel* kernel;
  const void* functor;
  Index count;
  int lanes;

  auto operator<=>(const KernelCall&) const = default;
};

/// BLAS's C = op(A)·op(B), plus C if `adds`, for a batch of column-major matrices that follow each other.
struct Gemm {
  bool is_float32, transposes_a, transposes_b, adds;
  Index m, n, k, batches;
  const void* a;
  const void* b;
  void* c;

  Index lda() const { return transposes_a ? k : m; }
  Index ldb() const { return transposes_b ? n : k; }
  auto operator<=>(const Gemm&) const = default;
};

using Command = std::variant<KernelCall, Gemm>;

/// One device. It does all work in the order of the calls, which come from one thread at a time.
class Backend {
 public:
  virtual ~Backend() = default;

  /// The name under which its kernels are registered, and the device's own, such as "NVIDIA H100".
  virtual std::string_view name() const = 0;
  virtual std::string description() const = 0;

  virtual std::size_t free_memory() = 0;
  /// Null if there is too little memory. `release` waits for the work that has been given.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) = 0;
  /// `from` may be reused at once.
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  /// These two wait for all work.
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void wait() = 0;

  virtual void run(std::span<const Command> commands) = 0;
  /// Runs nothing, and returns a function that runs the commands as one graph.
  virtual std::function<void()> capture(std::span<const Command> commands) = 0;
};

/// Host code and a back end's library know a kernel by the type of its functor.
void register_kernel(std::string_view backend, std::type_index functor, CompiledKernel kernel);
/// Null if that back end has not compiled it.
const CompiledKernel* find_kernel(std::string_view backend, std::type_index functor);

}  // namespace horo::kernels

/// The entry point of a back end's library. It opens the GPU whose index is `local_rank` modulo their number,
/// or throws. The caller owns the result.
extern "C" [[gnu::visibility("default")]] horo::kernels::Backend* horo_open_backend(int local_rank);
