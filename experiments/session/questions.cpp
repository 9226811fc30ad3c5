#include <algorithm>
#include <array>
#include <cmath>

#include <horo/experiments/runs/link_query.hpp>
#include <horo/experiments/session/checkpoint.hpp>
#include <horo/experiments/session/questions.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/io/text/columns.hpp>
#include <horo/framework/metrics/link_scores.hpp>

namespace horo {
namespace {

// The settings are read unchecked, so that a query needs no plugins.
Nearness nearness_in(const Session& session) {
  const auto settings = flat_settings(settings_in(session.checkpoint(), "the checkpoint"));
  return std::ranges::count(settings, std::pair<std::string, std::string>("model.scorer", "inner_product")) >
                 0
             ? Nearness::inner_product
             : Nearness::distance;
}

// What `cell` gives for each item.
template <class Items, class Cell>
auto column_of(const Items& items, const Cell& cell) {
  std::vector<std::decay_t<std::invoke_result_t<Cell, typename Items::value_type>>> cells(items.size());
  std::ranges::transform(items, cells.begin(), cell);
  return cells;
}

std::vector<LinkAnswer> link_answers(const Question& question, const LinkQuery& links, const Query& points,
                                     const Log& log) {
  const std::string& kind = question.kind;
  const Index count = question.count.value_or(kind == "parents" ? 5 : 10);
  const std::vector<Node> fit = links.fit_nodes();
  if (question.names.empty() && is_one_of(kind, {"missing", "doubtful"})) {
    if (std::ssize(fit) < links.graph().nodes())
      log.note(fmt::format("this model judges only the {}", counted(std::ssize(fit), "leaf", "leaves")));
    return kind == "missing" ? links.missing(count) : links.doubtful(fit, count);
  }
  std::vector<Node> nodes;
  std::vector<Edge> pairs;
  std::vector<bool> is_asked(links.graph().nodes());
  std::vector<std::string> unfit;
  for (const std::vector<std::string>& row : question.names) {
    const Edge pair = pairs.emplace_back(Edge{points.find(row.front()), points.find(row.back())});
    if (question.is_about_pair() && pair.from == pair.to)
      throw InputError("query {}: received {} and {}, which are one node, expected two", kind,
                       excerpt(row[0]), excerpt(row[1]));
    if (is_asked[pair.from]) continue;
    nodes.push_back(pair.from);
    is_asked[pair.from] = true;
    if (!std::ranges::binary_search(fit, pair.from)) unfit.push_back(excerpt(row[0]));
  }
  if (!unfit.empty())
    log.warn("this model has learned from leaves, so its scores say little about " + listed(unfit, 5));
  if (question.is_about_pair()) return links.about(pairs);
  if (kind == "parents") return links.parents(nodes, count);
  return kind == "missing" ? links.missing(nodes, count) : links.doubtful(nodes, count);
}

Frame frame_of_answers(const std::vector<LinkAnswer>& answers, const LinkQuery& links, bool offers_parents) {
  static constexpr std::array statuses{"listed", "implied", "guessed", "not guessed"};
  std::vector<std::string> roles{"from", "to"};
  if (links.graph().kind.is_hierarchy) roles = {"child", "parent"};
  if (offers_parents) roles.emplace_back("instead");
  Frame frame;
  const auto add_nodes = [&](const std::vector<std::string>& names, const char* suffix) {
    for (std::size_t k = 0; k < roles.size() && !names.empty(); ++k) {
      frame.add_texts(roles[k] + suffix, column_of(answers, [&](const LinkAnswer& answer) {
                        return names[std::array{answer.pair.from, answer.pair.to, answer.instead}.at(k)];
                      }));
    }
  };
  add_nodes(links.graph().names.all(), "");
  frame.add_texts("status", column_of(answers, [](const LinkAnswer& answer) {
                    return std::string(statuses.at(static_cast<std::size_t>(answer.status)));
                  }));
  frame.add_numbers("score", column_of(answers, &LinkAnswer::score));
  if (offers_parents) frame.add_numbers("score_instead", column_of(answers, &LinkAnswer::score_instead));
  if (links.is_calibrated())
    frame.add_numbers("probability", column_of(answers, [](const LinkAnswer& answer) {
                        return answer.probability.value_or(NAN);
                      }));
  add_nodes(links.graph().names.display_names(), "_name");
  return frame;
}

}  // namespace

bool Question::is_about_pair() const {
  return is_one_of(kind, {"distance", "is-a", "link", "kind-of", "linked"});
}
bool Question::is_about_links() const {
  return is_one_of(kind, {"missing", "parents", "kind-of", "linked", "doubtful"});
}

Questions::Questions(const Session& session, std::string source, Log log)
    : session_(&session),
      source_(std::move(source)),
      log_(std::move(log)),
      nearness_(nearness_in(session)),
      points_(session.embedding(), session.display_names(), nearness_) {}

Questions::Questions(Embedding embedding, std::string source, Log log)
    : source_(std::move(source)), log_(std::move(log)), points_(std::move(embedding)) {}

Frame Questions::answer(const Question& question) const {
  if (nearness_ == Nearness::inner_product &&
      is_one_of(question.kind, {"distance", "is-a", "ancestors", "descendants"}))
    throw InputError(
        "query: received {}, expected nearest or a question about links, since this run scores pairs by "
        "their inner product",
        question.kind);
  if (!question.node_type.empty() && question.kind != "nearest")
    throw InputError("--type: received the question {}, expected nearest", question.kind);
  if (question.count && *question.count < 1)
    throw InputError("query: received k = {}, expected at least 1", *question.count);
  return question.is_about_links()  ? links(question)
         : question.is_about_pair() ? numbers(question)
                                    : neighbours(question);
}

std::function<bool(Node)> Questions::wanted_nodes(const Question& question) const {
  if (question.node_type.empty()) return nullptr;
  const Archive saved = session_ != nullptr ? session_->checkpoint().under("setup.types.") : Archive();
  if (saved.empty())
    throw InputError("--type: {} has no types of nodes, expected a heterogeneous run", source_);
  const NodeTypes types = NodeTypes::load(saved);
  return [types, wanted = types.find(question.node_type, "--type")](Node node) {
    return types.of(node) == wanted;
  };
}

Frame Questions::numbers(const Question& question) const {
  using Pair = std::vector<std::string>;
  const std::string& kind = question.kind;
  FermiDirac link_model;
  if (kind == "link") {
    const Metrics metrics = session_ != nullptr ? session_->result().metrics : Metrics();
    if (!metrics.contains("fermi_dirac_r"))
      throw InputError(
          "query: {} has no fitted link model, expected a run that held links out for validation", source_);
    link_model = {metrics.at("fermi_dirac_r"), metrics.at("fermi_dirac_t")};
  }
  Frame frame;
  if (question.repeats_names) {
    frame.add_texts("from", column_of(question.names, [](const Pair& pair) { return pair.front(); }));
    frame.add_texts("to", column_of(question.names, [](const Pair& pair) { return pair.back(); }));
  }
  frame.add_numbers(kind, column_of(question.names, [&](const Pair& pair) {
                      const double distance = distance_scale() * points_.distance(pair[0], pair[1]);
                      return kind == "is-a"   ? points_.is_a(pair[0], pair[1])
                             : kind == "link" ? link_model.probability(distance)
                                              : distance;
                    }));
  if (kind != "distance" && session_ != nullptr)
    log_.note(fmt::format("this is from the points alone; `{}` also uses the edges",
                          kind == "link" ? "linked" : "kind-of"));
  return frame;
}

Frame Questions::neighbours(const Question& question) const {
  const Index count = question.count.value_or(10);
  const auto is_wanted = wanted_nodes(question);
  std::vector<std::string> asked;
  std::vector<Neighbour> found;
  for (const std::vector<std::string>& row : question.names) {
    std::vector<Neighbour> answer = question.kind == "nearest" ? points_.nearest(row[0], count, is_wanted)
                                    : question.kind == "descendants" ? points_.descendants(row[0], count)
                                                                     : points_.ancestors(row[0]);
    if (question.count && std::ssize(answer) > count) answer.resize(count);
    found.insert(found.end(), answer.begin(), answer.end());
    asked.resize(found.size(), row[0]);
  }
  Frame frame;
  if (question.repeats_names) frame.add_texts("of", std::move(asked));
  frame.add_texts("name", column_of(found, &Neighbour::name));
  frame.add_numbers(
      "distance", column_of(found, [&](const Neighbour& each) { return distance_scale() * each.distance; }));
  const auto shown = column_of(found, [&](const Neighbour& each) { return points_.display_name(each.name); });
  if (!std::ranges::all_of(shown, &std::string::empty)) frame.add_texts("display_name", shown);
  return frame;
}

Frame Questions::links(const Question& question) const {
  const auto refuse = [&](std::string_view expected) {
    return InputError("query {}: received {}, expected a run of {}", question.kind, source_, expected);
  };
  std::unique_ptr<FittedLinkModel> predictor =
      session_ != nullptr ? session_->model().model->link_predictor() : nullptr;
  if (!predictor) throw refuse("hierarchy, network, heterogeneous, cones or taxonomy");
  const LinkQuery query(std::move(predictor));
  const bool is_hierarchy = query.graph().kind.is_hierarchy;
  if (!is_hierarchy && is_one_of(question.kind, {"parents", "kind-of"}))
    throw refuse("a hierarchy; a network has `missing` and `linked`");
  const std::vector<LinkAnswer> answers = link_answers(question, query, points_, log_);
  if (answers.empty())
    log_.note(question.kind == "doubtful" ? "no edge looks wrong" : "no link can be added");
  return frame_of_answers(answers, query, is_hierarchy && question.kind == "doubtful");
}

}  // namespace horo
