#include <horo/framework/core/digest.hpp>
#include <horo/framework/data/tables/table_schema.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {

std::vector<std::string> Samples::all_names() const {
  std::vector<std::string> all(rows());
  for (Index row = 0; row < rows(); ++row) all[row] = name(row);
  return all;
}

void Samples::make_dense() {
  if (sparse) features = sparse->gather(indices(rows()));
  sparse.reset();
}

std::vector<std::uint64_t> Samples::digests(std::span<const Index> rows) const {
  std::vector<std::uint64_t> all;
  matrix().for_each_row(rows, [&](const auto& values, Index row) {
    Digest digest;
    for (const std::vector<std::string>& column : texts) digest.add(column[row]);
    for (const std::vector<std::int32_t>& column : codes)
      digest.add(std::as_bytes(std::span(&column[row], 1)));
    all.push_back(digest.add(std::as_bytes(values)).value());
  });
  return all;
}

Samples Samples::subset(std::span<const Index> rows) const {
  Samples some{path,
               {},
               {},
               labels.empty() ? labels : picked(labels, rows),
               matrix().subset({rows.begin(), rows.end()}),
               row_shape};
  if (!sparse) some.make_dense();
  for (const Index row : rows) some.names.push_back(name(row));
  for (const std::vector<std::string>& column : texts) some.texts.push_back(picked(column, rows));
  if (targets.defined()) some.targets = gather_rows(targets, rows);
  for (const std::vector<std::int32_t>& column : codes) some.codes.push_back(picked(column, rows));
  return some;
}

}  // namespace horo
