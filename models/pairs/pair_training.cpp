#include <algorithm>
#include <cmath>
#include <optional>

#include <horo/models/common/pair_scorer.hpp>
#include <horo/models/pairs/angular_step.hpp>
#include <horo/models/pairs/fused_trainer.hpp>
#include <horo/models/pairs/pair_training.hpp>
#include <horo/models/pairs/row_merger.hpp>

namespace horo {

namespace {

// In the plane a node cannot turn past another branch without passing through it.
double angular_rate_in(const Options& options) {
  if (options.text("angular_rate") != "auto") return options.number("angular_rate");
  return options.integer("dim") > 2 ? 0.25 : 0;
}

// The geometric mean, over the edges, of the number of children that the parent has.
double typical_siblings(const Adjacency& parents) {
  double sum = 0;
  for (const double children : parents.in_degrees()) {
    if (children > 0) sum += children * std::log(children);
  }
  return std::exp(sum / static_cast<double>(std::max<Index>(parents.size(), 1)));
}

// Many siblings must lie far from their parent, or they are nearer to each other than to their ancestors. At
// a low temperature, only the few that are nearer than the ancestor push a node outward. The distance that
// they need grows as ln(siblings) / (dim - 1). In two or three dimensions, a higher temperature scores worse.
double temperature_in(const Options& options, const Adjacency& parents) {
  if (options.text("temperature") != "auto") return options.number("temperature");
  const auto dim = static_cast<double>(options.integer("dim"));
  return dim < 5 ? 0.25 : std::clamp(std::log(typical_siblings(parents)) / (dim - 1) - 0.6, 0.25, 1.0);
}

}  // namespace

std::vector<Option> PairTraining::options() {
  return {
      {"loss", type::component(PairLossKind::name), "softmax",
       "The training loss for a pair and its negatives."},
      scorer_option("distance"),
      {"power", type::positive(), "1", "The power of the distance in the loss, if that is the scorer."},
      {"temperature", type::positive_or("auto"), "1",
       "The temperature that divides that power of the distance. auto is 0.25, and up to 1 for a hierarchy "
       "whose nodes have many siblings for its dimension."},
      {"radius", type::number(), "2",
       "For fermi_dirac: the distance, to that power, at which an edge is as likely as not."},
      {"angular_rate", type::fraction_or("auto"), "0",
       "In hyperbolic space, with a built-in loss: a pair that ranks badly also turns about the origin, by "
       "up to this fraction of its angle. auto is 0.25, or 0 in two dimensions."},
      {"burn_in", type::integer(0), "0",
       "The number of initial epochs that use a lower rate and only popular negatives."},
      {"burn_in_rate", type::positive(), "0.01", "The factor on the learning rate during burn-in."},
      {"fused", type::flag(), "true",
       "Whether to use the fused trainer, which needs plain sgd, a built-in loss and a fixed curvature."},
      lock_free_option(),
      {"merge_every", type::integer(1), "4096",
       "Under MPI: how many pairs each rank takes before the rows that have moved are merged."},
  };
}

PairTraining::PairTraining(const Options& options, const Adjacency& parents, const Registry& registry)
    : logits_{has_scorer(options, "squared_distance") ? 2 : options.number("power"),
              temperature_in(options, parents), options.number("radius"), nearness_of(options)},
      loss_(registry.make<PairLossKind>(options.section("loss"), logits_)),
      angular_rate_(angular_rate_in(options)),
      burn_in_epochs_(options.integer("burn_in")),
      burn_in_rate_(options.number("burn_in_rate")),
      fused_(options.flag("fused")),
      lock_free_(options.flag("lock_free")),
      merge_every_(options.integer("merge_every")) {}

PairEpoch PairTraining::epoch_on(const PointSet& points, PairSource& source, Epoch& epoch) const {
  const bool burns_in = epoch.training().epochs_done < burn_in_epochs_;
  return {epoch, source, points, angular_rate_, burns_in, burns_in ? burn_in_rate_ : 1};
}

void PairTraining::train(const Tensor& points, PairSource& source, Epoch& epoch) const {
  const Manifold& manifold = *points.manifold();
  const PointSet set(points, nearness());
  const PairEpoch pairs = epoch_on(set, source, epoch);
  const DistanceLoss* fused_loss = points.frozen() ? nullptr : FusedTrainer::fused_form(loss_, manifold);
  // Ranks can merge only the rows of flat and hyperbolic space.
  const bool can_merge = epoch.training().parallel() == nullptr || manifold.has(Ability::fused_kernels);
  if (fused_ && fused_loss != nullptr && can_merge && epoch.training().optimizer->is_plain_descent() &&
      !manifold.learns_curvature()) {
    std::optional<RowMerger> merger;
    if (DataParallel* parallel = epoch.training().parallel())
      merger.emplace(*set.table(), *parallel, angular_rate_ > 0);
    pairs.train_fused(FusedTrainer(set, *fused_loss, points.dtype(), 0, merger ? &merger->moved() : nullptr),
                      lock_free_, merger ? &*merger : nullptr, merge_every_);
    return set.write_to(points);
  }
  const PairEpoch::StepWrapper turn = [&](const Examples& examples, Index begin, Index end, double rate,
                                          const std::function<void()>& step) {
    const AngularStep planned(points, *fused_loss, examples, begin, end, rate);
    step();
    planned.take();
  };
  pairs.train_on_tape(
      [&](const Examples& examples, Index begin, Index end, Random&) {
        return examples.loss(loss_, points, begin, end);
      },
      fused_loss != nullptr && manifold.has(Ability::hyperbolic_coordinates) ? turn : nullptr);
}

void PairTraining::train_on_tape(const Tensor& points, PairSource& source, Epoch& epoch,
                                 const PairEpoch::BatchLoss& batch_loss) const {
  epoch_on(PointSet(points, nearness()), source, epoch).train_on_tape(batch_loss);
}

}  // namespace horo
