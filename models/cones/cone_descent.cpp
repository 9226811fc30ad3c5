#include <algorithm>
#include <numeric>

#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/cones/cone_descent.hpp>
#include <horo/models/cones/cone_kernel.hpp>

namespace horo {

static_assert(ConeDescent::most_negatives < kernels::ConeStep::most_pairs);

namespace {

// A point at this height, or this far inside the ball, can still be stored.
double least_height_in(DType dtype) { return 10 * limits::smallest_gap(dtype); }

}  // namespace

ConeDescent::ConeDescent(const Tensor& points, const ConeLoss& loss, Node first_free)
    : manifold_(points.manifold()),
      dtype_(points.dtype()),
      loss_(loss),
      first_free_(first_free),
      rate_factor_(manifold_->is_flat() ? 1 : manifold_->c()),
      coordinates_(to_cone_coordinates(loss.cone, points.detach()).clone().to(Device::cpu)),
      numbers_(coordinates_.values<double>()) {}

StepRates ConeDescent::in_cone_units(StepRates rates) const {
  return {rates.riemannian * rate_factor_, rates.angular};
}

double ConeDescent::descend(const Examples& examples, StepRates rates) const {
  const Index dim = coordinates_.width();
  const kernels::ConeStep step{numbers_.data(), dim, loss_, first_free_, least_height_in(dtype_)};
  const Index width = examples.width();
  double total = 0;
  for (Index first = 0; first < std::ssize(examples.nodes); first += width) {
    for (Index k = first + width; k < std::min(first + 2 * width, std::ssize(examples.nodes)); ++k) {
      __builtin_prefetch(&numbers_[examples.nodes[k] * dim]);
      __builtin_prefetch(&numbers_[examples.nodes[k] * dim + dim - 1]);
    }
    total += step(&examples.nodes[first], width / 2, in_cone_units(rates));
  }
  return total;
}

double ConeDescent::descend(kernels::Launch& on, const DrawnBlocks& blocks, std::span<const StepRates> rates,
                            bool lock_free) const {
  std::vector<StepRates> own_rates(rates.size());
  std::ranges::transform(rates, own_rates.begin(), [&](StepRates given) { return in_cone_units(given); });
  std::vector<double> losses(lock_free ? lock_free_workers(coordinates_.rows()) : 1);
  on.items(std::ssize(losses),
           kernels::DescendCones{
               .step = {on.update(numbers_), coordinates_.width(), loss_, 0, least_height_in(dtype_)},
               .examples = blocks.nodes,
               .block_starts = on.read(blocks.starts),
               .rates = on.read(own_rates),
               .blocks = std::ssize(rates),
               .pairs = blocks.negatives / 2 + 1,
               .workers = std::ssize(losses),
               .losses = on.update(losses)},
           blocks.starts.back());
  on.finish();
  return std::accumulate(losses.begin(), losses.end(), 0.0);
}

Tensor ConeDescent::points() const {
  // A copy, since the host has changed the numbers since the GPU may have seen them.
  const Tensor now(coordinates_.shape(), std::vector(numbers_.begin(), numbers_.end()));
  if (!std::isfinite(largest_magnitude(now)))
    throw NumericalError("some points have coordinates that are not finite; lower optimizer.lr");
  return manifold_->project(cast(from_cone_coordinates(loss_.cone, *manifold_, now), dtype_));
}

}  // namespace horo
