#pragma once

#include <string>
#include <vector>

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// The MPI operations that Horo uses. It is built as a separate library, loaded only under a launcher.
class Transport {
 public:
  virtual ~Transport() = default;

  virtual int rank() const = 0;
  virtual int count() const = 0;
  /// How many of the ranks are on this machine.
  virtual int local_count() const = 0;
  /// This one's rank among them.
  virtual int local_rank() const = 0;

  /// The minimum over all ranks. A rank may wait here for a long time, so it sleeps instead of spinning.
  virtual int minimum(int number) = 0;
  /// Replaces the numbers by their sums over the ranks.
  virtual void sum(const Tensor& numbers) = 0;
  /// Every rank's bytes, in the order of the ranks.
  virtual std::vector<std::string> gather(std::string_view bytes) = 0;
};

}  // namespace horo

/// The entry point of that library. The caller owns the result.
extern "C" [[gnu::visibility("default")]] horo::Transport* horo_join_mpi();
