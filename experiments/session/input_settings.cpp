#include <algorithm>
#include <cmath>

#include <horo/experiments/session/input_settings.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/io/input_stream.hpp>

namespace horo {
namespace {

template <class Data>
void attach(Config& experiment, const std::string& key, Data data) {
  Config value = Config::scalar(std::string(memory_path), {"the input", 0, {}, false});
  value.in_memory = std::make_shared<const Data>(std::move(data));
  experiment.merge_at("data." + key, value);
}

void require_sound_edges(const EdgeList& list) {
  if (list.edges.empty())
    throw InputError("the input: received a graph without edges, expected at least one");
  if (!list.weights.empty() && list.weights.size() != list.edges.size())
    throw InputError("the input: received {}, expected none or one for each of {}",
                     counted(std::ssize(list.weights), "weight"), counted(std::ssize(list.edges), "edge"));
  for (std::size_t i = 0; i < list.edges.size(); ++i) {
    const auto [low, high] = std::minmax(list.edges[i].from, list.edges[i].to);
    if (low < 0 || high >= list.names.size())
      throw InputError(
          "the input: edge {}: received the node number {}, expected one from 0 and below the {}", i + 1,
          low < 0 ? low : high, counted(list.names.size(), "name"));
    if (!list.weights.empty() && !(list.weights[i] > 0 && std::isfinite(list.weights[i])))
      throw InputError("the input: edge {}: received the weight {}, expected a finite one above 0", i + 1,
                       list.weights[i]);
  }
}

// The option through which the experiment's data source takes a table of nodes.
std::string key_for_nodes(const Config& experiment, const Registry& registry) {
  const Config& data = *experiment.find("data");
  const std::string source = data.find("type") == nullptr ? "" : lowercase(data.find("type")->text);
  if (const Registry::Entry* entry = registry.find(DataKind::name, source)) {
    for (const char* key : {"features", "node_types", "labels"}) {
      if (std::ranges::count(entry->options, key, &Option::name) > 0) return key;
    }
  }
  throw InputError("the input: received a frame of nodes for the data source '{}', expected edges alone",
                   source);
}

void attach_at(Config& experiment, const std::string& key, const Input::Data& data,
               const Registry& registry) {
  if (const auto* path = std::get_if<Path>(&data))
    experiment.merge_at("data." + key, Config::scalar(path->string(), {"command line", 0, {}, false}));
  if (const auto* frame = std::get_if<Frame>(&data)) attach(experiment, key, *frame);
  if (const auto* array = std::get_if<Tensor>(&data)) attach(experiment, key, *array);
  if (const auto* sparse = std::get_if<SparseMatrix>(&data)) attach(experiment, key, *sparse);
  if (const auto* matrix = std::get_if<AnnotatedMatrix>(&data)) attach(experiment, key, *matrix);
  if (const auto* graph = std::get_if<GraphInput>(&data)) {
    require_sound_edges(graph->edges);
    attach(experiment, key, graph->edges);
    if (graph->nodes) attach(experiment, key_for_nodes(experiment, registry), *graph->nodes);
  }
}

void attach_data(Config& experiment, const Input& input, const Registry& registry) {
  attach_at(experiment, "path", input.data, registry);
  for (const auto& [key, data] : input.more) attach_at(experiment, key, data, registry);
  if (input.labels) attach(experiment, "labels", *input.labels);
}

}  // namespace

void apply_input(Config& experiment, const Input& input, const Registry& registry) {
  apply_overrides(experiment, input.settings);
  attach_data(experiment, input, registry);
}

Options with_data_of(const Input& input, const Options& experiment, const Registry& registry) {
  Config settings = experiment.config();
  attach_data(settings, input, registry);
  return check_experiment(std::move(settings), registry);
}

bool gives_data(const Input& input) {
  return !std::holds_alternative<std::monostate>(input.data) ||
         std::ranges::any_of(input.settings,
                             [](const std::string& setting) { return setting.starts_with("data.path="); });
}

// How the training file was written says nothing about other data, but what its edges mean carries over.
Options settings_for_new_data(const BuiltModel& trained, const Input& input, const Registry& registry) {
  if (!gives_data(input)) throw InputError("received no data, expected a file or data in memory");
  const Options own = trained.experiment.section("data");
  const std::string source = trained.model->file_source();
  std::vector<std::string> settings;
  for (const char* key : {"from", "to", "reverse", "closure", "bipartite", "list_separator", "length"}) {
    if (own.text("type") == source && own.has(key))
      settings.push_back(fmt::format("data.{}={}", key, to_inline_yaml(*own.config().find(key))));
  }
  // Another array of a like file, such as X in place of the counts, would fit the model all the same.
  const auto* file = std::get_if<Path>(&input.data);
  const auto given_path = std::ranges::find_if(
      input.settings, [](const std::string& setting) { return setting.starts_with("data.path="); });
  const Path path = file != nullptr                      ? *file
                    : given_path != input.settings.end() ? Path(given_path->substr(given_path->find('=') + 1))
                                                         : Path();
  if (own.has("array") &&
      plain_extension(path) ==
          (own.text("path") == memory_path ? Path(".h5ad") : Path(plain_extension(own.text("path")))))
    settings.push_back("data.array=" + to_inline_yaml(*own.config().find("array")));
  settings.insert(settings.end(), input.settings.begin(), input.settings.end());

  Config experiment = Config::map();
  const bool has_own_path = std::holds_alternative<std::monostate>(input.data);
  experiment.set(
      "data", data_settings(source, has_own_path ? Path() : Path(memory_path), settings, registry).config());
  attach_data(experiment, input, registry);
  return Options::check(*experiment.find("data"), type::component(DataKind::name), registry, "data");
}

}  // namespace horo
