#include <horo/framework/data/features/feature_matrix.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {

FeatureMatrix::FeatureMatrix(const Tensor& dense)
    : FeatureMatrix(dense.rows(), dense.width(),
                    [dense](std::span<const Index> rows) { return gather_rows(dense, rows); }) {}

FeatureMatrix FeatureMatrix::subset(std::vector<Index> rows) const {
  const Index count = std::ssize(rows);
  return {count, width_, [whole = gather_, kept = std::move(rows)](std::span<const Index> some) {
            return whole(picked(kept, some));
          }};
}

}  // namespace horo
