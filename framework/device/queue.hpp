#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include <horo/framework/device/memory_pool.hpp>

namespace horo::kernels {

/// Internal: the work for this process's GPU, in order. Commands wait here until a number is needed or a step
/// ends. Their functors and small inputs then go up in one copy, and a sequence of commands that steps have
/// sent before is replayed as a graph. The host code of a step runs every time, so a replay is never stale.
///
/// A caller holds `mutex` throughout.
class Queue {
 public:
  /// Opens the GPU at the first call, or throws why it cannot.
  static Queue& get();
  /// Before that: this process's rank among those of its machine, which chooses its GPU.
  static void set_local_rank(int rank);

  std::recursive_mutex mutex;

  const Backend& backend() const { return *backend_; }
  MemoryPool& pool() { return pool_; }
  /// From the pool. Throws if there is too little memory.
  void* allocate(std::size_t capacity);

  /// The device's address for a copy of these bytes. It lasts for the commands of one op.
  static constexpr std::size_t largest_staged = std::size_t{256} << 10U;
  const void* stage(const void* from, std::size_t bytes);
  /// These three take whole blocks of device memory.
  void upload(void* to, const void* from, std::size_t bytes);
  void copy(void* to, const void* from, std::size_t bytes);
  void download(void* to, const void* from, std::size_t bytes);

  /// Throws if the back end lacks the kernel.
  const CompiledKernel& kernel(std::type_index functor) const;
  void push(const Command& command);
  void flush();
  /// Flushes, and stages from the start of the area again, so that each step has the same addresses.
  void begin_step();
  void wait();

  struct Counts {
    Index commands = 0;
    Index replays = 0;
    Index downloads = 0;
    /// Not counting what is staged.
    std::size_t uploaded_bytes = 0;
  };
  Counts counts() const { return counts_; }

 private:
  struct Sequence {
    int times_seen = 0;
    std::function<void()> replay;
  };

  explicit Queue(std::unique_ptr<Backend> backend);
  void run_or_replay(const std::vector<Command>& commands);

  std::unique_ptr<Backend> backend_;
  MemoryPool pool_;
  std::byte* staging_area_;
  /// The bytes that are still to go up, and their offset in that area.
  std::vector<std::byte> staged_;
  std::size_t staged_from_ = 0;
  std::vector<Command> commands_;
  std::map<std::vector<Command>, Sequence> sequences_;
  Counts counts_;
};

}  // namespace horo::kernels
