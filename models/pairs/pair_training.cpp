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
  std::vector<double> rates;
  std::uint64_t seed;
  bool lock_free;
};

Round round_on_cpu(const FusedTrainer& trainer, const PairSource& source, const RoundPlan& plan) {
  const Index count = std::ssize(plan.rates);
  std::atomic<Index> examples_done = 0;
  const double loss = parallel_sum(count, plan.lock_free ? 2 : count, [&](Index begin, Index end) {
    Examples examples;
    double part = 0;
    for (Index i = begin; i < end; ++i) {
      Random random(plan.seed + plan.first + i);
      source.draw(plan.first + i, random, examples);
      part += trainer.descend(examples, plan.rates[i]);
      examples_done += examples.size();
    }
    return part;
  });
  return {loss, examples_done};
}

Round round_on_gpu(const FusedTrainer& trainer, const PairSource& source, const RoundPlan& plan) {
  if (plan.rates.empty()) return {};
  kernels::Launch on(Device::cuda);
  const DrawnBlocks blocks = source.draw_for(on, plan.first, std::ssize(plan.rates), plan.seed);
  return {trainer.descend(on, blocks, plan.rates, plan.lock_free), blocks.starts.back()};
}

}  // namespace

DrawnBlocks PairSource::draw_for(kernels::Launch& on, Index first, Index count, std::uint64_t seed) const {
  std::vector<Examples> blocks(count);
  parallel_tasks(count, [&](Index i) {
    Random random(seed + first + i);
    draw(first + i, random, blocks[i]);
  });
  std::vector<Node> nodes;
  std::vector<Index> starts{0};
  for (const Examples& examples : blocks) {
    nodes.insert(nodes.end(), examples.nodes.begin(), examples.nodes.end());
    starts.push_back(starts.back() + examples.size());
  }
  return {on.read(nodes), negatives(), std::move(starts)};
}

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
       "Whether the fused trainer may use several threads, or a whole GPU, on 4,096 nodes or more. Results "
       "then differ from run to run."},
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
  const bool on_gpu = current_device() != Device::cpu;
  const bool threaded =
      lock_free_ && (on_gpu || thread_count() > 1) && points.rows() >= fewest_rows_for_threads;
  training.lock_free = training.lock_free || threaded;

  DataParallel* parallel = training.parallel();
  std::optional<RowMerger> merger;
  if (parallel != nullptr) merger.emplace(table, *parallel);
  const FusedTrainer trainer(table, fused_loss, points.dtype(), 0, merger ? &merger->moved() : nullptr);
  const Index round = parallel != nullptr ? parallel->parts() * divide_up(merge_every_, examples_per_block)
                      : on_gpu && threaded
                          ? divide_up(nodes_per_gpu_round, examples_per_block * (source.negatives() + 2))
                          : blocks_per_round;
  for (Index first = 0; first < blocks; first += round) {
    const Index count = std::min(round, blocks - first);
    const std::pair<Index, Index> own = shard_of(count, parallel);
    RoundPlan plan{first + own.first, {}, seed, threaded};
    for (Index block = plan.first; block < first + own.second; ++block)
      plan.rates.push_back(training.optimizer->settings().lr *
                           rate_factor(epoch, progress(static_cast<double>(block) + 0.5)));
    Round done = (on_gpu ? round_on_gpu : round_on_cpu)(trainer, source, plan);
    if (merger) {
      merger->merge();
      done = {parallel->total(done.loss),
              static_cast<Index>(parallel->total(static_cast<double>(done.examples)))};
    }
    epoch.report_steps(done.examples, done.loss, progress(static_cast<double>(first + count)));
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
    for (Index begin = 0; begin < examples.size(); begin += training.batch_size) {
      const Index end = std::min(begin + training.batch_size, examples.size());
      const auto shard_loss = [&](Index from, Index to, const Pass& pass) {
        return batch_loss(examples, begin + from, begin + to, *pass.random);
      };
      const double done =
          static_cast<double>(block) + static_cast<double>(end) / static_cast<double>(examples.size());
      epoch.take_reported_step(end - begin, Epoch::Loss::sum, shard_loss, factor,
                               done / static_cast<double>(blocks));
    }
  }
}

}  // namespace horo
