// The CUDA back end: one stream, cuBLAS, pinned uploads and graphs.
#include <cstring>
#include <memory>

#include <cublas_v2.h>

#include <horo/framework/device/cuda/launch.hpp>

namespace horo::kernels {
namespace {

using launch_layer::check;

void check(cublasStatus_t status, std::string_view action) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw Error("cuBLAS failed to {}: {}", action, cublasGetStatusString(status));
}

std::string cuda_version(int number) { return fmt::format("{}.{}", number / 1000, number % 1000 / 10); }

[[noreturn]] void refuse(const std::string& reason) {
  throw InputError("received the device cuda, but {}; the device cpu needs no GPU", reason);
}

int choose_gpu(int local_rank) {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "find the driver");
  if (driver == 0) refuse("this machine has no NVIDIA driver");
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver)
    refuse(fmt::format("the NVIDIA driver supports CUDA {}, expected {} or later", cuda_version(driver),
                       cuda_version(CUDART_VERSION)));
  if (status != cudaSuccess || count == 0)
    refuse(fmt::format("no GPU can be used ({}); see nvidia-smi and CUDA_VISIBLE_DEVICES",
                       cudaGetErrorString(status)));
  return local_rank % count;
}

__global__ void do_nothing() {}

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(int gpu) : gpu_(gpu) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, gpu_), "describe the GPU");
    description_ = properties.name;
    if (const cudaError_t status = cudaSetDevice(gpu_); status != cudaSuccess)
      refuse(fmt::format("{} cannot be opened ({})", description_, cudaGetErrorString(status)));
    cudaFuncAttributes attributes{};
    if (const cudaError_t status = cudaFuncGetAttributes(&attributes, do_nothing); status != cudaSuccess) {
      refuse(fmt::format("the kernels do not load on {} ({}); build them with CUDAARCHS={}{}", description_,
                         cudaGetErrorString(status), properties.major, properties.minor));
    }
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "make a stream");
    for (PinnedSlot& slot : pinned_) {
      check(cudaMallocHost(&slot.memory, slot_bytes), "pin memory");
      check(cudaEventCreateWithFlags(&slot.copied, cudaEventDisableTiming), "make an event");
    }
    // With a workspace of its own, cuBLAS allocates nothing inside a graph. Setting the stream would reset
    // it.
    constexpr std::size_t workspace_bytes = std::size_t{32} << 20U;
    void* workspace = nullptr;
    check(cudaMalloc(&workspace, workspace_bytes), "allocate cuBLAS's workspace");
    check(cublasCreate(&blas_), "start");
    check(cublasSetStream(blas_, stream_), "take a stream");
    check(cublasSetWorkspace(blas_, workspace, workspace_bytes), "take a workspace");
  }

  std::string_view name() const override { return launch_layer::name; }
  std::string description() const override { return description_; }

  std::size_t free_memory() override {
    enter();
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "measure the free memory");
    return free;
  }

  void* allocate(std::size_t bytes) override {
    enter();
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();  // Clears it, or the next launch would report it.
      return nullptr;
    }
    check(status, "allocate memory");
    return memory;
  }

  void release(void* memory) override {
    wait();
    check(cudaFree(memory), "free memory");
  }

  // Through pinned memory, so that the copy does not wait for earlier work. Waiting for a slot keeps the host
  // a few steps ahead at most.
  void upload(void* to, const void* from, std::size_t bytes) override {
    enter();
    for (std::size_t done = 0; done < bytes; done += slot_bytes) {
      const PinnedSlot& slot = pinned_[uploads_++ % pinned_.size()];
      const std::size_t size = std::min(slot_bytes, bytes - done);
      check(cudaEventSynchronize(slot.copied), "finish earlier work");
      std::memcpy(slot.memory, static_cast<const std::byte*>(from) + done, size);
      check(cudaMemcpyAsync(static_cast<std::byte*>(to) + done, slot.memory, size, cudaMemcpyHostToDevice,
                            stream_),
            "upload");
      check(cudaEventRecord(slot.copied, stream_), "record an event");
    }
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    enter();
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream_), "download");
    wait();
  }

  void wait() override {
    enter();
    check(cudaStreamSynchronize(stream_), "finish its work");
  }

  void run(std::span<const Command> commands) override {
    enter();
    for (const Command& command : commands) {
      if (const auto* call = std::get_if<KernelCall>(&command)) {
        call->kernel->launch(*call, stream_);
      } else if (const Gemm& gemm = std::get<Gemm>(command); gemm.is_float32) {
        multiply<float>(gemm, cublasSgemmStridedBatched_64);
      } else {
        multiply<double>(gemm, cublasDgemmStridedBatched_64);
      }
    }
  }

  std::function<void()> capture(std::span<const Command> commands) override {
    enter();
    cudaGraph_t graph = nullptr;
    check(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeRelaxed), "begin a graph");
    try {
      run(commands);
    } catch (const Error&) {
      cudaStreamEndCapture(stream_, &graph);  // or the stream could not be used again
      throw;
    }
    check(cudaStreamEndCapture(stream_, &graph), "end a graph");
    const std::shared_ptr<CUgraph_st> captured(graph, cudaGraphDestroy);
    cudaGraphExec_t instance = nullptr;
    check(cudaGraphInstantiate(&instance, graph, 0), "build a graph");
    return [this, owned = std::shared_ptr<CUgraphExec_st>(instance, cudaGraphExecDestroy)] {
      enter();
      check(cudaGraphLaunch(owned.get(), stream_), "launch a graph");
    };
  }

 private:
  static constexpr std::size_t slot_bytes = std::size_t{4} << 20U;
  struct PinnedSlot {
    void* memory;
    cudaEvent_t copied;
  };

  // CUDA's current GPU belongs to the calling thread.
  void enter() const { check(cudaSetDevice(gpu_), "select the GPU"); }

  // The default math mode keeps full precision, and repeats to the bit on one stream.
  template <class T, class Routine>
  void multiply(const Gemm& gemm, Routine routine) const {
    const auto op = [](bool transposes) { return transposes ? CUBLAS_OP_T : CUBLAS_OP_N; };
    const T alpha = 1;
    const T beta = gemm.adds ? 1 : 0;
    check(routine(blas_, op(gemm.transposes_a), op(gemm.transposes_b), gemm.m, gemm.n, gemm.k, &alpha,
                  static_cast<const T*>(gemm.a), gemm.lda(), gemm.m * gemm.k, static_cast<const T*>(gemm.b),
                  gemm.ldb(), gemm.k * gemm.n, &beta, static_cast<T*>(gemm.c), gemm.m, gemm.m * gemm.n,
                  gemm.batches),
          "multiply matrices");
  }

  int gpu_;
  std::string description_;
  cudaStream_t stream_ = nullptr;
  cublasHandle_t blas_ = nullptr;
  std::array<PinnedSlot, 4> pinned_{};
  std::size_t uploads_ = 0;
};

}  // namespace
}  // namespace horo::kernels

horo::kernels::Backend* horo_open_backend(int local_rank) {
  return new horo::kernels::CudaBackend(horo::kernels::choose_gpu(local_rank));
}
