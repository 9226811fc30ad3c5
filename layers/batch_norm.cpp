#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/layers/batch_norm.hpp>

namespace horo {
namespace {

constexpr Index norm_strip = 64;

// Calls work(first column, count) on the threads, for strips of the columns of `x`.
template <class Work>
void for_each_strip(const Tensor& x, const Work& work) {
  parallel_for(x.width(), norm_strip * rows_per_task(norm_strip * x.rows()), [&](Index begin, Index end) {
    for (Index first = begin; first < end; first += norm_strip)
      work(first, std::min(norm_strip, end - first));
  });
}

// The mean down each column of term(place in the table, column).
template <class Term>
Tensor column_means_of(const Tensor& x, const Term& term) {
  Tensor means = Tensor::empty({x.width()}, x.dtype());
  for_each_strip(x, [&, term, rows = x.rows(), width = x.width()](Index first, Index count) {
    std::array<double, norm_strip> totals{};
    for (Index row = 0; row < rows; ++row) {
      for (Index j = 0; j < count; ++j) totals[j] += term(row * width + first + j, first + j);
    }
    for (Index j = 0; j < count; ++j) means.set(first + j, totals[j] / static_cast<double>(rows));
  });
  return means;
}

// A table like `x` of term(place, column).
template <class T, class Term>
Tensor table_of(const Tensor& x, const Term& term) {
  Tensor result = Tensor::empty(x.shape(), x.dtype());
  parallel_for(x.rows(), rows_per_task(x.width()),
               [term, out = result.data<T>(), width = x.width()](Index begin, Index end) {
                 for (Index row = begin; row < end; ++row) {
#pragma omp simd
                   for (Index j = 0; j < width; ++j) out[row * width + j] = term(row * width + j, j);
                 }
               });
  return result;
}

struct Standardised {
  Tensor values;
  Tensor centre;
  Tensor variance;
};

// One op, because composed ones would pass over the batch a dozen times.
template <class T>
Standardised standardise_batch(const Tensor& x, const Tensor& scale, const Tensor& shift, double eps) {
  const T* in = x.data<T>();
  const Tensor centre = column_means_of(x, [in](Index i, Index) { return in[i]; });
  const auto offset = [in, middle = centre.data<T>()](Index i, Index j) { return in[i] - middle[j]; };
  const Tensor variance =
      column_means_of(x, [offset](Index i, Index j) { return offset(i, j) * offset(i, j); });
  const Tensor inverse = 1 / sqrt(variance + eps);
  const Tensor gain = scale.detach() * inverse;
  const Tensor y = table_of<T>(x, [offset, by = gain.data<T>(), plus = shift.data<T>()](Index i, Index j) {
    return offset(i, j) * by[j] + plus[j];
  });
  const auto backward = [x, scale, shift, kept = centre, offset, inverse, gain](const Tensor& grad) {
    const T* g = grad.data<T>();
    const Tensor level = column_means_of(x, [g](Index i, Index) { return g[i]; });
    const Tensor along = column_means_of(x, [=](Index i, Index j) { return g[i] * offset(i, j); }) * inverse;
    shift.add_grad(level * static_cast<double>(x.rows()));
    scale.add_grad(along * static_cast<double>(x.rows()));
    const Tensor tilt = along * inverse;
    x.add_grad(
        table_of<T>(x, [g, offset, by = gain.data<T>(), less = level.data<T>(), slope = tilt.data<T>()](
                           Index i, Index j) { return by[j] * (g[i] - less[j] - slope[j] * offset(i, j)); }));
  };
  return {record(y, {x, scale, shift}, backward), centre, variance};
}

}  // namespace

BatchNorm::BatchNorm(const LayerContext& context, double momentum, double eps)
    : Layer(context), momentum_(momentum), eps_(eps) {
  takes_vectors();
  const Tensor zeros = Tensor::zeros({input().dim}, context.dtype);
  scale_ = add_parameter("scale", zeros + 1);
  shift_ = add_parameter("shift", zeros);
  running_mean_ = add_buffer("running_mean", zeros);
  running_variance_ = add_buffer("running_variance", zeros + 1);
}

Tensor BatchNorm::forward(const Tensor& x, const Pass& pass) {
  if (!pass.training() || x.rows() < 2)
    return (x - running_mean_) * (scale_ / sqrt(running_variance_ + eps_)) + shift_;
  const auto [values, centre, variance] =
      dispatch(x.dtype(), [&]<class T>() { return standardise_batch<T>(x, scale_, shift_, eps_); });
  const auto rows = static_cast<double>(x.rows());
  running_mean_.assign((1 - momentum_) * running_mean_ + momentum_ * centre);
  running_variance_.assign((1 - momentum_) * running_variance_ + momentum_ * rows / (rows - 1) * variance);
  return values;
}

void register_batch_norm(Registry& registry) {
  registry.add<LayerKind>(
      "batch_norm", "Batch normalisation. Vectors to vectors.",
      {{"momentum", type::share(), "0.1", "How much of each batch enters the running estimates."},
       {"eps", type::positive(), "1e-5", "Added to the variance."}},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<BatchNorm>(context, options.number("momentum"), options.number("eps"));
      });
}

}  // namespace horo
