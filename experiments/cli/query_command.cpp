#include <algorithm>
#include <array>
#include <iostream>

#include <horo/experiments/cli/asked_names.hpp>
#include <horo/experiments/runs/link_query.hpp>
#include <horo/experiments/runs/run_folder.hpp>
#include <horo/experiments/runs/run_result.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/io/text/columns.hpp>
#include <horo/framework/io/text/table_writer.hpp>
#include <horo/framework/metrics/link_scores.hpp>

namespace horo::cli {

namespace {

bool is_about_pair(const std::string& question) {
  return is_one_of(question, {"distance", "is-a", "link", "kind-of", "linked"});
}
bool is_about_links(const std::string& question) {
  return is_one_of(question, {"missing", "parents", "kind-of", "linked", "doubtful"});
}

void require_names_to_suit(const Arguments& arguments) {
  const std::string& question = arguments.question;
  const Index given = std::ssize(arguments.names);
  const Index wanted = is_about_pair(question) ? 2 : 1;
  if (!arguments.file.empty() && (given > 0 || question == "pseudotime"))
    throw InputError("query {}: received --file, expected {}", question,
                     given > 0 ? "it or names, and not both" : "one root");
  const bool may_have_none = !arguments.file.empty() || is_one_of(question, {"missing", "doubtful"});
  if (given == wanted || (given == 0 && may_have_none) || (given > 0 && question == "pseudotime")) return;
  throw InputError("query {}: received {}, expected {}; quote a name that holds spaces", question,
                   counted(given, "name"), wanted);
}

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
    if (uses_products && is_one_of(arguments.question, {"distance", "is-a", "ancestors", "descendants"}))
      throw InputError(
          "query: received {}, expected nearest or a question about links, since this run scores pairs by "
          "their inner product",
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

// What turns a distance between points into one of the input.
double distance_scale_of(const Path& run) {
  return is_directory(run) ? RunResult::read(RunFolder{run}.result()).distance_scale : 1;
}

FermiDirac link_model_of(const Path& run) {
  const Metrics metrics = is_directory(run) ? RunResult::read(RunFolder{run}.result()).metrics : Metrics();
  if (!metrics.contains("fermi_dirac_r")) {
    throw InputError("query: {} has no fitted link model, expected a run that held links out for validation",
                     run.string());
  }
  return {metrics.at("fermi_dirac_r"), metrics.at("fermi_dirac_t")};
}

// The answers to a file start with the names that they are for.
TableWriter& start_line(TableWriter& table, const Arguments& arguments,
                        const std::vector<std::string>& names) {
  for (const std::string& name : arguments.file.empty() ? std::vector<std::string>() : names)
    table.text(name);
  return table;
}

void print_numbers(const Arguments& arguments, const Query& points, const TextRows& pairs) {
  const std::string& question = arguments.question;
  const FermiDirac link_model = question == "link" ? link_model_of(arguments.subject) : FermiDirac();
  const double scale = distance_scale_of(arguments.subject);
  TableWriter table(std::cout);
  for (const std::vector<std::string>& pair : pairs) {
    const double distance = scale * points.distance(pair[0], pair[1]);
    start_line(table, arguments, pair)
        .number(question == "is-a"   ? points.is_a(pair[0], pair[1])
                : question == "link" ? link_model.probability(distance)
                                     : distance)
        .end_row();
  }
}

void print_neighbours(const Arguments& arguments, const Query& points, const TextRows& rows,
                      const std::function<bool(Node)>& is_wanted) {
  const std::string& question = arguments.question;
  const Index count = arguments.count.value_or(10);
  const double scale = distance_scale_of(arguments.subject);
  TableWriter table(std::cout);
  for (const std::vector<std::string>& row : rows) {
    std::vector<Neighbour> answer = question == "nearest"       ? points.nearest(row[0], count, is_wanted)
                                    : question == "descendants" ? points.descendants(row[0], count)
                                                                : points.ancestors(row[0]);
    if (arguments.count && std::ssize(answer) > count) answer.resize(count);
    for (const auto& [name, distance] : answer) {
      start_line(table, arguments, row).text(name).number(scale * distance);
      if (const std::string shown = points.display_name(name); !shown.empty()) table.text(shown);
      table.end_row();
    }
  }
}

std::vector<LinkAnswer> answers_about_links(const Invocation& call, const LinkQuery& links,
                                            const Query& points) {
  const Arguments& arguments = call.arguments;
  const std::string& question = arguments.question;
  const Index count = arguments.count.value_or(question == "parents" ? 5 : 10);
  const std::vector<Node> fit = links.fit_nodes();
  const Log& log = call.terminal.log();
  if (arguments.names.empty() && arguments.file.empty()) {
    if (std::ssize(fit) < links.graph().nodes())
      log.note(fmt::format("this model judges only the {}", counted(std::ssize(fit), "leaf", "leaves")));
    return question == "missing" ? links.missing(count) : links.doubtful(fit, count);
  }
  std::vector<Node> nodes;
  std::vector<Edge> pairs;
  std::vector<bool> is_asked(links.graph().nodes());
  std::vector<std::string> unfit;
  for (const std::vector<std::string>& row : asked_names(call, points, is_about_pair(question) ? 2 : 1)) {
    const Edge pair = pairs.emplace_back(Edge{points.find(row.front()), points.find(row.back())});
    if (is_about_pair(question) && pair.from == pair.to)
      throw InputError("query {}: received {} and {}, which are one node, expected two", question,
                       excerpt(row[0]), excerpt(row[1]));
    if (is_asked[pair.from]) continue;
    nodes.push_back(pair.from);
    is_asked[pair.from] = true;
    if (!std::ranges::binary_search(fit, pair.from)) unfit.push_back(excerpt(row[0]));
  }
  if (!unfit.empty())
    log.warn("this model has learned from leaves, so its scores say little about " + listed(unfit, 5));
  if (is_about_pair(question)) return links.about(pairs);
  if (question == "parents") return links.parents(nodes, count);
  return question == "missing" ? links.missing(nodes, count) : links.doubtful(nodes, count);
}

void print_answers(const std::vector<LinkAnswer>& answers, const LinkQuery& links, bool offers_parents) {
  constexpr std::array statuses{"listed", "implied", "guessed", "not guessed"};
  const NodeNames& names = links.graph().names;
  const std::vector<std::string> display_names = names.display_names();
  std::vector<std::string> roles{"from", "to"};
  if (links.graph().kind.is_hierarchy) roles = {"child", "parent"};
  if (offers_parents) roles.emplace_back("instead");
  TableWriter table(std::cout);
  for (const std::string& role : roles) table.text(role);
  table.text("status").text("score");
  if (offers_parents) table.text("score_instead");
  if (links.is_calibrated()) table.text("probability");
  for (std::size_t k = 0; k < roles.size() && !display_names.empty(); ++k) table.text(roles[k] + "_name");
  table.end_row();
  for (const LinkAnswer& answer : answers) {
    const std::array nodes{answer.pair.from, answer.pair.to, answer.instead};
    for (std::size_t k = 0; k < roles.size(); ++k) table.text(names[nodes.at(k)]);
    table.text(statuses.at(static_cast<std::size_t>(answer.status))).number(answer.score);
    if (offers_parents) table.number(answer.score_instead);
    if (links.is_calibrated()) answer.probability ? table.number(*answer.probability) : table.text("");
    for (std::size_t k = 0; k < roles.size() && !display_names.empty(); ++k)
      table.text(display_names[nodes.at(k)]);
    table.end_row();
  }
}

void ask_about_links(const Invocation& call, const Query& points) {
  const Arguments& arguments = call.arguments;
  const std::string& question = arguments.question;
  const auto refuse = [&](std::string_view expected) {
    return InputError("query {}: received {}, expected a run of {}", question, arguments.subject, expected);
  };
  const char* graph_starters = "hierarchy, network, heterogeneous, cones or taxonomy";
  if (!std::filesystem::is_directory(arguments.subject)) throw refuse(graph_starters);
  const Session session = load_session(call);
  std::unique_ptr<FittedLinkModel> predictor = session.model().model->link_predictor();
  if (!predictor) throw refuse(graph_starters);
  const LinkQuery links(std::move(predictor));
  const bool is_hierarchy = links.graph().kind.is_hierarchy;
  if (!is_hierarchy && is_one_of(question, {"parents", "kind-of"}))
    throw refuse("a hierarchy; a network has `missing` and `linked`");
  const std::vector<LinkAnswer> answers = answers_about_links(call, links, points);
  if (answers.empty())
    call.terminal.log().note(question == "doubtful" ? "no edge looks wrong" : "no link can be added");
  print_answers(answers, links, is_hierarchy && question == "doubtful");
}

}  // namespace

ExitStatus query(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  require_names_to_suit(arguments);
  if (arguments.question == "pseudotime") return pseudotime(call);
  const Query points = open_source(call);
  const auto is_wanted = wanted_nodes(call);
  if (is_about_links(arguments.question)) {
    ask_about_links(call, points);
  } else if (is_about_pair(arguments.question)) {
    print_numbers(arguments, points, asked_names(call, points, 2));
    if (arguments.question != "distance" && std::filesystem::is_directory(arguments.subject))
      call.terminal.log().note(fmt::format("this is from the points alone; `{}` also uses the edges",
                                           arguments.question == "link" ? "linked" : "kind-of"));
  } else {
    print_neighbours(arguments, points, asked_names(call, points, 1), is_wanted);
  }
  return success;
}

}  // namespace horo::cli
