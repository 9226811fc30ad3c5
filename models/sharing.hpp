#pragma once

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// What training knows of the other processes that train the same model. All make the same calls, in the same
/// order.
class Sharing {
 public:
  virtual ~Sharing() = default;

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

/// Where this process's share of `count` items begins and ends. It may be empty, and without `sharing` is
/// all.
inline std::pair<Index, Index> share_of(Index count, const Sharing* sharing) {
  if (sharing == nullptr) return {0, count};
  return {count * sharing->part() / sharing->parts(), count * (sharing->part() + 1) / sharing->parts()};
}

}  // namespace horo
