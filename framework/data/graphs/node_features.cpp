#include <algorithm>

#include <horo/framework/data/columns/word_encoder.hpp>
#include <horo/framework/data/graphs/node_features.hpp>
#include <horo/framework/data/graphs/node_rows.hpp>
#include <horo/framework/data/readers.hpp>
#include <horo/framework/data/tables/table_checks.hpp>
#include <horo/framework/data/tables/table_source.hpp>

namespace horo {

std::vector<Option> feature_file_options(const std::string& fallback) {
  return {{"features", type::path(), fallback,
           "A table with one row for each node. Without a column of names, the nodes are the rows' numbers."},
          {"feature_format", type::section(format_options(Contents::table) + TextFormat::options()), "{}",
           "The format of that table, where it cannot be detected."}};
}

FileFormat format_of_features(const Options& data) {
  FileFormat format = FileFormat::from(data.section("feature_format"), "data.feature_format");
  if (FileFormat::from(data).is_released()) format.name = data.text("format");
  return format;
}

Samples read_training_features(const Options& data, const EdgeList& edges, TableSchema& schema,
                               const Log& log) {
  const auto file = open_table(data, "features", format_of_features(data));
  Samples nodes;
  std::tie(schema, nodes) = TableSchema::infer(*file, data, Labels::partial, log);
  nodes.make_dense();
  if (!data.has("names")) refuse_nodes_among_features(nodes, schema, edges);
  warn_of_columns(nodes, schema, false, log);
  return nodes;
}

// Binary columns, such as a bag of words, share a unit; standardising would blow up the rare ones.
Scaler::Method scaling_of_features(const Options& data, const Tensor& features, const TableSchema& schema) {
  const std::string& name = data.text("scale");
  const bool are_binary = dispatch(features.dtype(), [&]<class T>() {
    return std::ranges::all_of(features.values<T>(), [](T value) { return value == 0 || value == 1; });
  });
  if (name == "none" || features.size() == 0) return Scaler::Method::none;
  if (name == "shared" || (name == "auto" && are_binary)) return Scaler::Method::shared;
  if (name == "robust" || name == "quantile")
    return name == "robust" ? Scaler::Method::robust : Scaler::Method::quantile;
  return name == "auto" && !schema.cell_rules().is_strict ? Scaler::Method::mixed : Scaler::Method::standard;
}

void scale_features(AttributedGraph& dataset, Scaler::Method method, const Options& data, DType dtype) {
  Tensor& features = dataset.features;
  dataset.encoding.scaler = Scaler(features, indices(features.rows()), method, data.number("radius"));
  dataset.encoding.range = range_of_columns(features, indices(features.rows()));
  features = dataset.encoding.scaler.apply(features, dtype);
}

}  // namespace horo
