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

  struct Slot {
    std::uint32_t threshold;
    std::int32_t item;
    std::int32_t alias;
  };
  /// The draw itself, on slots that may be on either device.
  struct View {
    const Slot* slots;
    std::size_t count;

    HORO_HOST_DEVICE Index operator()(Random& random) const {
      const std::uint64_t bits = random.bits();
      const Slot& slot = slots[((bits >> 32U) * count) >> 32U];
      return static_cast<std::uint32_t>(bits) < slot.threshold ? slot.item : slot.alias;
    }
  };

  const std::vector<Slot>& slots() const { return slots_; }
  Index operator()(Random& random) const { return View{slots_.data(), slots_.size()}(random); }

 private:
  std::vector<Slot> slots_;
};

}  // namespace horo
