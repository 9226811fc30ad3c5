#include <algorithm>
#include <cmath>
#include <set>

#include <horo/experiments/runs/link_query.hpp>
#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/graph/hierarchy.hpp>

namespace horo {

namespace {

double score_of(const LinkAnswer& answer) { return answer.score; }

}  // namespace

LinkQuery::LinkQuery(std::unique_ptr<FittedLinkModel> predictor)
    : predictor_(std::move(predictor)), implied_(graph().nodes(), {}) {
  const Adjacency& held_out = predictor_->held_out();
  if (!graph().kind.is_hierarchy) {
    listed_ = graph().pairs.with(held_out);
    return;
  }
  const bool is_directed = graph().kind.directed;
  const Closure closure =
      closure_within_limit(is_directed ? graph().parents.with(held_out) : graph().parents, "query");
  listed_ = graph().parents.with(closure.parents);
  implied_ = closure.ancestors.with(held_out);
}

std::vector<Node> LinkQuery::fit_nodes() const {
  std::vector<Node> nodes = all_nodes(graph().nodes());
  std::erase_if(nodes, [&](Node node) { return !predictor_->is_fit_for(node); });
  return nodes;
}

std::vector<LinkAnswer> LinkQuery::about(std::span<const Edge> pairs) const {
  using enum LinkAnswer::Status;
  const std::vector<double> scores = predictor_->scores(pairs);
  std::vector<LinkAnswer> answers(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const Edge pair = pairs[i];
    // A guess must not make a cycle.
    const bool is_possible = !implied_.contains({pair.to, pair.from});
    answers[i] = {pair,
                  listed_.contains(pair)          ? listed
                  : implied_.contains(pair)       ? implied
                  : is_possible && scores[i] >= 0 ? guessed
                                                  : not_guessed,
                  scores[i]};
    if (is_calibrated() && is_possible && answers[i].status != implied)
      answers[i].probability = 1 / (1 + std::exp(-scores[i]));
  }
  return answers;
}

// An undirected link may have been found from both of its ends.
void LinkQuery::keep_best(std::vector<LinkAnswer>& answers, Index count,
                          const std::function<double(const LinkAnswer&)>& merit) const {
  std::ranges::stable_sort(answers, std::greater(), merit);

  std::vector<LinkAnswer> kept;
  std::set<Edge> seen;
  for (const LinkAnswer& answer : answers) {
    if (std::ssize(kept) == count) break;
    const Edge pair = answer.pair;
    if (seen.insert(graph().kind.directed ? pair : std::min(pair, {pair.to, pair.from})).second)
      kept.push_back(answer);
  }
  answers = std::move(kept);
}

std::vector<LinkAnswer> LinkQuery::missing(std::span<const Node> nodes, Index count) const {
  const auto lists = predictor_->shortlists(nodes, count, [&](Node node, Node other) {
    return node != other && !listed_.contains({node, other}) && !implied_.contains({node, other}) &&
           !implied_.contains({other, node});
  });
  std::vector<Edge> pairs;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const Node other : lists[i]) pairs.push_back({nodes[i], other});
  }
  const std::vector<LinkAnswer> all = about(pairs);
  std::vector<LinkAnswer> best;
  auto next = all.begin();
  for (const std::vector<Node>& list : lists) {
    std::vector<LinkAnswer> own(next, next + std::ssize(list));
    next += std::ssize(list);
    keep_best(own, count, score_of);
    best.insert(best.end(), own.begin(), own.end());
  }
  return best;
}

std::vector<LinkAnswer> LinkQuery::missing(Index count) const {
  // In batches, and with few for each node at first, so that memory does not grow as nodes × count.
  constexpr Index batch = 8192;
  std::vector<Node> nodes = fit_nodes();
  std::vector<LinkAnswer> best;
  for (Index each = std::min<Index>(count, 8); !nodes.empty(); each = std::min(count, 8 * each)) {
    std::vector<LinkAnswer> last_of_full_lists;
    for (Index first = 0; first < std::ssize(nodes); first += batch) {
      const std::vector<LinkAnswer> found =
          missing(std::span(nodes).subspan(first, std::min(batch, std::ssize(nodes) - first)), each);
      for (Index i = each - 1; i < std::ssize(found); ++i) {
        if (found[i].pair.from == found[i - each + 1].pair.from) last_of_full_lists.push_back(found[i]);
      }
      best.insert(best.end(), found.begin(), found.end());
      keep_best(best, count, score_of);
    }
    nodes.clear();
    for (const LinkAnswer& last : last_of_full_lists) {
      if (each < count && (std::ssize(best) < count || last.score > best.back().score))
        nodes.push_back(last.pair.from);
    }
  }
  return best;
}

std::vector<Edge> LinkQuery::listed_from(std::span<const Node> nodes) const {
  std::vector<Edge> edges;
  for (const Node node : nodes) {
    for (const Node other : listed_[node]) edges.push_back({node, other});
  }
  return edges;
}

std::vector<LinkAnswer> LinkQuery::parents(std::span<const Node> nodes, Index count) const {
  std::vector<LinkAnswer> answers = about(listed_from(nodes));
  std::ranges::copy(missing(nodes, count), std::back_inserter(answers));
  std::vector<Index> place(graph().nodes());
  for (Index i = 0; i < std::ssize(nodes); ++i) place[nodes[i]] = i;
  std::ranges::stable_sort(answers, {}, [&](const LinkAnswer& answer) {
    return std::pair(place[answer.pair.from], -answer.score);
  });
  return answers;
}

std::vector<LinkAnswer> LinkQuery::doubtful(std::span<const Node> nodes, Index count) const {
  std::vector<LinkAnswer> answers = about(listed_from(nodes));
  if (graph().kind.is_hierarchy) {
    std::vector<std::pair<Node, double>> rivals(graph().nodes(), {no_node, 0});
    for (const LinkAnswer& rival : missing(nodes, 1)) rivals[rival.pair.from] = {rival.pair.to, rival.score};
    for (LinkAnswer& answer : answers)
      std::tie(answer.instead, answer.score_instead) = rivals[answer.pair.from];
    std::erase_if(answers, [](const LinkAnswer& answer) {
      return answer.instead == no_node || answer.score >= answer.score_instead;
    });
  }
  keep_best(answers, count, [](const LinkAnswer& answer) { return answer.score_instead - answer.score; });
  return answers;
}

}  // namespace horo
