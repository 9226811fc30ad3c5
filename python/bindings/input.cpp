#include <horo/experiments/session/input.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/columns/cells.hpp>
#include <horo/framework/data/dataset.hpp>
#include <horo/framework/io/text/columns.hpp>

#include "bindings.hpp"

namespace horo::python {
namespace {

void put(Input& input, const std::string& key, Input::Data data) {
  (key == "path" ? input.data : input.more[key]) = std::move(data);
}

void put_matrix(Input& input, const std::string& key, Tensor values,
                const std::optional<std::tuple<Tensor, Tensor, Index>>& sparse, Texts column_names,
                Frame rows) {
  AnnotatedMatrix matrix{std::move(values), std::nullopt, std::move(column_names), std::move(rows)};
  if (sparse) matrix.sparse = std::make_from_tuple<AnnotatedMatrix::SparseLayout>(*sparse);
  put(input, key, std::move(matrix));
}

void put_graph(Input& input, const std::string& key, const Texts& nodes,
               const std::vector<std::pair<Node, Node>>& edges, std::vector<double> weights) {
  GraphInput graph{{.source = "", .names = NodeNames(nodes), .edges = {}, .weights = std::move(weights)}};
  graph.edges.edges.reserve(edges.size());
  for (const auto& [from, to] : edges) graph.edges.edges.push_back({from, to});
  put(input, key, std::move(graph));
}

std::string data_source(const std::string& experiment, const Texts& overrides) {
  Config settings = read_experiment(experiment);
  apply_overrides(settings, overrides);
  const Config* type = settings.find("data") != nullptr ? settings.find("data")->find("type") : nullptr;
  return type != nullptr ? lowercase(type->text) : "";
}

bool reads_edges(const std::string& source) {
  static const Registry registry = standard_registry();
  const Registry::Entry* entry = registry.find(DataKind::name, source);
  return entry != nullptr && std::ranges::count(entry->options, "from", &Option::name) > 0;
}

}  // namespace

void bind_input(nb::module_& module) {
  module.def("data_source", data_source).def("reads_edges", reads_edges);
  module.def("keeps_label", [](const std::string& label) {
    return !MissingValues().among_words(label) && respelled_if_whole(label) == label;
  });
  nb::class_<Input>(module, "Input")
      .def(nb::init())
      .def_rw("labels", &Input::labels)
      .def_rw("settings", &Input::settings)
      .def("put_file",
           [](Input& input, const std::string& key, Path file) { put(input, key, std::move(file)); })
      .def("put_frame",
           [](Input& input, const std::string& key, Frame frame) { put(input, key, std::move(frame)); })
      .def("put_matrix", put_matrix, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg())
      .def("put_graph", put_graph);
}

}  // namespace horo::python
