#include <algorithm>

#include <horo/framework/ops/ops.hpp>
#include <horo/layers/euclidean/activation.hpp>
#include <horo/layers/euclidean/linear.hpp>
#include <horo/models/taxonomy/parent_ranker.hpp>

namespace horo {

ParentRanker::ParentRanker(const LayerContext& context, Index width)
    : Layer(context),
      centres_(add_buffer("centres", Tensor::zeros({context.input.dim}, context.dtype))),
      units_(add_buffer("units", Tensor::full({context.input.dim}, 1, context.dtype))),
      hidden_(&add_child("hidden", std::make_unique<Sequential>(context))),
      direct_(&add_child("direct", std::make_unique<Linear>(context, 1))) {
  hidden_->add<Linear>(width).add<Activation>(relu).add<Linear>(1, false);
  gives({1});
}

void ParentRanker::fit_scaling(const Candidates& candidates) const {
  const DeviceScope on_cpu(Device::cpu);
  constexpr Index most_things = 2000;
  std::vector<Index> filled;
  for (const Index row : Random(0, "evidence").subset(std::ssize(candidates.nodes), most_things)) {
    for (Index k = 0; k < std::ssize(candidates.nodes[row]); ++k)
      filled.push_back(row * ParentEvidence::slots + k);
  }
  const Tensor& all = candidates.features;
  const Tensor rows =
      cast(gather_rows(reshape(all, {all.size() / all.width(), all.width()}), filled), DType::float64);
  const Tensor means = mean(rows, 0);
  const Tensor deviations = sqrt(var(rows, {0}));
  for (Index j = 0; j < rows.width(); ++j) {
    centres_.set(j, means.at(j));
    units_.set(j, std::max(deviations.at(j), 1e-3));
  }
}

Tensor ParentRanker::forward(const Tensor& x, const Pass& pass) {
  const Tensor scaled = (x - centres_) / units_;
  return hidden_->forward(scaled, pass) + direct_->forward(scaled, pass);
}

Tensor ParentRanker::log_probabilities(const Candidates& candidates, std::span<const Index> rows,
                                       const Pass& pass) {
  constexpr Index slots = ParentEvidence::slots;
  constexpr double never = -1e4;
  const Index count = std::ssize(rows);
  std::vector<double> offsets(count * slots, never);
  for (Index i = 0; i < count; ++i)
    std::fill_n(offsets.begin() + i * slots, candidates.nodes[rows[i]].size(), 0);
  const Tensor logits =
      squeeze(forward(cast(gather_rows(candidates.features, rows), centres_.dtype()), pass), -1);
  return log_softmax(pad(logits + Tensor({count, slots}, offsets, logits.dtype()), 1, 0, 1));
}

}  // namespace horo
