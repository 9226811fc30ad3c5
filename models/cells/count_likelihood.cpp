#include <horo/framework/ops/ops.hpp>
#include <horo/layers/euclidean/linear.hpp>
#include <horo/models/cells/count_likelihood.hpp>
#include <horo/models/cells/negative_binomial.hpp>
#include <horo/models/common/batches.hpp>

namespace horo {
namespace {

// [n, 1]. An empty cell's is 1, so that it has a logarithm.
Tensor totals_of(const Tensor& counts) { return clamp(as_column(sum(counts, 1)), 1, HUGE_VAL); }

// As if each cell had one count for each gene. That does not magnify the single counts of a shallow cell.
Tensor levels_of(const Tensor& counts) {
  return log1p(counts * (static_cast<double>(counts.width()) / totals_of(counts)));
}

}  // namespace

CountLikelihood::CountLikelihood(const LayerContext& context, Index genes, Index batches)
    : Layer(context), genes_(genes), batches_(batches) {
  gives({genes});
  const Index width = context.default_dim;
  hidden_ =
      &add_child("hidden", std::make_unique<Linear>(context.taking({input().dim + batches + 1}), width));
  head_ = &add_child("head", std::make_unique<Linear>(context.taking({width + batches + 1}), genes));
  log_theta_ = add_parameter("log_theta", Tensor::zeros({genes}, context.dtype));
  mean_levels_ = add_buffer("mean_levels", Tensor::zeros({batches + 1, genes}, context.dtype));
  mean_log_shares_ = add_buffer("mean_log_shares", Tensor::zeros({batches + 1, genes}, context.dtype));
  deviation_ = add_buffer("deviation", Tensor::scalar(1, context.dtype));
}

void CountLikelihood::start_from(const TableDataset& data) {
  const auto mean_by_batch = [&](const auto& term) {
    Tensor sums = Tensor::zeros({batches_ + 1, genes_ + 1}, DType::float64);
    for_each_batch(data.samples.matrix(), data.split.train, [&](const Tensor& rows) {
      const Tensor marks = pad(slice(rows, 1, genes_, rows.width()), 1, 0, 1, 1);
      sums = sums + cast(matmul(transpose(marks), pad(term(rows), 1, 0, 1, 1)), DType::float64);
    });
    // One more cell, like the mean of all, keeps a small batch from shares of 0.
    const Tensor of_all = slice(sums, 0, batches_, batches_ + 1);
    sums = sums + of_all / slice(of_all, 1, genes_, genes_ + 1);
    return cast(slice(sums, 1, 0, genes_) / slice(sums, 1, genes_, genes_ + 1), mean_levels_.dtype());
  };
  mean_levels_.assign(mean_by_batch([&](const Tensor& rows) { return levels_of(counts_in(rows)); }));
  mean_log_shares_.assign(
      log(mean_by_batch([&](const Tensor& rows) { return counts_in(rows) / totals_of(counts_in(rows)); })));
  const Tensor squares =
      mean_by_batch([&](const Tensor& rows) { return square(counts_in(encoder_input(rows))); });
  deviation_.assign(sqrt(mean(take(squares, batches_, 0))) + 1e-6);
}

Tensor CountLikelihood::counts_in(const Tensor& rows) const {
  return batches_ == 0 ? rows : slice(rows, 1, 0, genes_);
}

Tensor CountLikelihood::batches_in(const Tensor& rows) const {
  const Tensor known = slice(rows, 1, genes_, rows.width());
  return concatenate({known, 1 - as_column(sum(known, 1))}, 1);
}

Tensor CountLikelihood::encoder_input(const Tensor& rows) const {
  const Tensor levels = levels_of(counts_in(rows)) - matmul(batches_in(rows), mean_levels_);
  return concatenate({levels / deviation_, slice(rows, 1, genes_, rows.width())}, 1);
}

Tensor CountLikelihood::log_shares(const Tensor& decoded, const Tensor& batches, const Pass& pass) {
  const Tensor hidden = relu(hidden_->forward(concatenate({input().to_vectors(decoded), batches}, 1), pass));
  return log_softmax(head_->forward(concatenate({hidden, batches}, 1), pass) +
                     matmul(batches, mean_log_shares_));
}

Tensor CountLikelihood::forward(const Tensor& decoded, const Pass& pass) {
  return log_shares(decoded, pad(Tensor::full({decoded.rows(), 1}, 1, decoded.dtype()), 1, batches_, 0),
                    pass);
}

Tensor CountLikelihood::log_density(const Tensor& decoded, const Tensor& rows, const Pass& pass) {
  const Tensor counts = counts_in(rows);
  return negative_binomial_log_density(
      counts, log_shares(decoded, batches_in(rows), pass) + log(totals_of(counts)), log_theta_);
}

Baseline CountLikelihood::baseline(const FeatureMatrix& train, const FeatureMatrix& scored) const {
  const auto log_means = [&](const Tensor& rows) {
    return matmul(batches_in(rows), mean_log_shares_) + log(totals_of(counts_in(rows)));
  };
  Tensor excess = Tensor::zeros({genes_}, log_theta_.dtype());
  Tensor squares = excess;
  for_each_batch(train, indices(train.rows()), [&](const Tensor& rows) {
    const Tensor means = exp(log_means(rows));
    excess = excess + sum(square(counts_in(rows) - means) - means, 0);
    squares = squares + sum(square(means), 0);
  });
  const Tensor log_theta = -log(clamp(excess / squares, 1e-4, HUGE_VAL));
  Baseline plain{"mean", "independent genes, each with its share in the cell's batch", {}};
  plain.scores.add_mean("log_likelihood", in_batches(scored, [&](const Tensor& rows) {
                                            return negative_binomial_log_density(counts_in(rows),
                                                                                 log_means(rows), log_theta);
                                          }).to_vector());
  return plain;
}

}  // namespace horo
