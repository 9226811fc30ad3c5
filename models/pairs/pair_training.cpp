#include <cmath>
#include <optional>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/models/common/pair_scorer.hpp>
#include <horo/models/pairs/fused_trainer.hpp>
#include <horo/models/pairs/pair_training.hpp>
#include <horo/models/pairs/row_merger.hpp>

namespace horo {

namespace {

constexpr Index examples_per_block = 256;

// In a smaller table, threads would mostly contend for the same rows, and one thread is reproducible.
constexpr Index fewest_rows_for_threads = 4096;

// Progress is reported and Ctrl-C is checked between rounds.
constexpr Index blocks_per_round = 256;

}  // namespace

std::vector<Option> PairTraining::options() {
  return {
      {"loss", type::component(PairLossKind::name), "softmax",
       "The training loss for a pair and its negatives."},
      scorer_option("distance"),
      {"power", type::positive(), "1", "The power of the distance in the loss, if that is the scorer."},
      {"temperature", type::positive(), "1", "The temperature that divides that power of the distance."},
      {"radius", type::number(), "2",
       "For fermi_dirac: the distance, to that power, at which an edge is as likely as not."},
      {"burn_in", type::integer(0), "0",
       "The number of initial epochs that use a lower rate and only popular negatives."},
      {"burn_in_rate", type::positive(), "0.01", "The factor on the learning rate during burn-in."},
      {"fused", type::flag(), "true",
       "Whether to use the fused trainer, which needs plain sgd, a built-in loss and a fixed curvature."},
      {"lock_free", type::flag(), "true",
       "Whether the fused trainer may use several threads on 4,096 nodes or more. Results then differ from "
       "run to run."},
      {"merge_every", type::integer(1), "4096",
       "Under MPI: how many pairs each rank takes before the rows that have moved are merged."},
  };
}

PairTraining::PairTraining(const Options& options, const Registry& registry)
    : logits_{has_scorer(options, "squared_distance") ? 2 : options.number("power"),
              options.number("temperature"), options.number("radius"), nearness_of(options)},
      loss_(registry.make<PairLossKind>(options.section("loss"), logits_)),
      burn_in_epochs_(options.integer("burn_in")),
      burn_in_rate_(options.number("burn_in_rate")),
      fused_(options.flag("fused")),
      lock_free_(options.flag("lock_free")),
      merge_every_(options.integer("merge_every")) {}

void PairTraining::train(const Tensor& points, PairSource& source, Epoch& epoch) const {
  const Manifold& manifold = *points.manifold();
  const DistanceLoss* fused_loss = fused_ ? FusedTrainer::fused_form(loss_, manifold) : nullptr;
  if (fused_loss != nullptr && epoch.training().optimizer->is_plain_descent() &&
      !manifold.learns_curvature() && !points.frozen()) {
    train_fused(points, *fused_loss, source, epoch);
  } else {
    train_on_tape(points, source, epoch, [&](const Examples& examples, Index begin, Index end, Random&) {
      return examples.loss(loss_, points, begin, end);
    });
  }
}

double PairTraining::rate_factor(const Epoch& epoch, double progress) const {
  return epoch.schedule_factor(progress) * (burns_in(epoch) ? burn_in_rate_ : 1);
}

void PairTraining::train_fused(const Tensor& points, const DistanceLoss& fused_loss, PairSource& source,
                               Epoch& epoch) const {
  Training& training = epoch.training();
  const PointSet set(points, nearness());
  const PointTable& table = *set.table();
  const Index blocks =
      source.start_epoch(set, examples_per_block, burns_in(epoch), training.random, training.parallel());
  const auto progress = [&](double done) { return done / static_cast<double>(blocks); };
  const std::uint64_t seed = training.random.bits();
  const bool threaded = lock_free_ && thread_count() > 1 && points.rows() >= fewest_rows_for_threads;
  training.lock_free = training.lock_free || threaded;

  DataParallel* parallel = training.parallel();
  std::optional<RowMerger> merger;
  if (parallel != nullptr) merger.emplace(table, *parallel);
  const FusedTrainer trainer(table, fused_loss, points.dtype(), 0, merger ? &merger->moved() : nullptr);
  const Index round = parallel != nullptr ? parallel->parts() * divide_up(merge_every_, examples_per_block)
                                          : blocks_per_round;
  for (Index first = 0; first < blocks; first += round) {
    const Index count = std::min(round, blocks - first);
    const std::pair<Index, Index> own = shard_of(count, parallel);
    std::atomic<Index> examples_done = 0;
    double loss = parallel_sum(own.second - own.first, threaded ? 2 : count, [&](Index begin, Index end) {
      Examples examples;
      double part = 0;
      for (Index block = first + own.first + begin; block < first + own.first + end; ++block) {
        Random random(seed + block);
        source.draw(block, random, examples);
        part += trainer.descend(examples, training.optimizer->settings().lr *
                                              rate_factor(epoch, progress(static_cast<double>(block) + 0.5)));
        examples_done += examples.size();
      }
      return part;
    });
    if (merger) {
      merger->merge();
      loss = parallel->total(loss);
      examples_done = static_cast<Index>(parallel->total(static_cast<double>(examples_done)));
    }
    epoch.report_steps(examples_done, loss, progress(static_cast<double>(first + count)));
  }
  table.write_to(points);
}

void PairTraining::train_on_tape(const Tensor& points, PairSource& source, Epoch& epoch,
                                 const BatchLoss& batch_loss) const {
  Training& training = epoch.training();
  const Index blocks =
      source.start_epoch(PointSet(points, nearness()), round_up(examples_per_block, training.batch_size),
                         burns_in(epoch), training.random, training.parallel());
  Examples examples;
  for (Index block = 0; block < blocks; ++block) {
    source.draw(block, training.random, examples);
    const double factor =
        rate_factor(epoch, (static_cast<double>(block) + 0.5) / static_cast<double>(blocks));
    double loss = 0;
    for (Index begin = 0; begin < examples.size(); begin += training.batch_size) {
      const Index end = std::min(begin + training.batch_size, examples.size());
      const auto shard_loss = [&](Index from, Index to, const Pass& pass) {
        return batch_loss(examples, begin + from, begin + to, *pass.random);
      };
      loss += epoch.take_step(end - begin, Epoch::Loss::sum, shard_loss, factor);
    }
    epoch.report(examples.size(), loss, static_cast<double>(block + 1) / static_cast<double>(blocks));
  }
}

}  // namespace horo
