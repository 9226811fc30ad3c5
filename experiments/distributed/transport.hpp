#pragma once

#include <string>
#include <vector>

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// All that Horo asks of MPI. It is built as a library of its own, which is loaded only under a launcher.
class Transport {
 public:
  virtual ~Transport() = default;

  virtual int rank() const = 0;
  virtual int count() const = 0;
  /// How many of the ranks are on this machine.
  virtual int count_here() const = 0;

  /// The least of every rank's number. Ranks may wait here for long, so it leaves the core to others.
  virtual int least(int number) = 0;
  /// Replaces the numbers by their sums over the ranks.
  virtual void sum(const Tensor& numbers) = 0;
  /// Every rank's bytes, in the order of the ranks.
  virtual std::vector<std::string> gather(std::string_view bytes) = 0;
};

}  // namespace horo

/// The entry point of that library. The caller owns the result.
extern "C" [[gnu::visibility("default")]] horo::Transport* horo_join_mpi();
