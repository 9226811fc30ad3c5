#pragma once

#include <array>

#include <horo/framework/analysis/point_set.hpp>

namespace horo {

/// Describes pairs of nodes by the distance of their points, their degrees, and the short paths between them.
class LinkFeatures {
 public:
  static constexpr Index count = 20;
  using Row = std::array<double, count>;

  /// `links` holds an undirected link both ways. `weight_of` gives a link's weight, with a mean near 1; it is
  /// null if there are none. The points must outlive this object.
  LinkFeatures(const PointSet& points, const Adjacency& links, bool directed,
               const std::function<double(Edge)>& weight_of);

  const PointSet& points() const { return points_; }
  /// About how many distances cost as much as describing one node's pairs with all others.
  double cost_of_anchor() const;

  /// The paths from one anchor at a time. Each thread needs its own.
  class Paths {
   public:
    explicit Paths(const LinkFeatures& features) : of_(features), two_steps_(features.neighbours_.nodes()) {}

    void start_from(Node anchor);
    /// Of the anchor and `other`. A link between the two is left out of their paths and degrees.
    Row describe(Node other) const;
    /// Up to `most` nodes that pass the filter, of those with the most resource allocation.
    std::vector<Node> best_connected(Index most, const std::function<bool(Node)>& is_allowed) const;

   private:
    /// Sums over the neighbours that a node shares with the anchor.
    struct Shared {
      double count = 0;
      /// Each counts 1 over its degree (Zhou, Lü and Zhang 2009).
      double allocation = 0;
      double weighted_allocation = 0;
      /// Those that the anchor points to, and that point to the node.
      double directed_count = 0;
    };
    double three_step_allocation(Node other, bool is_linked) const;

    const LinkFeatures& of_;
    Node anchor_ = no_node;
    std::vector<Shared> two_steps_;
    std::vector<Node> reached_;
  };

 private:
  struct NodeFacts {
    double log_out_degree = 0;
    double log_in_degree = 0;
    double strength = 0;
    double mean_link_length = 0;
    double radius = 0;
  };

  const PointSet& points_;
  /// Without direction.
  Adjacency neighbours_;
  /// One for each edge of `neighbours_`.
  std::vector<double> weights_;
  std::vector<bool> is_forward_;
  /// The links if they have a direction, and otherwise none.
  Adjacency arcs_;
  std::vector<NodeFacts> facts_;
};

}  // namespace horo
