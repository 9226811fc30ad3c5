#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/vae/latent.hpp>

namespace horo {
namespace {

// Keeps logarithms finite, and s within the precision of its type.
constexpr double least_deviation = 1e-4;

}  // namespace

std::vector<Option> Latent::options() {
  return {
      {"dim", type::integer(1, 4096), "2", "The dimension of the latent space."},
      {"latent", type::component(LatentKind::name), "auto", "The family of the posterior."},
      {"prior", type::choice({"fixed", "learned", "mixture"}), "fixed",
       "A distribution of that family about the origin, with a fixed or a learned width; or a learned "
       "mixture of Möbius distributions."},
      {"prior_deviation", type::positive(), "1",
       "The prior's standard deviation along an axis; approximate for a Möbius distribution."},
      {"prior_s", type::positive(), Option::unset,
       "The s of a Möbius prior, in place of prior_deviation. It must exceed dim - 1."},
      {"components", type::integer(1, 1000), "10", "The number of components of a mixture prior."},
  };
}

Latent::Latent(const LayerContext& context, const Options& options)
    : Layer(context),
      family_(context.registry->make<LatentKind>(options.section("latent"), *context.manifold)),
      prior_width_{options.number("prior_deviation")} {
  const Manifold& manifold = *context.manifold;
  const Index dim = options.integer("dim");
  gives({dim, context.manifold});
  const LayerContext of_vectors = context.taking({input().dim});
  centre_head_ = &add_child("centre", std::make_unique<Linear>(of_vectors, dim));
  deviation_head_ =
      &add_child("spread", std::make_unique<Linear>(of_vectors, family_->is_isotropic() ? 1 : dim));

  const std::string& prior = options.text("prior");
  if (prior == "mixture" && !manifold.is_flat())
    manifold.require(Ability::hyperbolic_coordinates, options.where("prior"));
  if (options.has("prior_s")) {
    const double s = prior_width_.s.emplace(options.number("prior_s"));
    if (!family_->takes_prior_s() && prior != "mixture")
      throw InputError(
          "{}: received {} for a normal prior, expected prior_deviation, or model.latent=moebius",
          options.where("prior_s"), s);
    if (const double least = least_concentration(manifold, dim); s <= least)
      throw InputError("{}: received {}, expected more than dim - 1 = {}", options.where("prior_s"), s,
                       least);
  }

  Tensor& log_scale = prior_width_.log_scale;
  if (prior != "mixture") {
    log_scale = Tensor::scalar(0, context.dtype);
    if (prior == "learned") log_scale = add_parameter("prior.log_width", log_scale);
    return;
  }
  // Together the components start about as wide as a single prior.
  const Index count = options.integer("components");
  log_scale = add_parameter("prior.log_widths", Tensor::full({count}, std::log(0.6), context.dtype));
  weight_logits_ = add_parameter("prior.weight_logits", Tensor::zeros({count}, context.dtype));
  centres_ = add_parameter("prior.centres",
                           manifold.from_tangent(Tensor::normal({count, dim}, 0.8 * prior_width_.deviation,
                                                                *context.random, context.dtype)));
}

std::unique_ptr<Distribution> Latent::posterior(const Tensor& encoded, const Pass& pass) {
  const Tensor features = input().to_vectors(encoded);
  const Tensor centres = output().from_vectors(centre_head_->forward(features, pass));
  return family_->posterior(centres, deviations(features, pass));
}

Tensor Latent::deviations(const Tensor& features, const Pass& pass) {
  return softplus(deviation_head_->forward(features, pass)) + least_deviation;
}

std::unique_ptr<Distribution> Latent::single_prior() const {
  const Tensor origin = Tensor::zeros({output().dim}, prior_width_.log_scale.dtype()).on(output().manifold);
  return family_->prior(origin, prior_width_);
}

Mixture Latent::mixture_prior() const {
  return {log_softmax(weight_logits_), centres_,
          prior_width_.concentration(*output().manifold, output().dim)};
}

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

Tensor Latent::uncertainty(const Tensor& encoded) {
  return family_->uncertainty(*posterior(encoded, {}), deviations(input().to_vectors(encoded), {}));
}

}  // namespace horo
