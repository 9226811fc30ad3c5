#include <horo/framework/backend/cpu/eigen.hpp>
#include <horo/framework/backend/cpu/symmetric_eigen.hpp>

namespace horo::kernels {

void symmetric_eigen(const double* matrix, Index size, double* values, double* vectors) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      Eigen::Map<const Eigen::MatrixXd>(matrix, size, size));
  for (Index i = 0; i < size; ++i) {
    values[i] = solver.eigenvalues()[size - 1 - i];
    std::copy_n(solver.eigenvectors().col(size - 1 - i).data(), size, vectors + i * size);
  }
}

}  // namespace horo::kernels
