#include <horo/framework/core/error.hpp>
#include <horo/framework/distributions/moebius.hpp>
#include <horo/framework/distributions/normal.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/vae/latent.hpp>

namespace horo {
namespace {

// Keeps logarithms finite, and s within what its type can tell apart.
constexpr double least_deviation = 1e-4;

// A Möbius tail falls like exp(-β·√c·distance). From this β on, fewer than 1e-8 of the draws about the origin
// reach the boundary in two dimensions.
double least_beta(DType dtype) { return dtype == DType::float32 ? 2 : 1; }

}  // namespace

std::vector<Option> Latent::options() {
  return {
      {"dim", type::integer(1, 4096), "2", "The dimension of the latent space."},
      {"latent", type::choice({"auto", "moebius", "wrapped_normal"}), "auto",
       "The family of the posterior. auto is moebius in a curved space, and the usual diagonal normal in "
       "flat "
       "space, where moebius is the isotropic normal."},
      {"prior", type::choice({"fixed", "learned", "mixture"}), "fixed",
       "A law of that family about the origin, with a fixed or a learned width; or a learned mixture of "
       "Möbius laws."},
      {"prior_deviation", type::positive(), "1",
       "The prior's standard deviation along an axis, roughly so for a Möbius law."},
      {"prior_s", type::positive(), Option::unset,
       "The s of a Möbius prior, in place of that. It is above dim - 1."},
      {"components", type::integer(1, 1000), "10", "The laws in a mixture prior."},
  };
}

Latent::Latent(const LayerContext& context, const Options& options)
    : Layer(context),
      is_isotropic_(options.text("latent") == "auto" ? !context.manifold->is_flat()
                                                     : options.text("latent") == "moebius"),
      prior_deviation_(options.number("prior_deviation")) {
  const Manifold& manifold = *context.manifold;
  const Index dim = options.integer("dim");
  gives({dim, context.manifold});
  const LayerContext of_vectors = context.taking({input().dim});
  centre_head_ = &add_child("centre", std::make_unique<Linear>(of_vectors, dim));
  spread_head_ = &add_child("spread", std::make_unique<Linear>(of_vectors, is_isotropic_ ? 1 : dim));

  if (options.has("prior_s")) prior_s_ = options.number("prior_s");
  if (const double least = least_concentration(manifold, dim); prior_s_ && *prior_s_ <= least)
    throw InputError("{}: received {}, expected more than dim - 1 = {}", options.where("prior_s"), *prior_s_,
                     least);
  const std::string& prior = options.text("prior");
  if (prior_s_ && !is_isotropic_ && prior != "mixture")
    throw InputError("{}: received {} for a normal prior, expected prior_deviation, or model.latent=moebius",
                     options.where("prior_s"), *prior_s_);
  if (prior != "mixture") {
    log_widths_ = Tensor::scalar(0, context.dtype);
    if (prior == "learned") log_widths_ = add_parameter("prior.log_width", log_widths_);
    return;
  }
  // Together the components start about as wide as a single prior.
  const Index count = options.integer("components");
  log_widths_ = add_parameter("prior.log_widths", Tensor::full({count}, std::log(0.6), context.dtype));
  weight_logits_ = add_parameter("prior.weight_logits", Tensor::zeros({count}, context.dtype));
  centres_ = add_parameter("prior.centres",
                           manifold.from_tangent(Tensor::normal({count, dim}, 0.8 * prior_deviation_,
                                                                *context.random, context.dtype)));
}

std::unique_ptr<Distribution> Latent::posterior(const Tensor& encoded, const Pass& pass) {
  const Manifold& manifold = *output().manifold;
  const Tensor features = input().to_vectors(encoded);
  const Tensor centre = manifold.from_tangent(centre_head_->forward(features, pass));
  const Tensor deviation = softplus(spread_head_->forward(features, pass)) + least_deviation;
  if (!is_isotropic_) return std::make_unique<Normal>(centre, deviation);
  const double floor = manifold.is_flat() ? 0 : least_beta(centre.dtype());
  return isotropic_distribution(centre,
                                floor + concentration_for(square(sum(deviation, 1)), manifold, output().dim));
}

Tensor Latent::prior_s() const {
  const Manifold& manifold = *output().manifold;
  const Tensor widening = exp(2 * cast(log_widths_, DType::float64));
  if (!prior_s_)
    return concentration_for(prior_deviation_ * prior_deviation_ * widening, manifold, output().dim);
  const double least = least_concentration(manifold, output().dim);
  return least + (*prior_s_ - least) / widening;
}

std::unique_ptr<Distribution> Latent::single_prior() const {
  const Tensor origin = Tensor::zeros({output().dim}, log_widths_.dtype()).on(output().manifold);
  if (is_isotropic_) return isotropic_distribution(origin, prior_s());
  return std::make_unique<Normal>(origin, prior_deviation_ * exp(log_widths_));
}

Mixture Latent::mixture_prior() const { return {log_softmax(weight_logits_), centres_, prior_s()}; }

Tensor Latent::log_ratio(const Distribution& posterior, const Tensor& offsets, const Tensor& points) const {
  const Tensor of_prior = centres_.defined()
                              ? mixture_prior().log_density(points)
                              : single_prior()->log_density_at(output().manifold->to_tangent(points));
  return of_prior - posterior.log_density_at(offsets);
}

Tensor Latent::kl(const Distribution& posterior, const Tensor& offsets, const Tensor& points) const {
  const std::optional<Tensor> exact = centres_.defined() ? std::nullopt : posterior.exact_kl(*single_prior());
  return exact ? *exact : -log_ratio(posterior, offsets, points);
}

Tensor Latent::sample_prior(Index count, Random& random) const {
  return centres_.defined() ? mixture_prior().sample(count, random) : single_prior()->sample(count, random);
}

std::vector<std::string> Latent::uncertainty_names() const {
  if (is_isotropic_) return {"s", "radius_95"};
  std::vector<std::string> names;
  for (Index axis = 1; axis <= output().dim; ++axis) names.push_back(fmt::format("deviation{}", axis));
  return names;
}

Tensor Latent::uncertainty(const Distribution& posterior) const {
  const auto* normal = dynamic_cast<const Normal*>(&posterior);
  if (!is_isotropic_) return normal->deviation();
  const Tensor s = normal != nullptr
                       ? concentration_for(square(normal->deviation()), posterior.manifold(), output().dim)
                       : as_column(dynamic_cast<const Moebius&>(posterior).s());
  const Tensor radii = posterior.radial_quantile(Tensor::scalar(0.95));
  return concatenate({cast(s, radii.dtype()), as_column(radii)}, 1);
}

}  // namespace horo
