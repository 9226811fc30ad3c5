#pragma once

#include <horo/framework/graph/named_graph.hpp>
#include <horo/models/data_parallel.hpp>
#include <horo/models/pairs/sampling_kernels.hpp>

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

  std::span<const Node> lists() const { return lists_; }
  std::span<const Node> operator[](Index node) const {
    return std::span(lists_).subspan(node * count_, count_);
  }

  Tensor save() const;
  void load(const Tensor& saved);

 private:
  void exchange(std::span<const Node> own, DataParallel& parallel);
  kernels::HardNegativeSearch search_for(kernels::Launch& on, const Node* lists,
                                         const WeightedDraw& popular) const;
  /// Task i of `anchors` draws from the seed plus its first anchor's position.
  void refresh_on_cpu(const PointSet& points, const WeightedDraw& popular, std::span<const Node> anchors,
                      std::uint64_t seed);
  void refresh_on_gpu(const PointSet& points, const WeightedDraw& popular, std::span<const Node> anchors,
                      std::uint64_t seed);

  const Adjacency& related_;
  /// Children in a hierarchy, and neighbours in a network.
  Adjacency onward_;
  std::vector<Node> anchors_;
  Index count_;
  std::vector<Node> lists_;
  kernels::UploadCache uploaded_;
};

}  // namespace horo
