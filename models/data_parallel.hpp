#pragma once

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// What training knows of the other processes that train the same model. All make the same calls, in the same
/// order.
class DataParallel {
 public:
  virtual ~DataParallel() = default;

  /// This process is part 0 ... parts - 1.
  virtual Index part() const = 0;
  virtual Index parts() const = 0;

  /// The sum of every part's number.
  virtual double total(double number) = 0;
  /// Gives each parameter the sum of every part's gradient.
  virtual void sum_gradients() = 0;
  /// Every part's rows, in the order of the parts.
  virtual std::vector<SparseRows> exchange(const SparseRows& own) = 0;
};

/// Where this process's share of `count` items begins and ends. It may be empty, and without `parallel` is
/// all.
inline std::pair<Index, Index> shard_of(Index count, const DataParallel* parallel) {
  if (parallel == nullptr) return {0, count};
  return {count * parallel->part() / parallel->parts(), count * (parallel->part() + 1) / parallel->parts()};
}

}  // namespace horo
