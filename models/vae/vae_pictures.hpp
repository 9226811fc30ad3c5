#pragma once

#include <horo/models/picture.hpp>

namespace horo {

/// The inputs of a VAE's pictures. Shades are rows of the table, scaled to lie from 0 to 1.
struct VaeViews {
  ImageShape image;
  /// Some held-out rows, and their latent centres.
  Tensor shades;
  Tensor centres;
  /// Draws from the prior.
  Tensor draws;
  /// The shades that latent points decode to.
  std::function<Tensor(const Tensor&)> decode;
};

/// Reconstructions, samples, geodesic interpolations, and a decoded grid over the latent space of `points`.
std::vector<Picture> vae_galleries(const VaeViews& views, const Tensor& points);

}  // namespace horo
