#pragma once

#include <horo/experiments/distributed/ranks.hpp>
#include <horo/experiments/training/built_model.hpp>

namespace horo {

/// Training that is shared among the ranks of a job.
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

/// Ends a shared epoch. Every rank takes the leader's state, such as batch norm's estimates, and its
/// validation scores, so that all stop together. The leader takes their health counts.
Metrics conclude_shared_epoch(Ranks& ranks, const BuiltModel& built);

}  // namespace horo
