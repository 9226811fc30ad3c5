#include <array>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/baselines/nearest_rows.hpp>
#include <horo/models/common/batches.hpp>

namespace horo {
namespace {

constexpr std::array<std::size_t, 4> counts_to_try{10, 30, 3, 1};

// For each query, the `numbers` of its `count` nearest known rows. Wide rows need the matrix
// product.
NearestRows::Found nearest_known(const Tensor& known, const Tensor& centre, std::span<const Index> numbers,
                                 const FeatureMatrix& queries, Index count) {
  constexpr std::size_t queries_at_once = 96;
  const Tensor offsets = -0.5 * dot(known, known);
  NearestRows::Found nearest;
  const auto visit = [&](const Tensor& batch) {
    const Tensor closeness = linear(cast(batch - centre, DType::float32), known, offsets);
    const Index first = std::ssize(nearest);
    nearest.resize(first + batch.rows());
    parallel_for(batch.rows(), 8, [&](Index begin, Index end) {
      for (Index query = begin; query < end; ++query) {
        const float* row = closeness.data<float>() + query * known.rows();
        std::vector<const float*> best(std::min(count, known.rows()));
        std::ranges::partial_sort_copy(std::views::iota(row, row + known.rows()), best,
                                       [](const float* a, const float* b) { return *a > *b; });
        for (const float* found : best) nearest[first + query].push_back(numbers[found - row]);
      }
    });
  };
  for_each_batch(queries, indices(queries.rows()), visit, queries_at_once);
  return nearest;
}

}  // namespace

std::vector<Index> sampled_rows(const FeatureMatrix& rows, Index most) {
  return Random(0, "baselines").subset(rows.rows(), most);
}

std::string sample_text(const char* verb, Index count, const FeatureMatrix& all) {
  return count == all.rows() ? "" : fmt::format(", {} a sample of {}", verb, counted(count, "row"));
}

NearestRows::NearestRows(const FeatureMatrix& train, const FeatureMatrix& validation,
                         const FeatureMatrix& scored)
    : train_(train), scored_(scored) {
  // In multiplications. Choosing the nearest costs as much as 40 features.
  constexpr Index work = 12'000'000'000;
  constexpr Index fewest_queries = 1000;
  const Index width = train.width();
  const Index most_pairs = work / (width + 40);
  known_rows_ = sampled_rows(
      train, std::max<Index>(std::min(most_pairs / fewest_queries, most_dense_elements / width), 100));
  const Index most_queries = std::max(most_pairs / std::ssize(known_rows_), fewest_queries);
  validated_rows_ = sampled_rows(validation, most_queries / 2);
  scored_rows_ = sampled_rows(scored, most_queries);

  // Far from the origin, the products would cancel in float32.
  const FeatureMatrix sample = train.subset(known_rows_);
  const Tensor centre = mean(sample.gather(sampled_rows(sample, 100)), 0);
  const Tensor known = Tensor::empty({sample.rows(), width}, DType::float32);
  for (Index row = 0; row < known.rows(); ++row)
    scatter_rows(known, {&row, 1}, cast(sample.gather({&row, 1}) - centre, DType::float32));
  const auto most = static_cast<Index>(std::ranges::max(counts_to_try));
  of_validation_ = nearest_known(known, centre, known_rows_, validation.subset(validated_rows_), most);
  of_scored_ = nearest_known(known, centre, known_rows_, scored.subset(scored_rows_), most);
}

std::size_t NearestRows::best_count(const std::function<double(std::size_t)>& validation_score) const {
  return validated_rows_.empty() ? counts_to_try.front()
                                 : std::ranges::max(counts_to_try, {}, validation_score);
}

Baseline NearestRows::baseline(std::size_t count, ItemScores scores) const {
  for (auto& [name, of_sample] : scores.items) {
    std::vector<double> of_all(scored_.rows(), NAN);
    for (std::size_t i = 0; i < scored_rows_.size(); ++i) of_all[scored_rows_[i]] = of_sample[i];
    of_sample = std::move(of_all);
  }
  return {"nearest_neighbours",
          fmt::format("k = {}{}{}", count, sample_text("among", std::ssize(known_rows_), train_),
                      sample_text("scored on", std::ssize(scored_rows_), scored_)),
          std::move(scores), std::ssize(known_rows_) < train_.rows()};
}

}  // namespace horo
