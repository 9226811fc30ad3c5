#pragma once

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/core/weighted_draw.hpp>
#include <horo/framework/graph/named_graph.hpp>
#include <horo/models/data_parallel.hpp>

namespace horo {

/// For each node, the nearest unrelated nodes found so far. These are the most informative negatives, and
/// uniform sampling almost never draws them. The lists improve by trying nodes one step from a relative or
/// from a current hard negative, as in NN-descent (Dong, Charikar and Li 2011), so the cost is linear in the
/// number of nodes.
class HardNegatives {
 public:
  /// Keeps `count` for each anchor, which must have an unrelated node. The graph must outlive this object.
  HardNegatives(const Graph& graph, std::vector<Node> anchors, Index count, Random& random);

  /// One round of improvement. `popular` suggests further nodes to try. With `parallel`, each part improves
  /// some of the lists.
  void refresh(const PointSet& points, const WeightedDraw& popular, Random& random, DataParallel* parallel);

  std::span<const Node> operator[](Index node) const {
    return std::span(lists_).subspan(node * count_, count_);
  }

  Tensor save() const;
  void load(const Tensor& saved);

 private:
  void exchange(std::span<const Node> own, DataParallel& parallel);
  void suggest(Node anchor, const WeightedDraw& popular, Random& random,
               std::vector<Node>& suggestions) const;

  const Adjacency& related_;
  /// Children in a hierarchy, and neighbours in a network.
  Adjacency onward_;
  std::vector<Node> anchors_;
  Index count_;
  std::vector<Node> lists_;
};

}  // namespace horo
