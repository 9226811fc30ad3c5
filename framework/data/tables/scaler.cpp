#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/data/tables/scaler.hpp>

namespace horo {
namespace {

// The mean over `rows` of term(value, column), for each column.
template <class Term>
std::vector<double> column_means(const FeatureMatrix& features, std::span<const Index> rows,
                                 const Term& term) {
  std::vector<double> means(features.width());
  features.for_each_row(rows, [&](const auto& values, Index /*row*/) {
    for (Index j = 0; j < std::ssize(values); ++j) means[j] += term(values[j], j);
  });
  for (double& mean : means) mean /= static_cast<double>(rows.size());
  return means;
}

}  // namespace

Scaler::Scaler(const FeatureMatrix& features, std::span<const Index> rows, Method method, double radius)
    : centres_(features.width(), 0.0), factors_(features.width(), 1.0) {
  if (method == Method::none) return;
  // Measured from the first row, so that a constant column has a variance of exactly zero.
  centres_ = features.gather(rows.first(1)).to_vector();
  const auto offset = [&](double value, Index j) { return value - centres_[j]; };
  std::ranges::transform(centres_, column_means(features, rows, offset), centres_.begin(), std::plus{});
  const std::vector<double> variances = column_means(
      features, rows, [&](double value, Index j) { return offset(value, j) * offset(value, j); });

  const double total = std::accumulate(variances.begin(), variances.end(), 0.0);
  if (!std::isfinite(total))
    throw InputError("received features whose squares overflow, expected values below 1e150");
  if (total == 0) throw InputError("every feature is constant in the training rows, expected some to vary");
  const auto varying = static_cast<double>(std::ssize(variances) - std::ranges::count(variances, 0.0));
  for (Index j = 0; j < features.width(); ++j) {
    const double squared_length = method == Method::shared ? total : variances[j] * varying;
    factors_[j] = squared_length > 0 ? radius / std::sqrt(squared_length) : 0;
  }
}

Tensor Scaler::apply(const Tensor& features, DType dtype) const {
  const Index width = features.width();
  if (width != std::ssize(centres_))
    throw InputError("received {} features, expected {}", width, centres_.size());
  Tensor scaled = features.dtype() == dtype ? features : Tensor::empty(features.shape(), dtype);
  dispatch(features.dtype(), [&]<class From>() {
    dispatch(dtype, [&]<class To>() {
      parallel_for(features.rows(), rows_per_task(width), [&](Index begin, Index end) {
        const From* in = features.data<From>();
        To* out = scaled.data<To>();
        for (Index row = begin; row < end; ++row) {
          for (Index j = 0; j < width; ++j) {
            out[row * width + j] = static_cast<To>((in[row * width + j] - centres_[j]) * factors_[j]);
          }
        }
      });
    });
  });
  return scaled;
}

Tensor Scaler::units() const {
  std::vector<double> inverses = factors_;
  for (double& factor : inverses) factor = factor == 0 ? 0 : 1 / factor;
  return {{std::ssize(inverses)}, inverses};
}

std::vector<Index> Scaler::constant_columns() const {
  std::vector<Index> columns = indices(std::ssize(factors_));
  std::erase_if(columns, [&](Index j) { return factors_[j] != 0; });
  return columns;
}

Archive Scaler::save() const {
  Archive archive;
  archive.put("centres", centres());
  archive.put("factors", Tensor({std::ssize(factors_)}, factors_));
  return archive;
}

Scaler Scaler::load(const Archive& archive) {
  Scaler scaler;
  scaler.centres_ = archive.tensor("centres").to_vector();
  scaler.factors_ = archive.tensor("factors").to_vector();
  return scaler;
}

}  // namespace horo
