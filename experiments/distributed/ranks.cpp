#include <thread>

#include <dlfcn.h>

#include <horo/experiments/distributed/ranks.hpp>
#include <horo/framework/core/environment.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/device/queue.hpp>

namespace horo {
namespace {

// Open MPI, the MPICH family and Slurm's PMIx each give the number of ranks in a different variable.
bool is_multi_rank_job() {
  if (environment("HORO_MPI") == "off") return false;
  const bool has_pmix = !environment("PMIX_RANK").empty();
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", has_pmix ? "SLURM_STEP_NUM_TASKS" : ""}) {
    if (const auto count = parse_integer(environment(name))) return *count > 1;
  }
  return false;
}

// The first letter encodes the type of the exception.
std::string encode_error(const std::exception_ptr& error) try {
  std::rethrow_exception(error);
} catch (const Interrupted&) {
  return "S";
} catch (const InputError& thrown) {
  return std::string("I") + thrown.what();
} catch (const std::exception& thrown) {
  return std::string("E") + thrown.what();
} catch (...) {
  return "Eadded code threw something that is not a std::exception";
}

std::exception_ptr decode_error(std::string_view reason, int rank) {
  if (reason[0] == 'S') return std::make_exception_ptr(Interrupted());
  const std::string message = fmt::format("rank {}: {}", rank, reason.substr(1));
  return reason[0] == 'I' ? std::make_exception_ptr(InputError("{}", message))
                          : std::make_exception_ptr(Error("{}", message));
}

}  // namespace

std::unique_ptr<Ranks> Ranks::join() {
  if (!is_multi_rank_job()) return nullptr;
  // Open MPI's own plugins need its symbols to be global.
  void* library = dlopen((library_folder() / HORO_MPI_LIBRARY).c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr) {
    throw InputError(
        "received several ranks, expected a Horo that was built with MPI ({}); HORO_MPI=off runs each by "
        "itself",
        dlerror());  // NOLINT(concurrency-mt-unsafe): each thread has its own
  }
  auto ranks = std::make_unique<Ranks>(std::unique_ptr<Transport>(
      reinterpret_cast<decltype(&horo_join_mpi)>(dlsym(library, "horo_join_mpi"))()));
  if (ranks->count() == 1)
    throw InputError(
        "the ranks cannot see each other, expected the launcher of the MPI that Horo was built with");
  kernels::Queue::set_local_rank(ranks->transport_->local_rank());
  return ranks;
}

int Ranks::own_cores() const {
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / transport_->local_count(), 1,
                    thread_count());
}

std::exception_ptr Ranks::receive_error(int failed_rank, std::string_view own_reason) {
  has_ended_ = true;
  if (failed_rank >= count()) return nullptr;
  const std::string reason = transport_->gather(own_reason)[failed_rank];
  return failed_rank == rank() ? nullptr : decode_error(reason, failed_rank);
}

// The ranks take the minimum of: the rank if it failed, `count()` if it is done, `count() + 1` if it goes on.
void Ranks::barrier() {
  if (has_ended_) throw Interrupted();
  if (const int failed_rank = transport_->minimum(count() + 1); failed_rank <= count()) {
    const std::exception_ptr error = receive_error(failed_rank, "");
    std::rethrow_exception(error ? error : std::make_exception_ptr(Interrupted()));
  }
}

std::exception_ptr Ranks::leave(const std::exception_ptr& error) {
  if (has_ended_) return nullptr;
  return receive_error(transport_->minimum(error ? rank() : count()), error ? encode_error(error) : "");
}

void Ranks::sum(const Tensor& numbers) {
  barrier();
  transport_->sum(numbers);
}

std::vector<std::string> Ranks::gather(std::string_view bytes) {
  barrier();
  return transport_->gather(bytes);
}

void Ranks::send_command(Archive command, const Registry& registry) {
  command.put_texts("plugins", {registry.plugins.begin(), registry.plugins.end()});
  command.put_number("threads", thread_count());
  command.put_number("device", static_cast<double>(current_device()));
  from_leader(command);
}

Archive Ranks::from_leader(const Archive& archive) {
  const std::vector<std::string> all = gather(leads() ? archive.bytes() : "");
  return leads() ? archive : Archive::from_bytes(all.front(), "what rank 0 sent");
}

}  // namespace horo
