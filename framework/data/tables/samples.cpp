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
