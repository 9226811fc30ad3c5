#include <algorithm>
#include <numbers>
#include <numeric>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/matrix_product.hpp>
#include <horo/framework/backend/cpu/special.hpp>
#include <horo/framework/backend/cpu/symmetric_eigen.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/distributions/point_cloud.hpp>
#include <horo/framework/geometry/hyperbolic/ball_maths.hpp>
#include <horo/framework/geometry/hyperbolic/bergman_ball.hpp>
#include <horo/framework/geometry/hyperbolic/point_table.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

// Points per pass over the axes, few enough for the scratch arrays to stay in the first-level cache.
constexpr Index cloud_block = 256;
using BlockValues = std::array<double, cloud_block>;

double squared_length_of(const PointCloud::Point& point) {
  return std::inner_product(point.begin(), point.end(), point.begin(), 0.0);
}

Tensor ball_form(const Manifold& manifold, const Tensor& points) {
  const PauseTape pause;
  return to_ball_form(manifold, cast(points, DType::float64));
}

}  // namespace

// At most a block of points: coordinate k of point i is at axes[k·stride + i].
struct PointCloud::Columns {
  const double* axes;
  Index stride;
  const double* gaps;
  Index count;
};

PointCloud::PointCloud(const Tensor& points, Family family)
    : manifold_(manifold_of("fitting", points).shared_from_this()),
      dtype_(points.dtype()),
      family_(family),
      dim_(points.width()),
      c_(manifold_->c()),
      least_s_(least_concentration(*manifold_, dim_, family)) {
  if (points.rank() != 2 || points.size() == 0)
    throw InputError("fitting: received points of shape {}, expected [n, d] with at least one",
                     to_string(points.shape()));
  if (family == Family::bergman) require_bergman_ball("a Bergman distribution", *manifold_, dim_);
  const Tensor ball = ball_form(*manifold_, points).detach();
  axes_ = transpose(ball);
  gaps_ = ball::gap_of(dot(ball, ball), c_);
  const std::span<double> gaps = gaps_.values<double>();
  if (const auto bad = std::ranges::find_if(gaps, [](double gap) { return !(gap > 0); }); bad != gaps.end()) {
    throw InputError(
        "fitting: row {}: received a point that is not finite or too far out, expected one of {}",
        bad - gaps.begin() + 1, manifold_->description());
  }
}

PointCloud::Point PointCloud::point(Index index) const {
  return slice(axes_, 1, index, index + 1).to_vector();
}

PointCloud::Point PointCloud::from_stored(const Tensor& centre) const {
  return ball_form(*manifold_, centre).to_vector();
}

Tensor PointCloud::stored(const std::vector<Point>& centres) const {
  const PauseTape pause;
  std::vector<double> values;
  for (const Point& centre : centres) values.insert(values.end(), centre.begin(), centre.end());
  const Tensor ball({std::ssize(centres), dim_}, values);
  return cast(from_ball_form(*manifold_, ball), dtype_).on(manifold_);
}

// Minus the automorphism that swaps the centre with the origin, from the Hermitian
// products that `recentre` computed.
void PointCloud::complex_images(const Point& centre, double centre_gap, const Columns& points,
                                const double* real, const double* imaginary, double* images) const {
  const auto [axes, stride, gaps, count] = points;
  const double root = std::sqrt(centre_gap);
  for (Index k = 0; k < dim_; k += 2) {
    const double a = centre[k] / (1 + root);
    const double b = centre[k + 1] / (1 + root);
    for (Index i = 0; i < count; ++i) {
      const double x = root * (axes[k * stride + i] - centre[k]) + real[i] * a - imaginary[i] * b;
      const double y = root * (axes[(k + 1) * stride + i] - centre[k + 1]) + real[i] * b + imaginary[i] * a;
      const double denominator_real = centre_gap - real[i];
      const double inverse = 1 / (denominator_real * denominator_real + imaginary[i] * imaginary[i]);
      images[k * count + i] = (denominator_real * x - imaginary[i] * y) * inverse;
      images[(k + 1) * count + i] = (denominator_real * y + imaginary[i] * x) * inverse;
    }
  }
}

// `images`, [dim, count], may be null. It receives the points once the centre is moved to the origin.
void PointCloud::recentre(const Point& centre, const Columns& points, double* energies,
                          double* images) const {
  const auto [axes, stride, gaps, count] = points;
  const double c = c_;
  const double centre_gap = ball::gap_of(squared_length_of(centre), c);
  const bool is_complex = family_ == Family::bergman;
  // With w = point - centre: |w|², and the two parts of c times the Hermitian product of w and the centre.
  BlockValues squares{};
  BlockValues real{};
  BlockValues imaginary{};
  for (Index k = 0; k < dim_; ++k) {
    const double* axis = axes + k * stride;
    const double own = centre[k];
    for (Index i = 0; i < count; ++i) squares[i] += (axis[i] - own) * (axis[i] - own);
    if (!is_complex) continue;
    const double turned = k % 2 == 0 ? -centre[k + 1] : centre[k - 1];
    for (Index i = 0; i < count; ++i) real[i] += c * own * (axis[i] - own);
    for (Index i = 0; i < count; ++i) imaginary[i] += c * turned * (axis[i] - own);
  }
  const double unit = (c > 0 ? c : 1) * (is_complex ? centre_gap : 1);
  for (Index i = 0; i < count; ++i)
    energies[i] =
        (unit * squares[i] + real[i] * real[i] + imaginary[i] * imaginary[i]) / (centre_gap * gaps[i]);
  if (c > 0) kernels::log1p(energies, energies, count);
  if (images == nullptr) return;

  if (is_complex) return complex_images(centre, centre_gap, points, real.data(), imaginary.data(), images);
  BlockValues along_centre{};
  BlockValues along_w{};
  for (Index i = 0; i < count; ++i) {
    const ball::Sum<double> sum(centre_gap, gaps[i], squares[i], c);
    along_centre[i] = -sum.along_p;
    along_w[i] = sum.along_w;
  }
  for (Index k = 0; k < dim_; ++k) {
    const double own = centre[k];
    for (Index i = 0; i < count; ++i)
      images[k * count + i] = along_centre[i] * own + along_w[i] * (axes[k * stride + i] - own);
  }
}

void PointCloud::energies(const Point& centre, Index begin, Index end, double* out) const {
  for (Index first = begin; first < end; first += cloud_block) {
    recentre(centre,
             {axes_.data<double>() + first, size(), gaps_.data<double>() + first,
              std::min(cloud_block, end - first)},
             out + (first - begin), nullptr);
  }
}

double PointCloud::squared_distance_of(double energy) const {
  return ball::squared_distance<Lanes>(c_ > 0 ? std::expm1(energy) / c_ : energy, c_)[0];
}

PointCloud::View PointCloud::view(const Point& centre, const double* weights, double total,
                                  bool with_products) const {
  // Each task sums the energy, the coordinates and their products, in that order. Few tasks mean few
  // partial sums to store.
  constexpr Index most_tasks = 64;
  const Index width = 1 + dim_ + (with_products ? dim_ * dim_ : 0);
  const Index per_task = std::max(chunk, round_up(divide_up(size(), most_tasks), cloud_block));
  const Tensor sums = Tensor::zeros({divide_up(size(), per_task), width}, DType::float64);
  parallel_for(size(), per_task, [&](Index begin, Index end) {
    double* own = sums.data<double>() + begin / per_task * width;
    const Tensor scratch = Tensor::empty({2 * cloud_block + dim_, dim_}, DType::float64);
    auto* images = scratch.data<double>();
    double* weighted = images + dim_ * cloud_block;
    double* products = weighted + dim_ * cloud_block;
    BlockValues energy{};
    for (Index first = begin; first < end; first += cloud_block) {
      const Index count = std::min(cloud_block, end - first);
      recentre(centre, {axes_.data<double>() + first, size(), gaps_.data<double>() + first, count},
               energy.data(), images);
      own[0] += kernels::dot(energy.data(), weights + first, count);
      for (Index k = 0; k < dim_; ++k) own[1 + k] += kernels::dot(images + k * count, weights + first, count);
      if (!with_products) continue;
      for (Index k = 0; k < dim_; ++k)
        std::transform(weights + first, weights + first + count, images + k * count, weighted + k * count,
                       std::multiplies());
      kernels::matrix_product<double>({weighted, false}, {images, true}, products, dim_, count, dim_);
      std::transform(products, products + dim_ * dim_, own + 1 + dim_, own + 1 + dim_, std::plus());
    }
  });
  const std::vector<double> means = (sum(sums, 0) / total).to_vector();
  return {centre,
          means[0],
          {means.begin() + 1, means.begin() + 1 + dim_},
          {means.begin() + 1 + dim_, means.end()}};
}

// Moving -centre to the origin takes the origin to the centre.
PointCloud::Point PointCloud::moved(const Point& centre, Point step) const {
  const auto end = ball::exp0<Lanes>(4 * squared_length_of(step), c_);
  for (double& entry : step) entry *= 2 * end.scale[0];
  Point opposite = centre;
  for (double& entry : opposite) entry = -entry;
  const double gap = end.gap[0];
  double energy = 0;
  Point result(dim_);
  recentre(opposite, {step.data(), 1, &gap, 1}, &energy, result.data());
  return result;
}

// With M = c·products, the Hessian is (1 + tr M)·I - 2M, or I - M + J·M·Jᵀ if J multiplies by i.
PointCloud::Point PointCloud::newton_step(const View& view) const {
  if (c_ == 0) return view.mean;
  const auto m = [&](Index row, Index column) { return c_ * view.products[row * dim_ + column]; };
  double trace = 0;
  for (Index k = 0; k < dim_; ++k) trace += m(k, k);
  std::vector<double> hessian(dim_ * dim_);
  for (Index j = 0; j < dim_; ++j) {
    for (Index k = 0; k < dim_; ++k) {
      const double identity = j == k ? 1 : 0;
      hessian[j * dim_ + k] = family_ == Family::bergman
                                  ? identity - m(j, k) + ((j + k) % 2 == 0 ? 1 : -1) * m(j ^ 1, k ^ 1)
                                  : (1 + trace) * identity - 2 * m(j, k);
    }
  }
  std::vector<double> values(dim_);
  std::vector<double> vectors(dim_ * dim_);
  kernels::symmetric_eigen(hessian.data(), dim_, values.data(), vectors.data());
  // Far points along one line leave the Hessian singular to rounding.
  constexpr double least_curvature = 1e-12;
  Point step(dim_);
  for (Index j = 0; j < dim_; ++j) {
    const double* vector = &vectors[j * dim_];
    const double along = kernels::dot(vector, view.mean.data(), dim_) / std::max(values[j], least_curvature);
    for (Index k = 0; k < dim_; ++k) step[k] += along * vector[k];
  }
  return step;
}

double PointCloud::log_normaliser(double beta, int derivative) const {
  const double alpha = 0.5 * static_cast<double>(dim_);
  const double constant = derivative == 0 ? alpha * std::log((c_ > 0 ? c_ : 1) / (4 * std::numbers::pi)) : 0;
  if (c_ > 0) return constant + kernels::log_gamma_rise(beta, alpha, derivative);
  return constant + alpha * (derivative == 0   ? std::log(beta)
                             : derivative == 1 ? 1 / beta
                                               : -1 / (beta * beta));
}

}  // namespace horo
