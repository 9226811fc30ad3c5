#include <algorithm>
#include <atomic>

#include <horo/framework/core/parallel.hpp>
#include <horo/models/pairs/pair_epoch.hpp>
#include <horo/models/pairs/row_merger.hpp>

namespace horo {

namespace {

constexpr Index examples_per_block = 256;

// In a smaller table, threads would mostly contend for the same rows, and one thread is reproducible.
constexpr Index fewest_rows_for_threads = 4096;

// Progress is reported and Ctrl-C is checked between rounds.
constexpr Index blocks_per_round = 256;

// A round without locks is long enough to keep a GPU busy, and its examples take about 128 MB.
constexpr Index nodes_per_gpu_round = Index{1} << 25;

// What a round of blocks gave.
struct Round {
  double loss = 0;
  Index examples = 0;
};

// Its blocks are those from `first`, one for each rate.
struct RoundPlan {
  Index first;
  std::vector<StepRates> rates;
  std::uint64_t seed;
  bool lock_free;
};

Round round_on_cpu(const FusedDescent& descent, const PairSource& source, const RoundPlan& plan) {
  const Index count = std::ssize(plan.rates);
  std::atomic<Index> examples_done = 0;
  const double loss = parallel_sum(count, plan.lock_free ? 2 : count, [&](Index begin, Index end) {
    Examples examples;
    double part = 0;
    for (Index i = begin; i < end; ++i) {
      Random random(plan.seed + plan.first + i);
      source.draw(plan.first + i, random, examples);
      part += descent.descend(examples, plan.rates[i]);
      examples_done += examples.size();
    }
    return part;
  });
  return {loss, examples_done};
}

Round round_on_gpu(const FusedDescent& descent, const PairSource& source, const RoundPlan& plan) {
  if (plan.rates.empty()) return {};
  kernels::Launch on(Device::cuda);
  const DrawnBlocks blocks = source.draw_for(on, plan.first, std::ssize(plan.rates), plan.seed);
  return {descent.descend(on, blocks, plan.rates, plan.lock_free), blocks.starts.back()};
}

}  // namespace

Index lock_free_workers(Index rows) {
  // With fewer rows for each, workers would mostly overwrite each other's moves.
  constexpr Index rows_per_worker = 64;
  constexpr Index most_workers = 4096;
  return std::clamp<Index>(rows / rows_per_worker, 1, most_workers);
}

Option lock_free_option() {
  return {
      "lock_free", type::flag(), "true",
      "Whether the fused trainer may use several threads, or a whole GPU, on 4,096 nodes or more. Results "
      "then differ from run to run."};
}

void PairEpoch::train_fused(const FusedDescent& descent, bool lock_free, RowMerger* merger,
                            Index merge_every) const {
  Training& training = epoch.training();
  DataParallel* parallel = training.parallel();
  const Index blocks = source.start_epoch(points, examples_per_block, burns_in, training.random, parallel);
  const auto progress = [&](double done) { return done / static_cast<double>(blocks); };
  const std::uint64_t seed = training.random.bits();
  const bool on_gpu = current_device() != Device::cpu;
  const bool threaded =
      lock_free && (on_gpu || thread_count() > 1) && points.size() >= fewest_rows_for_threads;
  training.lock_free = training.lock_free || threaded;

  const Index round = parallel != nullptr ? parallel->parts() * divide_up(merge_every, examples_per_block)
                      : on_gpu && threaded
                          ? divide_up(nodes_per_gpu_round, examples_per_block * (source.negatives() + 2))
                          : blocks_per_round;
  for (Index first = 0; first < blocks; first += round) {
    const Index count = std::min(round, blocks - first);
    const std::pair<Index, Index> own = shard_of(count, parallel);
    RoundPlan plan{first + own.first, {}, seed, threaded};
    for (Index block = plan.first; block < first + own.second; ++block) {
      const double factor = epoch.schedule_factor(progress(static_cast<double>(block) + 0.5)) * rate_factor;
      plan.rates.push_back({training.optimizer->settings().lr * factor, angular_rate * factor});
    }
    Round done = (on_gpu ? round_on_gpu : round_on_cpu)(descent, source, plan);
    if (parallel != nullptr) {
      merger->merge();
      done = {parallel->total(done.loss),
              static_cast<Index>(parallel->total(static_cast<double>(done.examples)))};
    }
    epoch.report_steps(done.examples, done.loss, progress(static_cast<double>(first + count)));
  }
}

void PairEpoch::train_on_tape(const BatchLoss& batch_loss, const StepWrapper& with_angular_step) const {
  Training& training = epoch.training();
  const Index blocks = source.start_epoch(points, round_up(examples_per_block, training.batch_size), burns_in,
                                          training.random, training.parallel());
  Examples examples;
  for (Index block = 0; block < blocks; ++block) {
    source.draw(block, training.random, examples);
    const double factor =
        epoch.schedule_factor((static_cast<double>(block) + 0.5) / static_cast<double>(blocks)) * rate_factor;
    for (Index begin = 0; begin < examples.size(); begin += training.batch_size) {
      const Index end = std::min(begin + training.batch_size, examples.size());
      const auto shard_loss = [&](Index from, Index to, const Pass& pass) {
        return batch_loss(examples, begin + from, begin + to, *pass.random);
      };
      const double done =
          static_cast<double>(block) + static_cast<double>(end) / static_cast<double>(examples.size());
      const auto step = [&] {
        epoch.take_reported_step(end - begin, Epoch::Loss::sum, shard_loss, factor,
                                 done / static_cast<double>(blocks));
      };
      if (with_angular_step && angular_rate > 0) {
        with_angular_step(examples, begin, end, angular_rate * factor, step);
      } else {
        step();
      }
    }
  }
}

}  // namespace horo
