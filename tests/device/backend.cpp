// The test device: memory that host code cannot touch, and kernels that run on the calling thread.
#include <cstring>
#include <utility>

#include <sys/mman.h>

#include <horo/framework/backend/cpu/eigen.hpp>
#include <horo/framework/core/error.hpp>

#include "device/launch.hpp"

namespace horo::kernels {
namespace {

constexpr std::size_t memory_bytes = std::size_t{8} << 30U;
constexpr std::size_t page_bytes = 4096;

// One range of addresses, which is open only while the device works. A protection key closes it to other
// threads too, and is much quicker than mprotect, but not every CPU has them.
class ProtectedMemory {
 public:
  ProtectedMemory() {
    if (start_ == MAP_FAILED) throw Error("the test device cannot map its memory");
    // mprotect takes time for each page in use.
    madvise(start_, memory_bytes, MADV_HUGEPAGE);
    if (key_ >= 0) pkey_mprotect(start_, memory_bytes, PROT_READ | PROT_WRITE, key_);
  }

  std::byte* start() const { return static_cast<std::byte*>(start_); }
  bool contains(const void* address) const { return address >= start() && address < start() + memory_bytes; }

  void while_open(const std::function<void()>& work) const {
    set_open(true);
    work();
    set_open(false);
  }

 private:
  // Without a key it is closed only now and then, which still stops a host that keeps reading it.
  void set_open(bool is_open) const {
    constexpr int period = 61;
    if (!is_open) ++uses_;
    if (key_ >= 0) {
      pkey_set(key_, is_open ? 0 : PKEY_DISABLE_ACCESS);
    } else if (uses_ % period == 0) {
      mprotect(start_, memory_bytes, is_open ? PROT_READ | PROT_WRITE : PROT_NONE);
    }
  }

  mutable std::int64_t uses_ = 0;
  void* start_ = mmap(nullptr, memory_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  int key_ = pkey_alloc(0, PKEY_DISABLE_ACCESS);
};

const ProtectedMemory& device_memory() {
  static const ProtectedMemory memory;
  return memory;
}

void require_on_device(const void* address, const char* user) {
  if (device_memory().contains(address)) return;
  fmt::print(stderr, "{} received the host's address {}, expected one on the device\n", user, address);
  std::abort();
}

// By the definition of BLAS, so that it tests how row-major products are passed.
template <class T>
void multiply(const Gemm& gemm) {
  using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
  using Strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  const auto factor = [](const void* data, Index batch, Index rows, Index columns, Index lead,
                         bool transposes) -> Matrix {
    require_on_device(data, "gemm");
    return Eigen::Map<const Matrix, 0, Strides>(static_cast<const T*>(data) + batch * rows * columns, rows,
                                                columns, transposes ? Strides(1, lead) : Strides(lead, 1));
  };
  require_on_device(gemm.c, "gemm");
  for (Index i = 0; i < gemm.batches; ++i) {
    Eigen::Map<Matrix> c(static_cast<T*>(gemm.c) + i * gemm.m * gemm.n, gemm.m, gemm.n);
    if (!gemm.adds) c.setZero();
    c.noalias() += factor(gemm.a, i, gemm.m, gemm.k, gemm.lda(), gemm.transposes_a) *
                   factor(gemm.b, i, gemm.k, gemm.n, gemm.ldb(), gemm.transposes_b);
  }
}

class TestBackend final : public Backend {
 public:
  explicit TestBackend(int local_rank) : local_rank_(local_rank) {}

  std::string_view name() const override { return launch_layer::name; }
  std::string description() const override { return fmt::format("test device {}", local_rank_); }
  std::size_t free_memory() override { return memory_bytes - used_; }

  // New memory is filled with NaN, and so is a gap after it. Addresses are not used again.
  void* allocate(std::size_t bytes) override {
    const std::size_t padded = bytes + 256;
    if (padded > free_memory()) return nullptr;
    std::byte* block = device_memory().start() + std::exchange(used_, used_ + padded);
    device_memory().while_open([&] { std::memset(block, 0xFF, padded); });
    return block;
  }
  void release(void* memory) override { require_on_device(memory, "release"); }

  void upload(void* to, const void* from, std::size_t bytes) override {
    require_on_device(to, "upload");
    device_memory().while_open([&] { std::memcpy(to, from, bytes); });
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    require_on_device(from, "download");
    device_memory().while_open([&] { std::memcpy(to, from, bytes); });
  }
  void wait() override {}

  void run(std::span<const Command> commands) override {
    device_memory().while_open([&] {
      for (const Command& command : commands) {
        if (const auto* call = std::get_if<KernelCall>(&command)) {
          call->kernel->launch(*call, nullptr);
        } else {
          const Gemm& gemm = std::get<Gemm>(command);
          gemm.is_float32 ? multiply<float>(gemm) : multiply<double>(gemm);
        }
      }
    });
  }

  std::function<void()> capture(std::span<const Command> commands) override {
    return [this, graph = std::vector(commands.begin(), commands.end())] { run(graph); };
  }

 private:
  int local_rank_;
  std::size_t used_ = 0;
};

}  // namespace

// A word counts as an address if a page is mapped there.
void launch_layer::require_no_host_pointer(const void* functor, std::size_t bytes, const char* kernel) {
  constexpr std::uintptr_t lowest = std::uintptr_t{1} << 40U;
  constexpr std::uintptr_t highest = std::uintptr_t{1} << 48U;
  for (std::size_t offset = 0; offset + sizeof(void*) <= bytes; offset += sizeof(void*)) {
    std::byte* address = nullptr;
    std::memcpy(static_cast<void*>(&address), static_cast<const std::byte*>(functor) + offset,
                sizeof address);
    const auto word = reinterpret_cast<std::uintptr_t>(address);
    // A small int whose padding still holds the upper half of a pointer is no address.
    if (static_cast<std::uint32_t>(word) < page_bytes) continue;
    if (word >= lowest && word < highest && !device_memory().contains(address) &&
        msync(address - word % page_bytes, page_bytes, MS_ASYNC) == 0)
      require_on_device(address, kernel);
  }
}

}  // namespace horo::kernels

horo::kernels::Backend* horo_open_backend(int local_rank) {
  return new horo::kernels::TestBackend(local_rank);
}
