// The objective that keeps neighbours as t-SNE does, and the layout by the correlation of distances.
#include <cmath>

#include <horo/framework/ops/ops.hpp>
#include <horo/models/maps/map_objective.hpp>
#include <horo/models/maps/neighbour_loss.hpp>

namespace horo {
namespace {

// 1 minus Pearson's correlation of the distances of sampled pairs, in the map and among the rows.
Tensor layout_loss(const Tensor& points, const Tensor& rows, Random& random) {
  const std::vector<Index> anchors = random.subset(rows.rows(), 2048);
  const std::vector<Index> others = random.subset(rows.rows(), 24);
  const auto distances_in = [&](const Tensor& all) {
    const Tensor distances =
        all.manifold()->pairwise_distance(gather_rows(all, anchors), gather_rows(all, others));
    return reshape(distances, {distances.size()});
  };
  const auto centred = [](const Tensor& values) { return values - mean(values); };
  // Without a cap, a few far rows would be driven to the boundary.
  const Tensor given = distances_in(rows.on(euclidean()));
  const Tensor wanted = centred(minimum(given, 2.5 * mean(given)));
  const Tensor found = centred(distances_in(points));
  return 1 - dot(found, wanted) / sqrt(dot(found, found) * dot(wanted, wanted) + 1e-12);
}

class NeighbourObjective final : public MapObjective {
 public:
  NeighbourObjective(const NeighbourGraph& graph, Options options)
      : rows_(graph.rows), options_(std::move(options)), loss_(graph.nearest) {}

  // One step on all rows.
  void train(const Tensor& points, Epoch& epoch) override {
    const double exaggeration = exaggeration_after(epoch.training().epochs_done);
    const auto loss = [&](Index /*begin*/, Index /*end*/, const Pass& pass) {
      constexpr Index repelling = 256;
      const Tensor of_neighbours =
          NeighbourLoss::can_fuse(points)
              ? loss_.fused(points, exaggeration, options_.number("theta"))
              : loss_.plain(points, exaggeration, pass.random->subset(points.rows(), repelling));
      // A sum over the rows, so that the optimizer's eps means the same in a table of any size.
      return static_cast<double>(points.rows()) *
             (of_neighbours + options_.number("layout") * layout_loss(points, rows_, *pass.random));
    };
    const DeviceScope on_cpu(Device::cpu);
    epoch.take_reported_step(points.rows(), Epoch::Loss::sum, loss, epoch.schedule_factor(0), 1);
  }

 private:
  double exaggeration_after(Index epochs) const {
    constexpr double early_factor = 6;
    const auto early_epochs = static_cast<double>(options_.integer("early_epochs"));
    const double left =
        std::max(0.0, early_epochs - static_cast<double>(epochs)) / std::max(1.0, early_epochs);
    return options_.number("exaggeration") * std::pow(early_factor, left);
  }

  Tensor rows_;
  Options options_;
  NeighbourLoss loss_;
};

}  // namespace

std::unique_ptr<MapObjective> make_neighbour_objective(const NeighbourGraph& graph, const Options& options) {
  return std::make_unique<NeighbourObjective>(graph, options);
}

std::vector<Option> neighbour_objective_options() {
  return {
      {"layout", type::non_negative(), "1",
       "The weight on keeping the distances between all rows. At 0 only neighbours count."},
      {"exaggeration", type::positive(), "1",
       "The factor on the attraction of neighbours. At 2 to 4 clusters are tight and far apart, as in UMAP."},
      {"early_epochs", type::integer(0), "80",
       "In so many first epochs that factor falls from 6 times as much."},
      {"theta", type::non_negative(), "1.2",
       "The accuracy of the repulsion, by Barnes and Hut. At 0 it is exact, and takes time in the square of "
       "the rows."}};
}

}  // namespace horo
