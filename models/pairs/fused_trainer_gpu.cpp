#include <horo/framework/tensor/launch.hpp>
#include <horo/models/pairs/descent_kernel.hpp>
#include <horo/models/pairs/fused_trainer.hpp>

namespace horo {

double FusedTrainer::descend(kernels::Launch& on, const DrawnBlocks& blocks, std::span<const StepRates> rates,
                             bool lock_free) const {
  using kernels::DescendPairs;
  constexpr Index most_scratch_numbers = Index{1} << 27;
  const Index candidates = blocks.negatives + 1;
  const Index rows = tables_.front().size();
  const Index count = std::ssize(tables_);
  const Index numbers = (candidates + 2) * std::ranges::max_element(tables_, {}, &PointTable::dim)->dim() + 1;
  const Index workers =
      lock_free ? std::clamp<Index>(most_scratch_numbers / (count * numbers), 1, lock_free_workers(rows)) : 1;

  std::vector<double> losses(workers);
  std::vector<char> moved(moved_ != nullptr ? rows : 0);
  std::array<Index, 1> long_moves{};
  std::vector<kernels::SharedPoints> factors;
  factors.reserve(count);
  for (const PointTable& table : tables_)
    factors.push_back(
        {on.update(table.numbers()), table.dim(), table.stride(), table.c(), limits::smallest_gap(dtype_)});
  std::vector<StepRates> taken(rates.begin(), rates.end());
  for (StepRates& each : taken) each.angular = turns() ? each.angular : 0;
  HealthReport* health = open_health_report(tables_.front().manifold(), on.device(), "the fused trainer");
  on.warps(workers,
           DescendPairs{.factors = on.read(factors),
                        .factor_count = count,
                        .loss = loss_,
                        .examples = blocks.nodes,
                        .block_starts = on.read(blocks.starts),
                        .rates = on.read(taken),
                        .blocks = std::ssize(rates),
                        .candidates = candidates,
                        .workers = workers,
                        .vector_numbers = numbers,
                        .candidate_memory = on.scratch<DescendPairs::Candidate>(workers * count * candidates),
                        .vector_memory = on.scratch<double>(workers * count * numbers),
                        .losses = on.update(losses),
                        .moved = moved.empty() ? nullptr : on.update(moved),
                        .health = health,
                        .long_moves = on.update(long_moves)});
  for (const kernels::SharedPoints& points : factors) {
    if (workers > 1) on.items(rows, kernels::RestoreGaps{points, health});
  }
  on.finish();
  if (long_moves[0] > 0) refuse_long_move();
  for (std::size_t row = 0; row < moved.size(); ++row) {
    if (moved[row] != 0) (*moved_)[row] = true;
  }
  return std::accumulate(losses.begin(), losses.end(), 0.0);
}

}  // namespace horo
