#pragma once

#include <cstdint>

namespace horo {

/// What a geometry may offer beyond the base ops of `Manifold`.
/// Code that needs one asks `Manifold::has`, or calls `Manifold::require`.
enum class Ability : std::uint8_t {
  /// One curvature -c everywhere: `curvature`, `c` and `with_c`.
  constant_curvature,
  /// Points are plain vectors, so ordinary arithmetic and the ordinary optimizers apply to them.
  vector_space,
  /// `add(a, ·)` is an isometry, `add(-a, ·)` is its inverse, and `gyration` is defined.
  gyro_operations,
  /// `hyperplane_logits`.
  hyperplanes,
  /// `to` and `from` for the ball, the hyperboloid and the Klein model. Möbius distributions and a learned
  /// curvature need these.
  hyperbolic_coordinates,
  /// `to_spatial` and `from_spatial`, for a curvature -c ≤ 0. Lorentz and HNN++ layers need these.
  lorentz_coordinates,
  /// `log_expansion`, which gives the wrapped normal its density.
  distributions,
  /// The fused loops on ball coordinates apply: the space is flat, or has `hyperbolic_coordinates`. Without
  /// this, ranking and training use the general ops, and mixtures and flows are refused.
  fused_kernels,
  /// Rows are the ball's coordinates for a c of either sign, as in `sphere` and `stereographic`. Their
  /// curvature can
  /// be learned, and embeddings train and rank with fused loops.
  stereographic_coordinates,
  /// A learned c may pass through 0, and so moves by steps in c and not in ln c.
  signed_curvature,
};

}  // namespace horo
