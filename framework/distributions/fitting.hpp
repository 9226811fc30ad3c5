#pragma once

#include <functional>
#include <optional>

#include <horo/framework/distributions/mixture.hpp>

// Maximum likelihood for isotropic distributions and their mixtures, on points [n, d] of any
// geometry. The work is in float64, is linear in n, and is not recorded. Weights are [n], not
// negative, and equal if not given.

namespace horo {

/// How a distribution is fitted.
struct FitSettings {
  Family family = Family::moebius;
  /// Newton's method takes a few steps. The gradient flow takes dozens, and needs no d × d matrix.
  enum class Method : std::uint8_t { newton, gradient_flow } method = Method::newton;
  /// A Gamma prior on s - least_concentration, with a shape of at least 1. These values make it flat.
  double prior_shape = 1;
  double prior_rate = 0;
  /// A ceiling on s. With neither it nor a prior, points that are all equal are refused.
  std::optional<double> largest_s = std::nullopt;
};

/// The conformal barycentre, [d]: moving it to the origin gives the points a mean of zero. It is the
/// maximum-likelihood centre.
Tensor conformal_barycentre(const Tensor& points, const Tensor& weights = {},
                            const FitSettings& settings = {});

/// The parameters of one distribution. `isotropic_distribution`, Moebius and Bergman take them.
struct FittedDistribution {
  Tensor centre;
  double s;
};

/// For the strength of a prior, a weight of 1 counts as one point.
FittedDistribution fit_distribution(const Tensor& points, const Tensor& weights = {},
                                    const FitSettings& settings = {});

class PointCloud;

/// Expectation-maximisation. Its objective is the log-likelihood plus the log-prior of each s, divided by n.
class MixtureFitter {
 public:
  /// The settings need a prior or a ceiling, since a component may collapse onto a single point.
  MixtureFitter(const Tensor& points, const FitSettings& settings);
  ~MixtureFitter();
  MixtureFitter(const MixtureFitter&) = delete;
  MixtureFitter& operator=(const MixtureFitter&) = delete;

  /// Centres by greedy k-means++ in geodesic distance (Arthur and Vassilvitskii 2007), each fitted to the
  /// points that are nearest to it.
  Mixture start(Index components, Random& random) const;
  /// One EM iteration, which never lowers the objective. Returns the objective from before it.
  double improve(Mixture& mixture) const;
  /// The best of several starts, each improved until a round gains less than `tolerance`. `between_rounds`
  /// may throw to stop it.
  Mixture best_of(
      Index restarts, Index components, double tolerance, Random& random,
      const std::function<void()>& between_rounds = [] {}) const;
  double objective(const Mixture& mixture) const;
  /// The Bayesian information criterion, for densities on the Riemannian volume. Lower is better.
  double bic(const Mixture& mixture) const;

 private:
  /// Fills responsibilities [k, n], and returns the summed log-likelihood.
  double expect(const Mixture& mixture, const Tensor& responsibilities) const;
  Mixture maximise(const Mixture& mixture, const Tensor& responsibilities, int most_steps) const;
  double with_prior(const Mixture& mixture, double log_likelihood) const;

  std::unique_ptr<const PointCloud> cloud_;
  FitSettings settings_;
};

}  // namespace horo
