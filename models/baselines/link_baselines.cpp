#include <memory>

#include <horo/framework/core/text.hpp>
#include <horo/framework/graph/hierarchy.hpp>
#include <horo/models/baselines/link_baselines.hpp>

namespace horo {
namespace {

std::vector<double> degrees_in(const Adjacency& graph) {
  std::vector<double> degrees(graph.nodes());
  for (Index node = 0; node < graph.nodes(); ++node) degrees[node] = static_cast<double>(graph.degree(node));
  return degrees;
}

PairScore product_of(const std::vector<double>& of_start, const std::vector<double>& of_end) {
  return {[=](Edge pair) { return of_start[pair.from] * of_end[pair.to]; },
          [=](Node anchor, std::span<double> scores) {
            std::ranges::transform(of_end, scores.begin(),
                                   [own = of_start[anchor]](double other) { return own * other; });
          }};
}

// Zhou, Lü and Zhang (2009): each shared neighbour counts 1 over its degree.
PairScore resource_allocation(const std::shared_ptr<const Adjacency>& graph) {
  return {[graph](Edge pair) {
            if (graph->degree(pair.from) > graph->degree(pair.to)) std::swap(pair.from, pair.to);
            double total = 0;
            for (const Node shared : (*graph)[pair.from])
              total +=
                  graph->contains({pair.to, shared}) ? 1 / static_cast<double>(graph->degree(shared)) : 0;
            return total;
          },
          [graph](Node anchor, std::span<double> scores) {
            for (const Node shared : (*graph)[anchor]) {
              for (const Node other : (*graph)[shared])
                scores[other] += 1 / static_cast<double>(graph->degree(shared));
            }
          }};
}

PairScore parents_of_siblings(const Adjacency& edges) {
  const auto parents = std::make_shared<const Adjacency>(edges);
  const auto children = std::make_shared<const Adjacency>(edges.reversed());
  const auto for_each_sibling = [=](Node node, const auto& visit) {
    for (const Node parent : (*parents)[node]) {
      for (const Node sibling : (*children)[parent])
        visit(sibling, 1 / static_cast<double>(children->degree(parent)));
    }
  };
  return {[=](Edge pair) {
            double total = 0;
            for_each_sibling(pair.from, [&](Node sibling, double share) {
              total += parents->contains({sibling, pair.to}) ? share : 0;
            });
            return total;
          },
          [=](Node anchor, std::span<double> scores) {
            for_each_sibling(anchor, [&](Node sibling, double share) {
              for (const Node parent : (*parents)[sibling]) scores[parent] += share;
            });
          }};
}

PairScore membership_in(const std::shared_ptr<const Adjacency>& pairs) {
  return {[pairs](Edge pair) { return pairs->contains(pair) ? 1.0 : 0.0; },
          [pairs](Node anchor, std::span<double> scores) {
            for (const Node other : (*pairs)[anchor]) scores[other] = 1;
          }};
}

std::string advice_for_links(const GraphDataset& data) {
  if (data.graph.kind.is_hierarchy && !prefix_of_scored_links(data).empty() && !data.holds_out_edges)
    return "Every held-out pair follows from the training edges; data.holdout_of=edges holds out some that "
           "do not";
  return "Try a larger model.dim, or `horo compare`, which tunes the model and tries flat space";
}

}  // namespace

std::vector<LinkHeuristic> link_heuristics(const GraphDataset& data) {
  const Graph& graph = data.graph;
  const bool holds_pairs_out = !prefix_of_scored_links(data).empty();
  std::vector<LinkHeuristic> found;
  if (!graph.kind.closed) {
    found = {{"degree_product", "the product of the two degrees",
              product_of(degrees_in(graph.pairs), graph.pairs.in_degrees())},
             {"shared_neighbours", "resource allocation",
              resource_allocation(std::make_shared<Adjacency>(graph.neighbours()))}};
  }
  if (data.holds_out_edges && holds_pairs_out)
    found.push_back({"siblings", "the fraction of a node's siblings that have the parent",
                     parents_of_siblings(graph.parents)});
  const auto add_descendants = [&](const Adjacency& ancestors) {
    found.push_back({"descendants", "ranking by the number of descendants",
                     product_of(std::vector<double>(graph.nodes(), 1), ancestors.in_degrees())});
  };
  if (graph.kind.closed && graph.kind.directed && !holds_pairs_out) {
    add_descendants(graph.pairs);
    return found;
  }
  // A closure that is larger still would cost more than training on the edges alone.
  const Index most_pairs = graph.kind.closed ? most_closure_pairs : 20'000'000;
  const bool ranks_ancestors = graph.kind.closed || (graph.kind.is_hierarchy && holds_pairs_out);
  const std::optional<Closure> closure =
      ranks_ancestors ? transitive_closure(graph.parents, most_pairs) : std::nullopt;
  if (!closure) return found;
  add_descendants(closure->ancestors);
  if (holds_pairs_out)
    found.push_back({"reachability", "whether the training edges lead from one node to the other",
                     membership_in(std::make_shared<Adjacency>(graph.as_pairs(closure->ancestors.edges())))});
  return found;
}

std::string prefix_of_scored_links(const GraphDataset& data) {
  return data.test.size() > 0 ? "test_" : data.validation.size() > 0 ? "val_" : "";
}

Baselines link_baselines(const PointSet& points, const GraphDataset& data, std::uint64_t seed,
                         const std::string& measure, const std::optional<CombinedRanks>& combined) {
  constexpr double most_ranked_pairs = 2e8;
  const std::string prefix = prefix_of_scored_links(data);
  const bool is_held_out = !prefix.empty();
  const Adjacency with_held_out = is_held_out ? HeldOutLinks(data).known_in_test : Adjacency();
  LinkScorer scorer(prefix == "test_" ? data.test
                    : is_held_out     ? data.validation
                                      : data.graph.pairs,
                    is_held_out ? with_held_out : data.graph.pairs, seed, final_distances);
  if (!data.test_non_links.empty()) scorer.set_pairs(data.test.edges(), data.test_non_links);
  scorer.limit_anchors(combined ? combined->most_distances : most_ranked_pairs);

  Baselines all{prefix + measure,
                measure == "map" ? "node" : "link",
                prefixed(prefix, scorer.scores(points)),
                {},
                advice_for_links(data)};
  const std::string sample = scorer.samples_anchors()
                                 ? ", with ranks of a sample of " + counted(scorer.ranked_anchors(), "node")
                                 : "";
  for (const auto& [name, method, score] : link_heuristics(data))
    all.methods.push_back({name, method + sample, prefixed(prefix, scorer.scores(score))});
  if (!combined || all.model.items.empty()) return all;
  all.model.merge(prefixed(prefix, combined->scores));
  all.metric = prefix + "combined_map";
  for (Baseline& method : all.methods)
    method.scores.add_mean(all.metric, method.scores.items.at(prefix + "map"));
  return all;
}

}  // namespace horo
