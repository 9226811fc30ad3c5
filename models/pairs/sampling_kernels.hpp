#pragma once

#include <horo/framework/analysis/point_view.hpp>
#include <horo/framework/core/weighted_draw.hpp>
#include <horo/framework/graph/adjacency_view.hpp>
#include <horo/models/pairs/pair_sampling.hpp>

// How negatives are drawn. Both devices run this code on the same generators, and so draw the same nodes.
namespace horo::kernels {

inline WeightedDraw::View view_of(const WeightedDraw& draw, Launch& on, const UploadCache* cache) {
  return {on.read(draw.slots(), cache), draw.slots().size()};
}

/// Makes a pair into an example: its anchor, its positive and its negatives.
struct ExampleSampler {
  AdjacencyView related;
  WeightedDraw::View popular;
  /// [nodes, hard_pool].
  const Node* hard_negatives;
  PairSampling sampling;
  bool burn_in;

  /// may_be_related(node) is a quick filter of the anchor's relatives, which avoids most searches.
  template <class Filter>
  HORO_HOST_DEVICE void draw(Edge pair, Random& random, const Filter& may_be_related, Node* example) const {
    const Node anchor = example[0] = pair.from;
    const Node positive = example[1] = positive_of(pair, random);
    Node* negatives = example + 2;
    const Index count = sampling.negatives;
    // Stochastic rounding, so that the fractions hold on average even with few negatives.
    const auto count_of = [count, rounding = random.uniform()](double fraction) {
      const auto wanted = static_cast<Index>(fraction * static_cast<double>(count) + rounding);
      return wanted < count ? wanted : count;
    };
    const Index hard = burn_in ? 0 : count_of(hard_fraction(anchor));
    const Index weighted = burn_in ? count : count_of(hard_fraction(anchor) + sampling.popular);
    for (Index k = 0; k < hard; ++k)
      negatives[k] = hard_negatives[anchor * sampling.hard_pool + random.below(sampling.hard_pool)];
    for (Index k = hard; k < weighted; ++k) negatives[k] = static_cast<Node>(popular(random));
    for (Index k = weighted; k < count; ++k) negatives[k] = static_cast<Node>(random.below(related.nodes));

    const auto is_barred = [&](Node node) {
      return node == anchor || (may_be_related(node) && related.contains(anchor, node));
    };
    for (Index k = hard; k < count; ++k) {
      if (!is_barred(negatives[k])) continue;
      negatives[k] = static_cast<Node>(random.below(related.nodes));
      if (is_barred(negatives[k])) negatives[k] = related.any_non_neighbour(anchor, random);
    }
    // A positive that is two steps away is a non-neighbour, and so may have been drawn as a negative too.
    for (Index k = 0; k < count && positive != pair.to; ++k) {
      while (negatives[k] == positive) negatives[k] = related.any_non_neighbour(anchor, random);
    }
  }

  HORO_HOST_DEVICE double hard_fraction(Node anchor) const {
    if (sampling.hard_limit == 0 || related.degree(anchor) <= sampling.hard_limit) return sampling.hard;
    return sampling.hard * static_cast<double>(sampling.hard_limit) /
           static_cast<double>(related.degree(anchor));
  }

  HORO_HOST_DEVICE Node positive_of(Edge pair, Random& random) const {
    if (sampling.two_step == 0 || related.degree(pair.to) == 0 || random.uniform() >= sampling.two_step)
      return pair.to;
    const Node further = related.any_neighbour(pair.to, random);
    // The anchor must keep some negative other than its new positive.
    return further != pair.from && related.non_neighbours(pair.from) > 1 ? further : pair.to;
  }
};

/// An item is a block of pairs, which has a generator of its own.
struct DrawExamples {
  ExampleSampler sampler;
  Node* examples;
  const Edge* pairs;
  const Index* block_starts;
  const Random* generators;

  HORO_HOST_DEVICE void operator()(Index block) const {
    Random random = generators[block];
    for (Index i = block_starts[block]; i < block_starts[block + 1]; ++i)
      sampler.draw(
          pairs[i], random, [](Node) { return true; }, examples + i * (sampler.sampling.negatives + 2));
  }
};

/// One round of improvement of an anchor's hard negatives.
struct HardNegativeSearch {
  static constexpr Index part = 6;
  static constexpr Index suggestions = 8 * part;

  AdjacencyView related, onward;
  WeightedDraw::View popular;
  /// [nodes, count], as they were before this round.
  const Node* lists;
  Index count;

  /// The short walks advance together, so that their memory reads overlap.
  HORO_HOST_DEVICE void suggest(Node anchor, Random& random, Node* nodes) const {
    const auto replace = [&](Index first, Index end, const auto& next) {
      for (Index i = first * part; i < end * part; ++i) nodes[i] = next(i);
    };
    const auto any_listed = [&](Node node) { return lists[node * count + random.below(count)]; };
    replace(0, 1, [&](Index) { return static_cast<Node>(popular(random)); });
    replace(1, 2, [&](Index) { return any_listed(anchor); });
    replace(2, 7, [&](Index) {
      return random.below(related.degree(anchor) + 1) == 0 ? anchor : related.any_neighbour(anchor, random);
    });
    replace(7, 8, [&](Index) { return any_listed(anchor); });
    replace(1, 4, [&](Index i) { return any_listed(nodes[i]); });
    replace(4, 8, [&](Index i) { return onward.any_neighbour(nodes[i], random); });
    replace(4, 5, [&](Index i) { return onward.any_neighbour(nodes[i], random); });
  }

  /// Puts the suggestions that are nearer in the place of the furthest of `list`.
  HORO_HOST_DEVICE void improve(Node anchor, Node* list, double* keys, const Node* suggested,
                                const double* suggested_keys) const {
    const auto find_furthest = [&] {
      Index found = 0;
      for (Index k = 1; k < count; ++k) found = keys[k] > keys[found] ? k : found;
      return found;
    };
    Index furthest = find_furthest();
    for (Index i = 0; i < suggestions; ++i) {
      const Node node = suggested[i];
      if (suggested_keys[i] >= keys[furthest] || node == anchor) continue;
      Index copies = 0;
      for (Index k = 0; k < count; ++k) copies += list[k] == node ? 1 : 0;
      if (copies > 0 || related.contains(anchor, node)) continue;
      list[furthest] = node;
      keys[furthest] = suggested_keys[i];
      furthest = find_furthest();
    }
  }
};

/// An item is a task of anchors, which has a generator of its own.
struct SuggestNegatives {
  HardNegativeSearch search;
  Node* suggested;
  const Node* anchors;
  const Random* generators;
  Index anchor_count, anchors_per_task;

  HORO_HOST_DEVICE void operator()(Index task) const {
    Random random = generators[task];
    for (Index i = task * anchors_per_task; i < (task + 1) * anchors_per_task && i < anchor_count; ++i)
      search.suggest(anchors[i], random, suggested + i * HardNegativeSearch::suggestions);
  }
};

/// An item is an anchor. `keys` is scratch memory, with room for each one's list and suggestions.
struct ImproveNegatives {
  HardNegativeSearch search;
  PointView points;
  Node* lists;
  double* keys;
  const Node* suggested;
  const Node* anchors;

  HORO_HOST_DEVICE void operator()(Index i, const auto& team) const {
    const Index count = search.count;
    const Index measured = count + HardNegativeSearch::suggestions;
    Node* list = lists + anchors[i] * count;
    const Node* own = suggested + i * HardNegativeSearch::suggestions;
    double* own_keys = keys + i * measured;
    team.for_each(measured, [&](Index k) {
      own_keys[k] = points.key(anchors[i], k < count ? list[k] : own[k - count]);
    });
    team.once([&] { search.improve(anchors[i], list, own_keys, own, own_keys + count); });
  }
};

}  // namespace horo::kernels
