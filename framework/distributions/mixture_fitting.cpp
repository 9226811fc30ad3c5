#include <algorithm>
#include <numeric>

#include <horo/framework/backend/cpu/vector_math.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/core/weighted_draw.hpp>
#include <horo/framework/distributions/weighted_fit.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

std::vector<double> squared_distances_from(const PointCloud& cloud, const PointCloud::Point& centre) {
  std::vector<double> squares(cloud.size());
  parallel_for(cloud.size(), PointCloud::chunk, [&](Index begin, Index end) {
    cloud.energies(centre, begin, end, &squares[begin]);
    for (Index i = begin; i < end; ++i) squares[i] = cloud.squared_distance_of(squares[i]);
  });
  return squares;
}

std::vector<PointCloud::Point> centres_in(const PointCloud& cloud, const Mixture& mixture) {
  std::vector<PointCloud::Point> centres;
  centres.reserve(mixture.size());
  for (Index k = 0; k < mixture.size(); ++k)
    centres.push_back(cloud.from_stored(slice(mixture.centres, 0, k, k + 1)));
  return centres;
}

Tensor responsibilities_for(const PointCloud& cloud, Index components) {
  return Tensor::empty({components, cloud.size()}, DType::float64);
}

}  // namespace

MixtureFitter::MixtureFitter(const Tensor& points, const FitSettings& settings)
    : cloud_(std::make_unique<PointCloud>(points, settings.family)), settings_(settings) {
  check_fit_settings(*cloud_, settings);
  if (settings.prior_rate == 0 && !settings.largest_s)
    throw InputError(
        "a mixture: received no prior_rate and no largest_s, expected one, so that no component collapses");
}

MixtureFitter::~MixtureFitter() = default;

Mixture MixtureFitter::start(Index components, Random& random) const {
  const PointCloud& cloud = *cloud_;
  if (components < 1 || components > cloud.size())
    throw InputError("received {}, expected from 1 to as many as the {}", counted(components, "component"),
                     counted(cloud.size(), "point"));
  std::vector<PointCloud::Point> centres{cloud.point(random.below(cloud.size()))};
  std::vector<double> nearest = squared_distances_from(cloud, centres[0]);
  std::vector<Index> owner(cloud.size());
  const int trials = 2 + static_cast<int>(std::log(components));
  for (Index k = 1; k < components; ++k) {
    if (std::ranges::max(nearest) == 0) {
      throw InputError("received {}, expected at most as many as the {}", counted(components, "component"),
                       counted(k, "distinct point"));
    }
    const WeightedDraw draw(nearest);
    std::vector<double> best;
    double least_total = INFINITY;
    centres.emplace_back();
    for (int trial = 0; trial < trials; ++trial) {
      PointCloud::Point candidate = cloud.point(draw(random));
      std::vector<double> squares = squared_distances_from(cloud, candidate);
      for (Index i = 0; i < cloud.size(); ++i) squares[i] = std::min(squares[i], nearest[i]);
      if (const double total = kernels::sum(squares.data(), cloud.size()); total < least_total) {
        least_total = total;
        best = std::move(squares);
        centres.back() = std::move(candidate);
      }
    }
    for (Index i = 0; i < cloud.size(); ++i) owner[i] = best[i] < nearest[i] ? k : owner[i];
    nearest = std::move(best);
  }
  const Tensor responsibilities = Tensor::zeros({components, cloud.size()}, DType::float64);
  for (Index i = 0; i < cloud.size(); ++i) responsibilities.set(owner[i] * cloud.size() + i, 1);
  constexpr int first_steps = 5;
  return maximise({{}, cloud.stored(centres), Tensor::zeros({components}, DType::float64), cloud.family()},
                  responsibilities, first_steps);
}

double MixtureFitter::expect(const Mixture& mixture, const Tensor& responsibilities) const {
  const PointCloud& cloud = *cloud_;
  const std::vector<PointCloud::Point> centres = centres_in(cloud, mixture);
  return parallel_sum(cloud.size(), PointCloud::chunk, [&](Index begin, Index end) {
    const Index count = end - begin;
    const auto row = [&](Index k) { return responsibilities.data<double>() + k * cloud.size() + begin; };
    std::vector<double> peaks(count, -std::numeric_limits<double>::infinity());
    for (Index k = 0; k < mixture.size(); ++k) {
      const double s = mixture.s.at(k);
      const double log_coefficient = mixture.log_weights.at(k) + cloud.log_normaliser(s - cloud.least_s());
      double* joint = row(k);
      cloud.energies(centres[k], begin, end, joint);
      for (Index i = 0; i < count; ++i) joint[i] = log_coefficient - s * joint[i];
      for (Index i = 0; i < count; ++i) peaks[i] = std::max(peaks[i], joint[i]);
    }
    // Anything lower is as good as zero, and would hit the slow paths of exp and of denormal numbers.
    constexpr double lowest_exponent = -300;
    std::vector<double> totals(count);
    for (Index k = 0; k < mixture.size(); ++k) {
      double* probabilities = row(k);
      for (Index i = 0; i < count; ++i)
        probabilities[i] = std::max(probabilities[i] - peaks[i], lowest_exponent);
      kernels::exp(probabilities, probabilities, count);
      for (Index i = 0; i < count; ++i) totals[i] += probabilities[i];
    }
    for (Index k = 0; k < mixture.size(); ++k)
      std::transform(row(k), row(k) + count, totals.begin(), row(k), std::divides());
    kernels::log(totals.data(), totals.data(), count);
    return kernels::sum(peaks.data(), count) + kernels::sum(totals.data(), count);
  });
}

Mixture MixtureFitter::maximise(const Mixture& mixture, const Tensor& responsibilities,
                                int most_steps) const {
  // A component with less weight than this has nothing to learn from, and stays as it is.
  constexpr double least_total = 1e-6;
  const PointCloud& cloud = *cloud_;
  std::vector<PointCloud::Point> centres = centres_in(cloud, mixture);
  const Tensor totals = sum(responsibilities, 1);
  const Tensor s = mixture.s.clone();
  parallel_tasks(mixture.size(), [&](Index k) {
    const double total = totals.at(k);
    if (total < least_total) return;
    const PointCloud::View view =
        descend_to_barycentre(cloud, centres[k], responsibilities.data<double>() + k * cloud.size(), total,
                              settings_.method, most_steps);
    centres[k] = view.centre;
    s.set(k, best_concentration(cloud, total, view.energy, settings_));
  });
  return {log(totals / sum(totals)), cloud.stored(centres), s, cloud.family()};
}

double MixtureFitter::with_prior(const Mixture& mixture, double log_likelihood) const {
  double total = log_likelihood;
  for (const double s : mixture.s.to_vector()) {
    const double beta = s - cloud_->least_s();
    total += (settings_.prior_shape - 1) * std::log(beta) - settings_.prior_rate * beta;
  }
  return total / static_cast<double>(cloud_->size());
}

// One Newton step for each centre is enough: it is nearly exact, and the
// responsibilities change again anyway.
double MixtureFitter::improve(Mixture& mixture) const {
  constexpr int flow_steps = 10;
  const Tensor responsibilities = responsibilities_for(*cloud_, mixture.size());
  const double before = with_prior(mixture, expect(mixture, responsibilities));
  mixture =
      maximise(mixture, responsibilities, settings_.method == FitSettings::Method::newton ? 1 : flow_steps);
  return before;
}

Mixture MixtureFitter::best_of(Index restarts, Index components, double tolerance, Random& random,
                               const std::function<void()>& between_rounds) const {
  constexpr int most_rounds = 1000;
  Mixture best;
  double best_objective = -std::numeric_limits<double>::infinity();
  for (Index restart = 0; restart < (components == 1 ? 1 : std::max<Index>(restarts, 1)); ++restart) {
    Mixture mixture = start(components, random);
    double reached = improve(mixture);
    for (int round = 1; round < most_rounds; ++round) {
      between_rounds();
      const double before = std::exchange(reached, improve(mixture));
      if (reached - before < tolerance) break;
    }
    if (restart > 0 && reached <= best_objective) continue;
    best = mixture;
    best_objective = reached;
  }
  return best;
}

double MixtureFitter::objective(const Mixture& mixture) const {
  return with_prior(mixture, expect(mixture, responsibilities_for(*cloud_, mixture.size())));
}

double MixtureFitter::bic(const Mixture& mixture) const {
  const auto free_parameters = static_cast<double>(mixture.size() * (cloud_->dim() + 2) - 1);
  return free_parameters * std::log(cloud_->size()) -
         2 * expect(mixture, responsibilities_for(*cloud_, mixture.size()));
}

}  // namespace horo
