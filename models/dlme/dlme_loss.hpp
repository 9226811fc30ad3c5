#pragma once

#include <numbers>

#include <horo/framework/config/options.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// The loss of Zang et al. (2022): the mean two-way cross-entropy between similarities p of structure vectors
/// y and similarities q of embedded points z, over all pairs of a batch. Rows B ... 2B - 1 are augmented
/// copies of the first B.
struct DlmeLoss {
  enum class Form : std::uint8_t {
    /// The authors' code: a squared and folded kernel, with p from the clean rows alone.
    released,
    /// The paper: Student's density, with the distance of a row from its copy shortened by α.
    published,
    /// The released q, with p = 1 for a row and its copy and 0 otherwise.
    contrastive
  };
  Form form = Form::released;
  double nu_y = 100;
  double nu_z = 0.01;
  double alpha = 0.01;
  /// The height of the released kernel.
  double tau = 2 * std::numbers::pi;

  /// Added inside the logarithms.
  constexpr double eps() const { return form == Form::published ? 0 : 1e-5; }

  static std::vector<Option> options();
  static DlmeLoss from(const Options& options);

  /// One fused op, for y [2B, k] and points z [2B, d]. Distances in z are multiplied by `scale`, a float64
  /// constant.
  Tensor operator()(const Tensor& y, const Tensor& z, const Tensor& scale = Tensor::scalar(1)) const;
  /// Its plain version, from a row formula, which the GPU runs.
  Tensor by_formula(const Tensor& y, const Tensor& z, const Tensor& scale) const;
};

}  // namespace horo
