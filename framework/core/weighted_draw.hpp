#pragma once

#include <span>

#include <horo/framework/core/random.hpp>

namespace horo {

/// Draws items in proportion to their weights, in constant time, by Walker's alias method.
class WeightedDraw {
 public:
  WeightedDraw() = default;
  /// The weights are not negative, and some are above 0. An item of weight 0 is never drawn.
  explicit WeightedDraw(std::span<const double> weights);

  Index operator()(Random& random) const {
    const std::uint64_t bits = random.bits();
    const Slot& slot = slots_[((bits >> 32U) * slots_.size()) >> 32U];
    return static_cast<std::uint32_t>(bits) < slot.threshold ? slot.item : slot.alias;
  }

 private:
  struct Slot {
    std::uint32_t threshold;
    std::int32_t item;
    std::int32_t alias;
  };
  std::vector<Slot> slots_;
};

}  // namespace horo
