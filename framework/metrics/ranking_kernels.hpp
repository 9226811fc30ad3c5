#pragma once

#include <horo/framework/analysis/point_view.hpp>
#include <horo/framework/graph/adjacency_view.hpp>

// Internal: ranking on the GPU.
namespace horo::kernels {

/// An item is a pair.
struct KeysOfPairs {
  double* keys;
  const Edge* pairs;
  PointView points;

  HORO_HOST_DEVICE void operator()(Index i) const { keys[i] = points.key(pairs[i].from, pairs[i].to); }
};

/// An item is an anchor and a node. The anchors' sorted target keys follow each other, from `starts`. An
/// unrelated node adds a half step at the first target that it is not behind, and one at the first that it is
/// ahead of.
struct CountNodesAhead {
  Index* half_steps;
  const double* target_keys;
  const Index* starts;
  const Node* anchors;
  PointView points;
  AdjacencyView related;

  HORO_HOST_DEVICE void operator()(Index item) const {
    const Index position = item / related.nodes;
    const auto node = static_cast<Node>(item % related.nodes);
    const Node anchor = anchors[position];
    const double* targets = target_keys + starts[position];
    const Index count = starts[position + 1] - starts[position];
    const double key = points.key(anchor, node);
    if (!(key <= targets[count - 1]) || node == anchor || related.contains(anchor, node)) return;
    atomic_add(half_steps[starts[position] + first_where(count, [&](Index k) { return targets[k] >= key; })],
               1);
    if (const Index first_behind = first_where(count, [&](Index k) { return targets[k] > key; });
        first_behind < count)
      atomic_add(half_steps[starts[position] + first_behind], 1);
  }
};

}  // namespace horo::kernels
