#include <horo/framework/backend/cpu/eigen.hpp>
#include <horo/framework/backend/cpu/factorisation.hpp>

namespace horo::kernels {

// Eigen is column-major, so it sees each matrix transposed.
bool solve(const double* a, const double* b, double* x, Index size, Index columns) {
  using Matrix = Eigen::MatrixXd;
  const Eigen::PartialPivLU<Matrix> factors(Matrix(Eigen::Map<const Matrix>(a, size, size).transpose()));
  if ((factors.matrixLU().diagonal().array() == 0).any()) return false;
  const Matrix solution = factors.solve(Matrix(Eigen::Map<const Matrix>(b, columns, size).transpose()));
  Eigen::Map<Matrix>(x, columns, size) = solution.transpose();
  return true;
}

bool cholesky(const double* a, double* lower, Index size) {
  const Eigen::LLT<Eigen::MatrixXd> factors(
      Eigen::MatrixXd(Eigen::Map<const Eigen::MatrixXd>(a, size, size)));
  Eigen::Map<Eigen::MatrixXd>(lower, size, size) = factors.matrixU();
  return factors.info() == Eigen::Success;
}

}  // namespace horo::kernels
