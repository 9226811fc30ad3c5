
#include <horo/framework/core/text.hpp>
#include <horo/framework/distributions/point_cloud.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/density/density_model.hpp>

namespace horo {
namespace {

// Loose, since a restart need only run far enough to show which optimum it is approaching.
constexpr double search_tolerance = 1e-4;
// The prior's default rate, as a fraction of the mean energy of all points under a single distribution. A
// component that collapses onto one point is then about 30 times narrower than the data, whatever their
// scale, and a component with many points is hardly affected.
constexpr double default_prior_fraction = 1e-3;

Family family_from(const Options& options) {
  return options.text("family") == "bergman" ? Family::bergman : Family::moebius;
}

Mixture heaviest_first(const Mixture& mixture) {
  std::vector<Index> order = indices(mixture.size());
  std::ranges::stable_sort(order, std::greater(), [&](Index k) { return mixture.log_weights.at(k); });
  return {gather_rows(mixture.log_weights, order), gather_rows(mixture.centres, order),
          gather_rows(mixture.s, order), mixture.family};
}

// The first epoch searches over restarts and component counts. Each later one is an EM iteration on the best.
class MixtureModel final : public DensityModel {
 public:
  MixtureModel(const Options& options, const ModelContext& context)
      : DensityModel(options, context, family_from(options)) {}

  std::vector<Parameter> parameters() const override { return {}; }
  Index parameter_count() const override { return mixture_.size() * (dim() + 2) - 1; }

  Archive save_state() const override {
    Archive state;
    state.put("log_weights", mixture_.log_weights);
    state.put("centres", mixture_.centres);
    state.put("s", mixture_.s);
    state.put("bic_by_size", Tensor({std::ssize(bic_by_size_)}, bic_by_size_));
    state.put_number("converged", converged_ ? 1 : 0);
    return state;
  }

  void load_state(const Archive& state) override {
    mixture_ = {state.tensor("log_weights").clone(), state.tensor("centres").clone().on(context().manifold),
                state.tensor("s").clone(), family_from(options())};
    bic_by_size_ = state.tensor("bic_by_size").to_vector();
    converged_ = state.integer("converged") != 0;
  }

  void train(Epoch& epoch) override {
    if (epoch.training().epochs_done == 0) search(epoch);
    const double before = fitter_->improve(mixture_);
    const double after = fitter_->objective(mixture_);
    mixture_ = heaviest_first(mixture_);
    converged_ = after - before < options().number("tolerance");
    epoch.report(count_, -(after + mean_log_volume_) * static_cast<double>(count_), 1);
  }

  bool has_converged() const override { return converged_; }
  std::string monitored_metric() const override { return "last"; }

  Metrics evaluate() override {
    Metrics metrics = DensityModel::evaluate();
    metrics["components"] = static_cast<double>(mixture_.size());
    metrics["bic"] = bic_of(mixture_);
    return metrics;
  }

  std::map<std::string, Frame> result_frames() override {
    warn_of_poor_fit();
    std::vector<double> weights(mixture_.size());
    for (Index k = 0; k < mixture_.size(); ++k) weights[k] = weight(k);
    const Tensor centres = ambient_values(mixture_.centres);
    Frame frame;
    frame.add_numbers("weight", weights)
        .add_numbers("s", mixture_.s.to_vector())
        .add_matrix(coordinate_names(dim(), centres.width()), centres);
    return {{"components.tsv", frame}};
  }

  std::vector<Picture> pictures(const Embedding& points) override {
    std::vector<Picture> all = DensityModel::pictures(points);
    const Tensor radii = context().manifold->radius(mixture_.centres);
    const Tensor medians = mixture_.components()->radial_quantile(Tensor::scalar(0.5));
    TextRows rows{{"component", "weight", "s", "distance from the origin", "median radius"}};
    for (Index k = 0; k < mixture_.size(); ++k) {
      rows.push_back({std::to_string(k + 1)});
      for (const double value : {weight(k), mixture_.s.at(k), radii.at(k), medians.at(k)})
        rows.back().push_back(fmt::format("{:.4g}", value));
    }
    all.push_back({"components", "Components", "", rows});
    if (bic_by_size_.size() > 1) {
      Series series{"", bic_by_size_, bic_by_size_};
      std::iota(series.x.begin(), series.x.end(), 1);
      all.push_back(
          {"bic", "BIC by number of components", "Lower is better.", Chart{"components", "BIC", {series}}});
    }
    return all;
  }

 private:
  void build() override {}

  void start(const Tensor& points) override {
    count_ = points.rows();
    mean_log_volume_ = mean(log_volume(points)).item();
    FitSettings settings{.family = family_from(options()),
                         .method = options().text("method") == "newton" ? FitSettings::Method::newton
                                                                        : FitSettings::Method::gradient_flow,
                         .prior_shape = options().number("prior_shape"),
                         .largest_s = options().number("largest_s")};
    settings.prior_rate = options().has("prior_rate")
                              ? options().number("prior_rate")
                              : default_prior_fraction * mean_energy(points, settings.family);
    try {
      fitter_.emplace(points, settings);
      Random random(context().data.seed, "weights");
      mixture_ = fitter_->start(options().integer("components"), random);
    } catch (const InputError& error) {
      throw InputError("{}: {}{}", options().where(), error.what(),
                       fitter_ ? " for training; lower model.components" : "");
    }
  }

  static double mean_energy(const Tensor& points, Family family) {
    const PointCloud cloud(points, family);
    const std::vector<double> weights(cloud.size(), 1);
    return cloud
        .view(cloud.from_stored(conformal_barycentre(points, {}, {.family = family})), weights.data(),
              static_cast<double>(cloud.size()), false)
        .energy;
  }

  void search(Epoch& epoch) {
    const Index most = options().integer("components");
    const Index fewest = options().flag("bic") ? 1 : most;
    std::vector<double> scores;
    for (Index size = fewest; size <= most; ++size) {
      const double progress = static_cast<double>(size - fewest) / static_cast<double>(most - fewest + 1);
      const Mixture fitted = fitter_->best_of(options().integer("restarts"), size, search_tolerance,
                                              epoch.training().random, [&] { epoch.report(0, 0, progress); });
      scores.push_back(bic_of(fitted));
      if (scores.back() == std::ranges::min(scores)) mixture_ = fitted;
    }
    bic_by_size_ = std::move(scores);
  }

  void warn_of_poor_fit() const {
    const Log& log = context().data.log;
    if (!converged_) log.warn("EM has not converged; raise train.epochs to continue it");
    if (bic_by_size_.size() > 1 && mixture_.size() == std::ssize(bic_by_size_))
      log.warn(fmt::format("BIC chose the largest number tried, {}; a larger model.components may be better",
                           mixture_.size()));
    for (Index k = 0; k < mixture_.size(); ++k) {
      if (mixture_.s.at(k) >= options().number("largest_s")) {
        log.warn(fmt::format("component {} is held at model.largest_s, so its points are almost identical",
                             k + 1));
      } else if (weight(k) * static_cast<double>(count_) < 2) {
        log.warn(fmt::format("component {} holds fewer than 2 points, so its s comes from the prior", k + 1));
      }
    }
  }

  double weight(Index component) const { return std::exp(mixture_.log_weights.at(component)); }
  double bic_of(const Mixture& mixture) const {
    return fitter_->bic(mixture) - 2 * static_cast<double>(count_) * mean_log_volume_;
  }

  Tensor log_density(const Tensor& points) override { return mixture_.log_density(points); }
  Tensor draw_points(Index count, Random& random) override { return mixture_.sample(count, random); }
  std::optional<Tensor> memberships(const Tensor& points) override { return mixture_.memberships(points); }

  Mixture mixture_;
  std::vector<double> bic_by_size_;
  bool converged_ = false;
  // These three describe the training points.
  std::optional<MixtureFitter> fitter_;
  Index count_ = 0;
  double mean_log_volume_ = 0;
};

}  // namespace

void register_mixture(Registry& registry) {
  registry.add<ModelKind>(
      "mixture", "A mixture of Möbius distributions (isotropic normals in flat space), fitted by EM.",
      {
          {"components", type::integer(1, 1000), "3",
           "The number of components; with bic, the largest number to try."},
          {"bic", type::flag(), "false",
           "Whether to choose the number of components, from 1 up, by the Bayesian information criterion."},
          {"family", type::choice({"moebius", "bergman"}), "moebius",
           "bergman reads columns as alternating real and imaginary parts of points in the complex ball."},
          {"restarts", type::integer(1, 1000), "5", "How many k-means++ starts are tried."},
          {"method", type::choice({"newton", "gradient_flow"}), "newton", "How each centre is found."},
          {"prior_shape", type::positive(), "1",
           "The shape, at least 1, of a Gamma prior on the excess of s over its lower bound."},
          {"prior_rate", type::non_negative(), Option::unset,
           "The rate of that prior. If not set, it is chosen so that a component that collapses onto one "
           "point is about 30 times narrower than the data."},
          {"largest_s", type::positive(), "1e12", "A ceiling on s. The run warns if it is reached."},
          {"tolerance", type::non_negative(), "1e-8",
           "EM stops when an iteration improves the objective by less than this for each point."},
      },
      [](const Options& options, const ModelContext& context) {
        return std::make_unique<MixtureModel>(options, context);
      });
}

}  // namespace horo
