#include <unordered_map>

#include <fmt/format.h>

#include <horo/framework/core/text.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/maps/row_reduction.hpp>

namespace horo {

Index rows_to_make_dense(const FeatureMatrix& features, Index wanted) {
  constexpr Index most_elements = 15'000'000;
  return std::clamp<Index>(most_elements / features.width(), std::min<Index>(500, wanted), wanted);
}

DistinctRows::DistinctRows(const Tensor& rows) {
  const std::span<const std::byte> bytes = rows.bytes();
  const std::size_t size = bytes.size() / rows.rows();
  std::unordered_map<std::string_view, Index> places;
  for (Index row = 0; row < rows.rows(); ++row) {
    const auto [found, is_new] =
        places.try_emplace({reinterpret_cast<const char*>(&bytes[row * size]), size}, std::ssize(firsts));
    if (is_new) firsts.push_back(row);
    place_of.push_back(found->second);
  }
}

PrincipalAxes principal_axes_of(const FeatureMatrix& features, std::span<const Index> rows, Index count,
                                Index most_rows) {
  const Tensor sample = features.gather(Random(0, "pca").subset_of(rows, most_rows));
  return principal_axes(sample - mean(sample, 0), std::min({count, sample.rows() - 1, sample.width()}));
}

Tensor principal_components(const Tensor& rows, Index count) {
  return linear(rows, principal_axes_of(rows, indices(rows.rows()), count).axes);
}

Tensor axes_to_reduce(const TableDataset& data, const FeatureMatrix& features, Index count, const Log& log) {
  if (count == 0 || features.width() <= count) return {};
  const PrincipalAxes found =
      principal_axes_of(features, data.split.train, count,
                        data.samples.sparse ? rows_to_make_dense(features, most_pca_rows) : most_pca_rows);
  log.note(fmt::format("PCA keeps {:.0f}% of the variance in {} (model.pca)", 100 * found.variance_kept,
                       counted(found.axes.rows(), "axis", "axes")));
  return found.axes;
}

}  // namespace horo
