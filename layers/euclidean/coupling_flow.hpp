#pragma once

#include <horo/layers/sequential.hpp>

namespace horo {

/// The result of an invertible map, and ln of its Jacobian determinant at each vector.
struct Flowed {
  Tensor vectors;
  Tensor log_stretch;
};

/// An affine coupling (Dinh et al. 2017). A network reads the kept axes, and gives each of the others a shift
/// and a stretch between 1/e and e. It starts as the identity. On the offsets of points, it is the tangent
/// coupling of Bose et al. (2020).
class Coupling : public Layer {
 public:
  /// `kept` has a 1 or a 0 for each axis. `fill` adds the network's hidden layers.
  Coupling(const LayerContext& context, const std::vector<double>& kept, const AddLayers& fill);

  Tensor forward(const Tensor& x, const Pass& pass) override { return push(x, pass).vectors; }
  Flowed push(const Tensor& x, const Pass& pass);
  Flowed pull(const Tensor& y, const Pass& pass);

 private:
  /// ln of the stretches, and the shifts.
  std::pair<Tensor, Tensor> conditions(const Tensor& x, const Pass& pass);

  Layer* hidden_;
  Tensor kept_;
  Tensor weight_;
  Tensor bias_;
};

/// A sequence of couplings that keep different axes in turn, so that each axis comes to depend on all.
class CouplingFlow : public Layer {
 public:
  CouplingFlow(const LayerContext& context, Index couplings, const AddLayers& fill);

  Tensor forward(const Tensor& x, const Pass& pass) override;
  /// The inverse of `forward`.
  Flowed pull(const Tensor& y, const Pass& pass);

 private:
  std::vector<Coupling*> couplings_;
};

}  // namespace horo
