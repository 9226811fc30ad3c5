#include <optional>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/pairwise.hpp>
#include <horo/framework/backend/cpu/special.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/hyperbolic/ball_maths.hpp>
#include <horo/framework/geometry/hyperbolic/point_table.hpp>
#include <horo/framework/geometry/isometry.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/framework/tensor/launch.hpp>
#include <horo/models/dlme/dlme_loss.hpp>
#include <horo/models/dlme/kernels.hpp>

namespace horo {
namespace {

using Form = DlmeLoss::Form;

// The released loss counts each row with itself too.
double count_of_pairs(Form form, Index half) {
  return static_cast<double>(2 * half * (2 * half - (form == Form::released ? 0 : 1)));
}

// The kernel on arrays, in their own precision.
template <class T>
struct StudentKernel {
  explicit StudentKernel(const kernels::StudentKernel& kernel)
      : inverse_nu(T(kernel.inverse_nu)),
        is_folded(kernel.is_folded),
        height(T(kernel.height)),
        power(T(kernel.power)) {}

  // Computes the values, and their derivatives with respect to the squared distances.
  void apply(const T* squares, Index count, T* values, T* derivatives) const {
    // Lower exponents give values that are effectively zero, and would produce denormals.
    constexpr T lowest_exponent = sizeof(T) == 4 ? -50 : -500;
    const StudentKernel k = *this;
    for (Index j = 0; j < count; ++j) values[j] = squares[j] * k.inverse_nu;
    kernels::log1p(values, values, count);
    for (Index j = 0; j < count; ++j) values[j] = std::max(-k.power * values[j], lowest_exponent);
    kernels::exp(values, values, count);
    const T fold = is_folded ? 1 : 0;
#pragma omp simd
    for (Index j = 0; j < count; ++j) {
      const T plain = k.height * values[j];
      values[j] = plain * (1 + fold * (1 - plain));
      derivatives[j] =
          -k.power * k.inverse_nu * plain / (1 + squares[j] * k.inverse_nu) * (1 + fold * (1 - 2 * plain));
    }
  }

  T inverse_nu;
  bool is_folded;
  T height;
  T power;
};

// For geometries with fused kernels: the points in ball coordinates and their gaps, as in PointTable.
struct BallPoints {
  explicit BallPoints(const Tensor& z)
      : curvature(z.manifold()->curvature()),
        points(to_ball_form(*z.manifold(), z)),
        gaps(ball::gap_of(dot(points, points), cast(curvature, z.dtype()))),
        points_by_axis(transpose(points.detach())),
        point_grads(Tensor::empty(points.shape(), z.dtype())),
        gap_grads(Tensor::empty(gaps.shape(), z.dtype())),
        c_grads(Tensor::empty(gaps.shape(), DType::float64)) {}

  Tensor curvature, points, gaps, points_by_axis;
  // The gradients of each row's loss for its point, its gap and c. A pair counts in one direction only.
  Tensor point_grads, gap_grads, c_grads;
};

// The data that all rows of one call use.
struct LossCall {
  DlmeLoss loss;
  Index half;
  double squared_scale;
  // The squared distances of y, their gradients, and each row's squared distance to its nearest neighbour.
  Tensor y_pairs = {}, y_grads = {}, y_nearest = {};
  std::optional<BallPoints> ball = std::nullopt;
  // Without fused kernels: the squared distances of z, and their gradients.
  Tensor z_pairs = {}, z_grads = {};
};

// Computes the loss of one row against all rows, and its gradients. Its arrays stay in the L1 cache.
template <class T>
class LossRows {
 public:
  explicit LossRows(const LossCall& call)
      : call_(call),
        count_(2 * call.half),
        of_y_(kernels::StudentKernel{call.loss, call.loss.nu_y}),
        of_z_(kernels::StudentKernel{call.loss, call.loss.nu_z}),
        storage_(Tensor::zeros({9, round_up(count_, 16)}, dtype_of<T>)) {
    T* next = storage_.data<T>();
    for (T** array :
         {&p_, &p_grads_, &q_, &q_grads_, &spreads_, &squares_, &square_derivatives_, &log_q_, &log_not_q_})
      *array = std::exchange(next, next + storage_.width());
  }

  double operator()(Index row) {
    find_p(row);
    call_.ball ? measure_in_ball(*call_.ball, row) : copy_z_squares(row);
    of_z_.apply(squares_, count_, q_, q_grads_);
    const double total = cross_entropy(row);
    backward_to_y(row);
    call_.ball ? backward_to_ball(*call_.ball, row) : backward_to_z_pairs(row);
    return total;
  }

 private:
  Index partner(Index row) const { return (row + call_.half) % count_; }
  const T* y_row(const Tensor& pairs, Index row) const {
    return pairs.data<T>() + row % pairs.rows() * pairs.width();
  }

  void find_p(Index row) {
    const Index half = call_.half;
    const auto alpha = T(call_.loss.alpha);
    if (call_.loss.form == Form::contrastive) {
      std::fill_n(p_, count_, 0);
      p_[partner(row)] = 1;
      return;
    }
    const T* given = y_row(call_.y_pairs, row);
    if (call_.loss.form == Form::published) {
      std::copy_n(given, count_, squares_);
      squares_[partner(row)] *= alpha * alpha;
    } else {
      const T* nearest = call_.y_nearest.data<T>();
      const T own = row < half ? 0 : alpha * nearest[row - half];
      for (Index j = 0; j < half; ++j) squares_[j] = given[j] + own;
      for (Index j = 0; j < half; ++j) squares_[half + j] = squares_[j] + alpha * nearest[j];
    }
    of_y_.apply(squares_, count_, p_, p_grads_);
    if (call_.loss.form == Form::published) p_grads_[partner(row)] *= alpha * alpha;
  }

  // Fills `squares_`, and `square_derivatives_` with their derivatives with respect to the spreads. In flat
  // space the spread is a quarter of the squared distance.
  void measure_in_ball(const BallPoints& z, Index row) {
    const Index dim = z.points.width();
    const T* gaps = z.gaps.data<T>();
    const double c = z.curvature.item();
    const auto scale = T(call_.squared_scale);
    kernels::pairwise_squares(z.points.data<T>() + row * dim, z.points_by_axis.data<T>(), spreads_, 1, count_,
                              dim);
    if (c == 0) {
      for (Index j = 0; j < count_; ++j) squares_[j] = 4 * scale * spreads_[j];
      std::fill_n(square_derivatives_, count_, 4 * scale);
    } else {
      kernels::for_each_whole_vector<T>(
          count_, [&, own_gap = gaps[row], distance_at = ball::Distance<T>(c)](const auto& position) {
            // The zeros past the end give NaN, which is not stored.
            const kernels::Vector<T> spread = position.load(spreads_) / (own_gap * position.load(gaps));
            const auto distance = distance_at(spread);
            position.store(spreads_, spread);
            position.store(squares_, scale * distance.value * distance.value);
            position.store(square_derivatives_, scale * distance.derivative_of_square());
          });
    }
  }

  void copy_z_squares(Index row) {
    const T* given = call_.z_pairs.data<T>() + row * count_;
    for (Index j = 0; j < count_; ++j) squares_[j] = T(call_.squared_scale) * given[j];
  }

  void backward_to_z_pairs(Index row) {
    T* out = call_.z_grads.data<T>() + row * count_;
    for (Index j = 0; j < count_; ++j) out[j] = T(call_.squared_scale) * q_grads_[j];
  }

  // Returns the row's loss, and multiplies the kernels' derivatives in `p_grads_` and `q_grads_` by those of
  // the loss. `log_q_` is reused for the loss terms.
  double cross_entropy(Index row) {
    const auto eps = T(call_.loss.eps());
    for (Index j = 0; j < count_; ++j) log_q_[j] = q_[j] + eps;
    for (Index j = 0; j < count_; ++j) log_not_q_[j] = eps - q_[j];
    kernels::log(log_q_, log_q_, count_);
    kernels::log1p(log_not_q_, log_not_q_, count_);
#pragma omp simd
    for (Index j = 0; j < count_; ++j) {
      p_grads_[j] *= log_not_q_[j] - log_q_[j];
      q_grads_[j] *= (1 - p_[j]) / (1 - q_[j] + eps) - p_[j] / (q_[j] + eps);
      log_q_[j] = -p_[j] * log_q_[j] - (1 - p_[j]) * log_not_q_[j];
    }
    if (call_.loss.form != Form::released) log_q_[row] = 0;
    p_grads_[row] = q_grads_[row] = 0;
    return kernels::sum(log_q_, count_);
  }

  void backward_to_y(Index row) {
    if (call_.loss.form == Form::contrastive) return;
    const Index width = call_.y_grads.width();
    T* out = call_.y_grads.data<T>() + row % width * width;
    for (Index first = 0; first < count_; first += width) {
      for (Index j = 0; j < width; ++j) out[j] += p_grads_[first + j];
    }
  }

  void backward_to_ball(const BallPoints& z, Index row) {
    const double c = z.curvature.item();
    const Index dim = z.points.width();
    const T* gaps = z.gaps.data<T>();
    const double by_squares = kernels::dot(q_grads_, squares_, count_);
    for (Index j = 0; j < count_; ++j) q_grads_[j] *= square_derivatives_[j];
    const double by_spreads = kernels::dot(q_grads_, spreads_, count_);
    z.gap_grads.set(row, -by_spreads / gaps[row]);
    z.c_grads.set(row, c > 0 ? (by_spreads - by_squares) / c : 0);
    for (Index j = 0; j < count_ && c > 0; ++j) q_grads_[j] /= gaps[row] * gaps[j];
    kernels::pairwise_gradient(z.points.data<T>() + row * dim, z.points_by_axis.data<T>(), q_grads_,
                               z.point_grads.data<T>() + row * dim, 1, count_, dim);
  }

  const LossCall& call_;
  const Index count_;
  const StudentKernel<T> of_y_, of_z_;
  Tensor storage_;
  T *p_, *p_grads_, *q_, *q_grads_, *spreads_, *squares_, *square_derivatives_, *log_q_, *log_not_q_;
};

template <class T>
T least_of(const T* begin, const T* end) {
  T found = INFINITY;
#pragma omp simd reduction(min : found)
  for (Index j = 0; j < end - begin; ++j) found = begin[j] < found ? begin[j] : found;
  return found;
}

// Each row's squared distance to its nearest other row; 0 if there is only one row.
Tensor nearest_squares(const Tensor& pairs) {
  Tensor least = Tensor::zeros({pairs.rows()}, pairs.dtype());
  dispatch(pairs.dtype(), [&]<class T>() {
    parallel_evenly(
        pairs.rows(), rows_per_task(pairs.width()), [&, size = pairs.rows()](Index begin, Index end) {
          for (Index i = begin; i < end && size > 1; ++i) {
            const T* row = pairs.data<T>() + i * size;
            least.data<T>()[i] = std::min(least_of(row, row + i), least_of(row + i + 1, row + size));
          }
        });
  });
  return least;
}

}  // namespace

kernels::StudentKernel::StudentKernel(const DlmeLoss& loss, double nu)
    : inverse_nu(1 / nu), is_folded(loss.form != Form::published) {
  const double peak = std::exp(log_gamma_rise(nu / 2, 0.5)) / std::sqrt(nu * std::numbers::pi);
  height = is_folded ? loss.tau * peak * peak : peak;
  power = is_folded ? nu + 1 : (nu + 1) / 2;
}

std::vector<Option> DlmeLoss::options() {
  return {
      {"loss", type::choice({"released", "published", "contrastive"}), "released",
       "The loss of the authors' code, that of their paper, or a plain contrastive one."},
      {"nu_y", type::positive(), "100",
       "The degrees of freedom of the kernel on the structure network's output."},
      {"nu_z", type::positive(), "0.01",
       "The degrees of freedom of the kernel on the embedding. Fewer give tighter clusters, further apart."},
      {"alpha", type::non_negative(), "0.01",
       "Scales the distance between a row and its augmented copy; lower values pull them together harder."},
  };
}

DlmeLoss DlmeLoss::from(const Options& options) {
  const std::string& name = options.text("loss");
  return {name == "released"    ? Form::released
          : name == "published" ? Form::published
                                : Form::contrastive,
          options.number("nu_y"), options.number("nu_z"), options.number("alpha")};
}

// The pairs are laid out as [2, B, 2, B], with the originals first, so that the rest broadcasts.
Tensor DlmeLoss::by_formula(const Tensor& y, const Tensor& z, const Tensor& scale) const {
  const Index half = y.rows() / 2;
  const Shape pairs{2, half, 2, half};
  const auto gaps_between = [&](Index count) {
    const Tensor positions = cast(Tensor::arange(count), y.dtype());
    return abs(as_column(positions) - positions);
  };
  Tensor y_squares = Tensor::scalar(0, y.dtype());
  Tensor extra = Tensor::zeros({2, half}, y.dtype());
  if (form == Form::published) y_squares = reshape(pairwise_squares(y, y), pairs);
  if (form == Form::released) {
    const Tensor originals = slice(y, 0, 0, half);
    const Tensor squares = pairwise_squares(originals, originals);
    y_squares = reshape(squares, {1, half, 1, half});
    if (half > 1)
      extra = Tensor({2, 1}, {0, alpha}, y.dtype()) *
              min(where(gaps_between(half) > 0, squares.detach(), INFINITY), 1);
  }
  const Tensor terms = row_op(
      "dlme loss", kernels::DlmePairLoss{*this, {*this, nu_y}, {*this, nu_z}, static_cast<double>(half)}, {},
      {reshape(z.manifold()->pairwise_squared_distance(z, z), pairs), y_squares, scale,
       reshape(gaps_between(2 * half), pairs), reshape(extra, {2, half, 1, 1}), extra});
  return sum(terms) / count_of_pairs(form, half);
}

Tensor DlmeLoss::operator()(const Tensor& y, const Tensor& z, const Tensor& scale) const {
  require_same_dtype("dlme loss", y, z);
  if (y.rank() != 2 || z.rank() != 2 || y.rows() != z.rows() || y.rows() % 2 != 0 || y.rows() == 0)
    throw InputError("dlme loss: received shapes {} and {}, expected [2B, k] and [2B, d]",
                     to_string(y.shape()), to_string(z.shape()));
  const Manifold& manifold = manifold_of("dlme loss", z);
  if (!kernels::runs_on_cpu(y, z)) return by_formula(y, z, scale);
  const Index half = y.rows() / 2;
  const DType dtype = y.dtype();
  LossCall call{*this, half, scale.item() * scale.item()};
  if (manifold.has(Ability::fused_kernels)) {
    call.ball.emplace(z);
  } else {
    call.z_pairs = manifold.pairwise_squared_distance(z, z);
    call.z_grads = Tensor::empty(call.z_pairs.shape(), dtype);
  }
  const Tensor used = slice(y, 0, 0, form == Form::released ? half : form == Form::published ? 2 * half : 0);
  call.y_pairs = pairwise_squares(used.detach(), used.detach());
  call.y_grads = Tensor::zeros(call.y_pairs.shape(), dtype);
  if (form == Form::released) call.y_nearest = nearest_squares(call.y_pairs);
  const double total = dispatch(dtype, [&]<class T>() {
    // A row and its copy write to the same row of `y_grads`, so one task takes both.
    return parallel_sum(half, rows_per_task(4 * half), [&](Index begin, Index end) {
      LossRows<T> rows(call);
      double part = 0;
      for (Index row = begin; row < end; ++row) {
        part += rows(row);
        part += rows(half + row);
      }
      return part;
    });
  });

  const double pairs = count_of_pairs(form, half);
  const auto inputs = call.ball ? std::vector{used, call.ball->points, call.ball->curvature}
                                : std::vector{used, call.z_pairs};
  return record(Tensor::scalar(total / pairs, dtype), inputs, [=](const Tensor& grad) {
    // The loss is symmetric, so a row gets the same gradient as the second of a pair as it does as the first.
    const double both_ways = 2 * grad.item() / pairs;
    if (const auto& ball = call.ball) {
      ball->points.add_grad(ball->point_grads * both_ways);
      ball->gaps.add_grad(ball->gap_grads * both_ways);
      ball->curvature.add_grad(sum(ball->c_grads) * (both_ways / 2));
    } else {
      call.z_pairs.add_grad(call.z_grads * (both_ways / 2));
    }
    if (used.rows() == 0) return;
    // Σ w·2(yᵢ - yⱼ) as one matrix product, centred to avoid cancellation.
    const Tensor centred = used - mean(used, 0);
    used.add_grad((centred * sum(call.y_grads, 1, Axis::keep) - matmul(call.y_grads, centred)) *
                  (2 * both_ways));
  });
}

}  // namespace horo
