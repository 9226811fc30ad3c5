#pragma once

#include <horo/framework/ops/row_formula.hpp>
#include <horo/models/dlme/dlme_loss.hpp>

// Internal: the parts of DLME that are compiled for either device.
namespace horo::kernels {

/// k = height·(1 + square / ν)^-power. The folded kernel is 2k - k².
struct StudentKernel {
  StudentKernel(const DlmeLoss& loss, double nu);

  HORO_HOST_DEVICE auto operator()(const auto& square) const {
    const auto plain = height * exp(-power * log(1.0 + square * inverse_nu));
    return is_folded ? plain * (2.0 - plain) : plain;
  }

  double inverse_nu;
  bool is_folded;
  double height;
  double power;
};

/// The cross-entropy of one pair of rows of a batch. It reads their squared distances in z and in y, the
/// scale of z, how many places lie between them, and what each adds to the first distance if it is a copy.
struct DlmePairLoss {
  static constexpr RowLayout layout{.scalars = 6};
  DlmeLoss loss;
  StudentKernel of_y, of_z;
  double half;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    using Number = std::decay_t<decltype(row.values[0])>;
    const auto& [z_square, y_square, scale, apart, first_extra, second_extra] = row.values;
    const auto for_partners = [&, distance = apart](double value, double otherwise) {
      return select(distance < half, otherwise, select(distance > half, otherwise, Number(value)));
    };
    const Number p = loss.form == DlmeLoss::Form::contrastive ? for_partners(1, 0)
                     : loss.form == DlmeLoss::Form::published
                         ? of_y(y_square * for_partners(loss.alpha * loss.alpha, 1))
                         : of_y(y_square + first_extra + second_extra);
    const Number q = of_z(scale * scale * z_square);
    const Number term = -(p * log(q + loss.eps()) + (1.0 - p) * log(1.0 - q + loss.eps()));
    return std::array{loss.form == DlmeLoss::Form::released ? term : select(apart > 0.0, term, 0.0)};
  }
};

/// Bilinear interpolation of images, each with its own zoom and offset.
struct ResampleImages {
  /// Output pixel i of an axis lies at middle + offset + zoom·(i - middle), clamped to the image's edge.
  struct Sampling {
    double zoom, offset;
  };
  struct Tap {
    Index below, above;
    double weight;
  };

  double* out;
  const double* in;
  /// Down and then across, for each image.
  const Sampling* samplings;
  Index height, width, channels;

  HORO_HOST_DEVICE static Tap tap(const Sampling& sampling, Index i, Index size) {
    const double middle = static_cast<double>(size - 1) / 2;
    const double wanted = middle + sampling.offset + sampling.zoom * (static_cast<double>(i) - middle);
    const double position = wanted < 0 ? 0 : wanted > 2 * middle ? 2 * middle : wanted;
    const auto below = static_cast<Index>(position);
    return {below, below + 1 < size ? below + 1 : below, position - static_cast<double>(below)};
  }

  /// An item is a line of an image.
  HORO_HOST_DEVICE void operator()(Index line) const {
    const Index image = line / height;
    const Tap y = tap(samplings[2 * image], line % height, height);
    const auto mixed = [](double a, double b, double weight) { return a + weight * (b - a); };
    for (Index j = 0; j < width; ++j) {
      const Tap x = tap(samplings[2 * image + 1], j, width);
      for (Index k = 0; k < channels; ++k) {
        const auto in_line = [&](Index source) {
          const double* values = in + (image * height + source) * width * channels + k;
          return mixed(values[x.below * channels], values[x.above * channels], x.weight);
        };
        out[(line * width + j) * channels + k] = mixed(in_line(y.below), in_line(y.above), y.weight);
      }
    }
  }
};

}  // namespace horo::kernels
