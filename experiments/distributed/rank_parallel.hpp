#pragma once

#include <horo/experiments/distributed/ranks.hpp>
#include <horo/framework/autodiff/parameter.hpp>
#include <horo/models/data_parallel.hpp>

namespace horo {

/// Data-parallel training over the ranks of an MPI job.
class RankParallel final : public DataParallel {
 public:
  RankParallel(Ranks& ranks, std::vector<Parameter> parameters)
      : ranks_(ranks), parameters_(std::move(parameters)) {}

  Index part() const override { return ranks_.rank(); }
  Index parts() const override { return ranks_.count(); }
  double total(double number) override;
  void sum_gradients() override;
  std::vector<SparseRows> exchange(const SparseRows& own) override;

 private:
  void sum_dense(const std::vector<Tensor>& values);

  Ranks& ranks_;
  std::vector<Parameter> parameters_;
};

}  // namespace horo
