#include <algorithm>
#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/weighted_draw.hpp>

namespace horo {

WeightedDraw::WeightedDraw(std::span<const double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (!(total > 0) || !std::isfinite(total) || std::ranges::min(weights) < 0) {
    throw InputError(
        "weighted draw: received weights that sum to {}, expected none below 0 and a finite sum above 0",
        total);
  }
  // Items of weight 0 get no slot, so that rounding cannot cause one to be drawn.
  std::vector<double> fill;
  for (std::int32_t item = 0; item < std::ssize(weights); ++item) {
    if (weights[item] == 0) continue;
    slots_.push_back({0, item, item});
    fill.push_back(weights[item] / total);
  }
  std::vector<Index> under;
  std::vector<Index> over;
  for (Index slot = 0; slot < std::ssize(fill); ++slot) {
    fill[slot] *= static_cast<double>(fill.size());
    (fill[slot] < 1 ? under : over).push_back(slot);
  }
  while (!under.empty() && !over.empty()) {
    const Index taker = under.back();
    const Index giver = over.back();
    under.pop_back();
    slots_[taker].threshold = static_cast<std::uint32_t>(std::max(0.0, fill[taker]) * 0x1p32);
    slots_[taker].alias = slots_[giver].item;
    fill[giver] -= 1 - fill[taker];
    if (fill[giver] >= 1) continue;
    over.pop_back();
    under.push_back(giver);
  }
}

}  // namespace horo
