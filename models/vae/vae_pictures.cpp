#include <fmt/format.h>

#include <horo/framework/analysis/principal_axes.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/vae/vae_pictures.hpp>

namespace horo {
namespace {

constexpr Index gallery_columns = 12;

Tensor interpolations(const Tensor& centres) {
  constexpr Index most_paths = 4;
  std::vector<double> fractions(gallery_columns);
  for (Index i = 0; i < gallery_columns; ++i) fractions[i] = static_cast<double>(i) / (gallery_columns - 1);
  const auto centre = [&](Index row) { return gather_rows(centres, std::vector{row % centres.rows()}); };
  std::vector<Tensor> paths;
  for (Index path = 0; path < std::min(most_paths, divide_up(centres.rows(), 2)); ++path)
    paths.push_back(centres.manifold()->geodesic(centre(2 * path), centre(2 * path + 1),
                                                 Tensor({gallery_columns}, fractions)));
  return concatenate(paths, 0);
}

// A grid on the disk, or on a square holding nearly all points, in the plane of their two principal axes.
Gallery latent_map(const VaeViews& views, const Tensor& points) {
  constexpr int side = 17;
  const Manifold& manifold = *points.manifold();
  const Tensor vectors = cast(manifold.to_tangent(points), DType::float64);
  const Index dim = vectors.width();
  const Tensor axes = dim > 2 ? principal_axes(vectors - mean(vectors, 0), 2).axes
                              : slice(Tensor::identity(2, DType::float64), 1, 0, dim);
  Gallery gallery{
      .image = views.image, .columns = side, .in_disk = manifold.has(Ability::hyperbolic_coordinates)};
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const double x = (2 * column + 1.0) / side - 1;
      const double y = 1 - (2 * row + 1.0) / side;
      if (gallery.in_disk && std::hypot(x, y) > 0.93) continue;
      gallery.places.insert(gallery.places.end(), {x, y});
    }
  }
  const Tensor positions({std::ssize(gallery.places) / 2, 2}, gallery.places);
  std::vector<double> radii = norm(linear(vectors, axes)).to_vector();
  std::ranges::sort(radii);
  const Tensor in_plane = gallery.in_disk ? poincare()->to_tangent(positions) / std::sqrt(manifold.c())
                                          : positions * radii[radii.size() * 98 / 100];
  gallery.shades = views.decode(manifold.from_tangent(cast(matmul(in_plane, axes), points.dtype())));
  return gallery;
}

}  // namespace

std::vector<Picture> vae_galleries(const VaeViews& views, const Tensor& points) {
  const auto grid = [&](const Tensor& shades, Index columns = gallery_columns) {
    return Gallery{shades, views.image, columns};
  };
  return {
      {"latent_map", "The decoded latent space",
       fmt::format(
           "Each tile is decoded from the point where it lies{}.",
           points.width() > 2 ? ", in the plane through the origin along the two principal axes" : ""),
       latent_map(views, points)},
      {"reconstructions", "Reconstructions",
       "Input rows (held-out ones, if there are any), above the decoding of their latent centres.",
       grid(concatenate({views.shades, views.decode(views.centres)}, 0), views.shades.rows())},
      {"samples", "Samples", "Decoded draws from the prior.", grid(views.decode(views.draws))},
      {"interpolations", "Interpolations", "Each line follows the geodesic between two of those rows.",
       grid(views.decode(interpolations(views.centres)))},
  };
}

}  // namespace horo
