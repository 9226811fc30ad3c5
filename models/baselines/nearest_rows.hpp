#pragma once

#include <horo/framework/data/features/feature_matrix.hpp>
#include <horo/models/baseline.hpp>

// What the plain methods for tables share: samples of a large table, and the search for nearest rows.

namespace horo {

inline constexpr Index most_dense_elements = 12'000'000;

std::vector<Index> sampled_rows(const FeatureMatrix& rows, Index most);
/// ", fitted on a sample of 100 rows", or nothing if `count` is all of them.
std::string sample_text(const char* verb, Index count, const FeatureMatrix& all);

/// The training rows that are nearest to each validation row and each scored one.
class NearestRows {
 public:
  /// For each row, nearest first.
  using Found = std::vector<std::vector<Index>>;

  NearestRows(const FeatureMatrix& train, const FeatureMatrix& validation, const FeatureMatrix& scored);

  const std::vector<Index>& validated_rows() const { return validated_rows_; }
  const std::vector<Index>& scored_rows() const { return scored_rows_; }
  const Found& of_validation() const { return of_validation_; }
  const Found& of_scored() const { return of_scored_; }

  /// The number of neighbours with the highest validation score.
  std::size_t best_count(const std::function<double(std::size_t count)>& validation_score) const;
  /// From the scores of `scored_rows`.
  Baseline baseline(std::size_t count, ItemScores scores) const;

 private:
  FeatureMatrix train_;
  FeatureMatrix scored_;
  std::vector<Index> known_rows_;
  std::vector<Index> validated_rows_;
  std::vector<Index> scored_rows_;
  Found of_validation_;
  Found of_scored_;
};

}  // namespace horo
