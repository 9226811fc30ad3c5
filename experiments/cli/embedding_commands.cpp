#include <iostream>

#include <horo/experiments/cli/commands.hpp>
#include <horo/experiments/cli/inspection.hpp>
#include <horo/experiments/runs/query.hpp>
#include <horo/experiments/runs/run_folder.hpp>
#include <horo/experiments/runs/run_result.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/io/arrays.hpp>
#include <horo/framework/io/text/table_writer.hpp>
#include <horo/framework/metrics/link_scores.hpp>

namespace horo::cli {

namespace {

Query open_source(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  if (std::filesystem::is_directory(arguments.subject)) {
    if (arguments.flat)
      throw InputError(
          "--flat: received the run {}, expected a word2vec file, since a run knows its geometry",
          arguments.subject);
    const Session session = load_session(call);
    // The settings are read unchecked, so that a query needs no plugins.
    const auto settings = flat_settings(read_experiment(RunFolder{arguments.subject}.config().string()));
    const bool uses_products = std::ranges::count(settings, std::pair<std::string, std::string>(
                                                                "model.scorer", "inner_product")) > 0;
    if (uses_products && arguments.question != "nearest" && arguments.question != "link")
      throw InputError(
          "query: received {}, expected nearest or link, since this run scores pairs by their inner product",
          arguments.question);
    return Query(session.embedding(), session.display_names(),
                 uses_products ? Nearness::inner_product : Nearness::distance);
  }
  Embedding embedding = read_word2vec(arguments.subject);
  try {
    if (!arguments.flat) embedding.values = poincare()->from_ambient(embedding.values);
  } catch (const InputError& error) {
    throw InputError("{}: {}; --flat reads ordinary vectors", arguments.subject, error.what());
  }
  return Query(std::move(embedding));
}

// Null if every node is wanted.
std::function<bool(Node)> wanted_nodes(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  if (arguments.node_type.empty()) return nullptr;
  if (arguments.question != "nearest")
    throw InputError("--type: received the question {}, expected nearest", arguments.question);
  const Archive saved =
      std::filesystem::is_directory(arguments.subject)
          ? Session::load(arguments.subject, call.registry).checkpoint().under("setup.types.")
          : Archive();
  if (saved.empty())
    throw InputError("--type: {} has no types of nodes, expected a heterogeneous run", arguments.subject);
  const NodeTypes types = NodeTypes::load(saved);
  return [types, wanted = types.find(arguments.node_type, "--type")](Node node) {
    return types.of(node) == wanted;
  };
}

double link_probability(const Path& run, double distance) {
  const Metrics metrics = is_directory(run) ? RunResult::read(RunFolder{run}.result()).metrics : Metrics();
  if (!metrics.contains("fermi_dirac_r")) {
    throw InputError("query: {} has no fitted link model, expected a run that held links out for validation",
                     run.string());
  }
  return FermiDirac{metrics.at("fermi_dirac_r"), metrics.at("fermi_dirac_t")}.probability(distance);
}

}  // namespace

ExitStatus query(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  const std::string& question = arguments.question;
  const std::vector<std::string>& names = arguments.names;
  if (question == "pseudotime") return pseudotime(call);
  const bool is_about_pair = question == "distance" || question == "is-a" || question == "link";
  if (names.size() != (is_about_pair ? 2U : 1U)) {
    throw InputError("query {}: received {}, expected {}; quote a name that holds spaces", question,
                     counted(std::ssize(names), "name"), is_about_pair ? 2 : 1);
  }
  const Query points = open_source(call);
  const auto is_wanted = wanted_nodes(call);
  TableWriter table(std::cout);
  if (is_about_pair) {
    const double distance = points.distance(names[0], names[1]);
    if (question == "distance") table.number(distance);
    if (question == "is-a") table.number(points.is_a(names[0], names[1]));
    if (question == "link") table.number(link_probability(arguments.subject, distance));
    table.end_row();
    return success;
  }
  const Index count = arguments.count.value_or(10);
  std::vector<Neighbour> answer;
  if (question == "nearest") answer = points.nearest(names[0], count, is_wanted);
  if (question == "descendants") answer = points.descendants(names[0], count);
  if (question == "ancestors") answer = points.ancestors(names[0]);
  if (arguments.count && std::ssize(answer) > count) answer.resize(count);
  for (const auto& [name, distance] : answer) {
    table.text(name).number(distance);
    if (const std::string shown = points.display_name(name); !shown.empty()) table.text(shown);
    table.end_row();
  }
  return success;
}

ExitStatus export_embedding(const Invocation& call) {
  if (call.arguments.format == "h5ad") return export_anndata(call);
  if (!call.arguments.overrides.empty())
    throw InputError("export: received {}, expected no settings, since only h5ad reads the data",
                     excerpt(call.arguments.overrides.front()));
  const Embedding embedding = load_session(call).embedding();
  write_output(call.arguments, [&](std::ostream& out) {
    if (call.arguments.format == "npy") return write_npy(out, ambient_values(embedding.values));
    write_word2vec(out, embedding, call.terminal.log());
  });
  return success;
}

ExitStatus inspect(const Invocation& call) {
  std::cout << inspection_text(call.arguments.subject, call.arguments.overrides, call.registry);
  return success;
}

}  // namespace horo::cli
