#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/framework/tensor/launch.hpp>
#include <horo/models/cells/kernels.hpp>
#include <horo/models/cells/negative_binomial.hpp>

namespace horo {
namespace {

Tensor count_terms(const Tensor& counts, const Tensor& log_theta) {
  const Tensor thetas = exp(log_theta.detach());
  kernels::Launch on(kernels::device_for(counts));
  const Tensor sums = on.empty({counts.rows()}, counts.dtype());
  const Tensor derivatives = on.empty(counts.shape(), counts.dtype());
  dispatch(counts.dtype(), [&]<class T>() {
    on.each(counts.rows(),
            kernels::CountTerms<T>{on.write<T>(sums), on.write<T>(derivatives), on.read<T>(counts),
                                   on.read<T>(thetas), counts.width()},
            4 * counts.width());
  });
  return record(sums, {log_theta}, [=](const Tensor& grad) {
    log_theta.add_grad(reshape(matmul(reshape(grad, {1, grad.size()}), derivatives), log_theta.shape()));
  });
}

}  // namespace

Tensor negative_binomial_log_density(const Tensor& counts, const Tensor& log_mu, const Tensor& log_theta) {
  return count_terms(counts, log_theta) + dot(counts, log_mu) -
         dot(exp(log_theta) + counts, softplus(log_mu - log_theta));
}

}  // namespace horo
