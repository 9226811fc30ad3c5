#include <horo/framework/tensor/launch.hpp>
#include <horo/models/pairs/descent_kernel.hpp>
#include <horo/models/pairs/fused_trainer.hpp>

namespace horo {

double FusedTrainer::descend(kernels::Launch& on, const DrawnBlocks& blocks, std::span<const StepRates> rates,
                             bool lock_free) const {
  using kernels::DescendPairs;
  constexpr Index most_scratch_numbers = Index{1} << 27;
  const Index candidates = blocks.negatives + 1;
  const Index numbers = (candidates + 2) * table_.dim();
  const Index workers =
      lock_free ? std::clamp<Index>(most_scratch_numbers / numbers, 1, lock_free_workers(table_.size())) : 1;

  std::vector<double> losses(workers);
  std::vector<char> moved(moved_ != nullptr ? table_.size() : 0);
  std::array<Index, 1> long_moves{};
  const kernels::SharedPoints points{on.update(table_.numbers()), table_.dim(), table_.stride(), table_.c(),
                                     limits::smallest_gap(dtype_)};
  HealthReport* health = open_health_report(table_.manifold(), on.device(), "the fused trainer");
  on.warps(workers,
           DescendPairs{.points = points,
                        .loss = loss_,
                        .examples = blocks.nodes,
                        .block_starts = on.read(blocks.starts),
                        .rates = on.read(rates),
                        .blocks = std::ssize(rates),
                        .candidates = candidates,
                        .workers = workers,
                        .candidate_memory = on.scratch<DescendPairs::Candidate>(workers * candidates),
                        .vector_memory = on.scratch<double>(workers * numbers),
                        .losses = on.update(losses),
                        .moved = moved.empty() ? nullptr : on.update(moved),
                        .health = health,
                        .long_moves = on.update(long_moves)});
  if (workers > 1) on.items(table_.size(), kernels::RestoreGaps{points, health});
  on.finish();
  if (long_moves[0] > 0) refuse_long_move();
  for (std::size_t row = 0; row < moved.size(); ++row) {
    if (moved[row] != 0) (*moved_)[row] = true;
  }
  return std::accumulate(losses.begin(), losses.end(), 0.0);
}

}  // namespace horo
