#include <utility>

#include <dlfcn.h>

#include <horo/framework/core/environment.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/memory.hpp>
#include <horo/framework/device/copy_kernel.hpp>
#include <horo/framework/device/device_memory.hpp>
#include <horo/framework/device/queue.hpp>
#include <horo/framework/device/reports.hpp>

namespace horo::kernels {
namespace {

// Far more than one op stages, so that it does not overwrite its own bytes when the area wraps around.
constexpr std::size_t staging_bytes = 32 * Queue::largest_staged;
constexpr std::size_t word_bytes = sizeof(CopyWords::Word);

int local_rank = 0;

std::unique_ptr<Backend> open_backend() {
  const std::string_view chosen = environment("HORO_CUDA_LIBRARY");
  const std::filesystem::path path = chosen.empty() ? library_folder() / HORO_CUDA_LIBRARY : chosen;
  if (chosen.empty() && !exists(path)) {
    throw InputError(
        "received the device cuda, expected cpu, since this Horo was built without CUDA; the preset cuda "
        "builds one with it");
  }
  void* library = dlopen(path.c_str(), RTLD_NOW);
  void* open = library == nullptr ? nullptr : dlsym(library, "horo_open_backend");
  if (open == nullptr) {
    throw InputError(
        "received the device cuda, but its library cannot be loaded ({}); expected {}",
        dlerror(),  // NOLINT(concurrency-mt-unsafe): each thread has its own
        chosen.empty() ? "CUDA's libraries on the library path" : "HORO_CUDA_LIBRARY to name one");
  }
  return std::unique_ptr<Backend>(reinterpret_cast<decltype(&horo_open_backend)>(open)(local_rank));
}

}  // namespace

Queue& Queue::get() {
  static auto* queue = new Queue(open_backend());  // Never destroyed: a static tensor may outlive it.
  return *queue;
}

void Queue::set_local_rank(int rank) { local_rank = rank; }

Queue::Queue(std::unique_ptr<Backend> backend) : backend_(std::move(backend)), pool_(*backend_) {
  staging_area_ = static_cast<std::byte*>(allocate(staging_bytes));
}

void* Queue::allocate(std::size_t capacity) {
  if (void* memory = pool_.take(capacity)) return memory;
  flush();
  pool_.release_spare();
  if (void* memory = pool_.take(capacity)) return memory;
  const std::size_t room = std::min(pool_.limit(), pool_.in_use() + backend_->free_memory());
  throw InputError(
      "{}: received a request for {} of memory beside the {} in use, expected at most {} in all; try a "
      "smaller model or batch, or the device cpu",
      backend_->description(), bytes_text(static_cast<double>(capacity)),
      bytes_text(static_cast<double>(pool_.in_use())), bytes_text(static_cast<double>(room)));
}

const void* Queue::stage(const void* from, std::size_t bytes) {
  const std::size_t padded = round_up(static_cast<Index>(bytes), word_bytes);
  if (staged_from_ + staged_.size() + padded > staging_bytes) {
    flush();
    staged_from_ = 0;
  }
  const std::size_t offset = staged_.size();
  staged_.resize(offset + padded);
  std::copy_n(static_cast<const std::byte*>(from), bytes, staged_.data() + offset);
  return staging_area_ + staged_from_ + offset;
}

void Queue::upload(void* to, const void* from, std::size_t bytes) {
  if (bytes <= largest_staged) return copy(to, stage(from, bytes), bytes);
  flush();
  backend_->upload(to, from, bytes);
  counts_.uploaded_bytes += bytes;
}

void Queue::copy(void* to, const void* from, std::size_t bytes) {
  static const CompiledKernel& copy_words = kernel(typeid(CopyWords));
  const CopyWords functor{static_cast<CopyWords::Word*>(to), static_cast<const CopyWords::Word*>(from)};
  if (bytes > 0)
    push(KernelCall{&copy_words, stage(&functor, sizeof functor),
                    divide_up(static_cast<Index>(bytes), word_bytes), 1});
}

void Queue::download(void* to, const void* from, std::size_t bytes) {
  if (is_in_step()) {
    DeviceScope::warn_once(
        "a training step reads numbers back from the GPU, and so waits for it; docs/gpu.md lists what does "
        "so");
  }
  flush();
  backend_->download(to, from, bytes);
  ++counts_.downloads;
}

const CompiledKernel& Queue::kernel(std::type_index functor) const {
  if (const CompiledKernel* found = find_kernel(backend_->name(), functor)) return *found;
  throw Error("received the kernel {}, expected one that a .cu file compiles", functor.name());
}

void Queue::push(const Command& command) {
  // Outside a step, this keeps the device busy while the host goes on.
  constexpr std::size_t most_waiting = 32;
  commands_.push_back(command);
  ++counts_.commands;
  if (commands_.size() >= most_waiting && !is_in_step()) flush();
}

void Queue::flush() {
  const std::vector<Command> commands = std::exchange(commands_, {});
  if (!staged_.empty()) backend_->upload(staging_area_ + staged_from_, staged_.data(), staged_.size());
  staged_from_ += staged_.size();
  staged_.clear();
  if (!commands.empty()) is_in_step() ? run_or_replay(commands) : backend_->run(commands);
}

void Queue::run_or_replay(const std::vector<Command>& commands) {
  // A graph costs as much to build as some steps, so a shape must recur before it gets one.
  constexpr int times_before_capture = 3;
  constexpr std::size_t most_sequences = 512;
  if (sequences_.size() >= most_sequences) sequences_.clear();
  Sequence& sequence = sequences_[commands];
  if (!sequence.replay && ++sequence.times_seen < times_before_capture) return backend_->run(commands);
  if (!sequence.replay) sequence.replay = backend_->capture(commands);
  sequence.replay();
  ++counts_.replays;
}

void Queue::begin_step() {
  flush();
  staged_from_ = 0;
}

void Queue::wait() {
  flush();
  backend_->wait();
}

DeviceMemory::DeviceMemory(std::size_t bytes) : capacity_(size_class(bytes)) {
  const std::scoped_lock lock(Queue::get().mutex);
  data_ = Queue::get().allocate(capacity_);
}

DeviceMemory::~DeviceMemory() {
  const std::scoped_lock lock(Queue::get().mutex);
  Queue::get().pool().give_back(data_, capacity_);
}

}  // namespace horo::kernels
