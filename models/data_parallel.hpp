#pragma once

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Communication between the processes ("parts") of data-parallel training. Every part must make the same
/// calls in the same order.
class DataParallel {
 public:
  virtual ~DataParallel() = default;

  /// This process is part 0 ... parts - 1.
  virtual Index part() const = 0;
  virtual Index parts() const = 0;

  /// The sum of `number` over all parts.
  virtual double total(double number) = 0;
  /// Replaces each parameter's gradient with its sum over all parts.
  virtual void sum_gradients() = 0;
  /// An all-gather: returns every part's rows, in the order of the parts.
  virtual std::vector<SparseRows> exchange(const SparseRows& own) = 0;
};

/// The range [begin, end) of this process's shard of `count` items, which may be empty. If `parallel` is
/// null, it covers all the items.
inline std::pair<Index, Index> shard_of(Index count, const DataParallel* parallel) {
  if (parallel == nullptr) return {0, count};
  return {count * parallel->part() / parallel->parts(), count * (parallel->part() + 1) / parallel->parts()};
}

}  // namespace horo
