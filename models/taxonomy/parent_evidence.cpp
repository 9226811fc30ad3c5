#include <algorithm>
#include <cmath>
#include <map>

#include <horo/framework/backend/cpu/vector_math.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/taxonomy/parent_evidence.hpp>

namespace horo {

namespace {

constexpr Index voters = 48;

// Row i of the result is the sum of the rows of node i's targets, times weight(i).
Tensor sums_over(const Adjacency& edges, const Tensor& rows, const std::function<double(Node)>& weight) {
  std::vector<SparseMatrix::Entry> entries;
  entries.reserve(edges.size());
  for (const Edge edge : edges.edges()) entries.push_back({edge.from, edge.to, weight(edge.from)});
  return matmul(SparseMatrix(edges.nodes(), edges.nodes(), entries), rows);
}

}  // namespace

// What the nodes that resemble one thing say of each node.
class ParentEvidence::Votes {
 public:
  Votes(const ParentEvidence& evidence, const Tensor& thing, Node self,
        const std::vector<ScoredNode>& similar)
      : of_(evidence), thing_(thing), self_(self), best_cosine_(similar.front().score) {
    std::vector<Index> rows(similar.size());
    std::ranges::transform(similar, rows.begin(), &ScoredNode::node);
    const Tensor near = gather_rows(of_.vectors_, rows);
    const Tensor gram = cast(linear(near, near), DType::float64);
    const Tensor cosines = cast(matmul(near, thing), DType::float64);
    const Tensor identity = Tensor::identity(near.rows(), DType::float64);
    const Tensor ridge = solve(gram + 0.3 * identity, cosines);
    Tensor kernel = solve(exp(3 * (gram - 1)) + 0.1 * identity, exp(3 * (cosines - 1)));
    kernel = kernel / sum(abs(kernel));
    for (Index k = 0; k < near.rows(); ++k) {
      const double closeness = (similar[k].score - best_cosine_) / of_.spread_;
      cast_vote(similar[k].node,
                {std::exp(6 * closeness), std::exp(2 * closeness), ridge.at(k), kernel.at(k)}, 0);
    }
    const Tensor coefficients = cast(ridge, DType::float32);
    const Tensor of_parents = matmul(coefficients, gather_rows(of_.parent_means_, rows));
    blend_ = unit_rows(of_parents);
    analogy_ = unit_rows(thing + of_parents - matmul(coefficients, near));
  }

  std::vector<Node> candidates(std::vector<Node> required) const {
    std::ranges::sort(required);
    required.erase(std::unique(required.begin(), required.end()), required.end());
    std::vector<ScoredNode> all;
    for (const auto& [node, at] : tallies_) {
      if (std::ranges::count(required, node) == 0)
        all.push_back(
            {node, at[0].sharp + at[1].sharp + 0.1 * (at[0].broad + at[1].broad) + 0.01 * at[2].broad});
    }
    for (const ScoredNode& each : best_of(std::move(all), slots - std::ssize(required)))
      required.push_back(each.node);
    return required;
  }

  std::array<double, features> describe(Node node) const {
    const Tally at = tally_of(node);
    Vote of_parents;
    double sharp_of_siblings = 0;
    for (const Node parent : of_.parents_[node]) {
      of_parents.add(tally_of(parent)[0]);
      sharp_of_siblings += tally_of(parent)[1].sharp;
    }
    const double cosine = product(thing_, 0, of_.vectors_, node);
    // If the thing is a child of this node, it is taken out of the sums over the children.
    const double own = self_ != no_node && of_.parents_.contains({self_, node}) ? 1 : 0;
    const double children = static_cast<double>(of_.children_.degree(node)) - own;
    const double with_children = product(thing_, 0, of_.child_sums_, node);
    const double squared_sum =
        product(of_.child_sums_, node, of_.child_sums_, node) - 2 * own * with_children + own;
    const auto log_of = [](double vote) { return std::log(vote + 0.003); };
    return {
        cosine,
        best_cosine_,
        std::max(-4.0, (cosine - best_cosine_) / of_.spread_),
        children > 0 ? (with_children - own) / std::sqrt(std::max(squared_sum, 1e-6)) : cosine,
        product(blend_, 0, of_.vectors_, node),
        product(analogy_, 0, of_.vectors_, node),
        log_of(at[0].sharp),
        log_of(at[1].sharp),
        log_of(at[1].broad),
        log_of(at[2].broad),
        log_of(of_parents.broad),
        log_of(sharp_of_siblings),
        at[0].ridge,
        at[1].ridge,
        at[2].ridge,
        of_parents.ridge,
        at[0].kernel,
        at[1].kernel,
        std::log1p(children),
        children > 0 ? 0.0 : 1.0,
        std::log1p(of_.leaf_children_[node] + change_in_leaves(node)),
        of_.crowding_[node],
        product(of_.vectors_, node, of_.parent_means_, node),
        children > 0 ? (product(of_.vectors_, node, of_.child_sums_, node) - own * cosine) / children : 0};
  }

 private:
  // A similar node's weight, in four ways. The last two are its coefficients when the thing is rebuilt from
  // the voters by ridge regression and by kernel ridge regression, which discount voters that repeat each
  // other.
  struct Vote {
    double sharp = 0;
    double broad = 0;
    double ridge = 0;
    double kernel = 0;

    void add(const Vote& other) {
      *this = {sharp + other.sharp, broad + other.broad, ridge + other.ridge, kernel + other.kernel};
    }
  };
  // The votes of a node itself, of its children and of its grandchildren.
  using Tally = std::array<Vote, 3>;

  void cast_vote(Node node, const Vote& vote, std::size_t level) {
    if (node == self_) return;
    tallies_[node].at(level).add(vote);
    if (level + 1 == Tally().size()) return;
    for (const Node parent : of_.parents_[node]) cast_vote(parent, vote, level + 1);
  }

  // How a node's number of leaf children changes without the thing, whose parents may become leaves.
  double change_in_leaves(Node node) const {
    if (self_ == no_node) return 0;
    double change = 0;
    for (const Node parent : of_.parents_[self_]) {
      if (parent == node && of_.children_.degree(self_) == 0) --change;
      if (of_.children_.degree(parent) == 1 && of_.parents_.contains({parent, node})) ++change;
    }
    return change;
  }

  Tally tally_of(Node node) const {
    const auto found = tallies_.find(node);
    return found == tallies_.end() ? Tally() : found->second;
  }

  static double product(const Tensor& a, Index row_of_a, const Tensor& b, Index row_of_b) {
    return kernels::dot(a.data<const float>() + row_of_a * a.width(),
                        b.data<const float>() + row_of_b * b.width(), a.width());
  }

  const ParentEvidence& of_;
  Tensor thing_;
  Node self_;
  double best_cosine_;
  std::map<Node, Tally> tallies_;
  // Two guesses of the parent's vector: the voters' parents under the ridge coefficients, and the thing moved
  // as those lie from the voters.
  Tensor blend_;
  Tensor analogy_;
};

ParentEvidence::ParentEvidence(Tensor vectors, Adjacency parents, std::vector<Index> known)
    : vectors_(std::move(vectors)),
      parents_(std::move(parents)),
      children_(parents_.reversed()),
      known_(std::move(known)),
      leaf_children_(parents_.nodes()),
      crowding_(parents_.nodes()) {
  constexpr Index most_compared = 10'000;
  constexpr Index nearest = 10;
  const DeviceScope on_cpu(Device::cpu);
  child_sums_ = sums_over(children_, vectors_, [](Node) { return 1; });
  parent_means_ = sums_over(parents_, vectors_,
                            [&](Node node) { return 1 / static_cast<double>(parents_.degree(node)); });
  for (const Edge edge : parents_.edges())
    leaf_children_[edge.to] += children_.degree(edge.from) == 0 ? 1 : 0;

  const auto lists = most_similar(gather_rows(vectors_, known_), vectors_,
                                  Random(0, "crowding").subset_of(known_, most_compared), voters, known_);
  double falls = 0;
  for (std::size_t i = 0; i < known_.size(); ++i) {
    if (lists[i].empty()) continue;
    falls += lists[i].front().score - lists[i].back().score;
    for (Index k = 0; k < std::min(nearest, std::ssize(lists[i])); ++k)
      crowding_[known_[i]] += lists[i][k].score / nearest;
  }
  spread_ = std::max(1e-6, falls / static_cast<double>(known_.size()));
}

Candidates ParentEvidence::for_vectors(const Tensor& things, std::span<const Index> selves,
                                       const std::vector<std::vector<Node>>& also) const {
  const DeviceScope on_cpu(Device::cpu);
  const auto similar = most_similar(things, vectors_, known_, voters, selves);
  Candidates all{std::vector<std::vector<Node>>(things.rows()),
                 Tensor::zeros({things.rows(), slots, features}, DType::float32)};
  parallel_for(things.rows(), 16, [&, cells = all.features.data<float>()](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      if (similar[i].empty()) continue;
      const Votes votes(*this, take(things, i, 0), selves.empty() ? no_node : static_cast<Node>(selves[i]),
                        similar[i]);
      all.nodes[i] = votes.candidates(also.empty() ? std::vector<Node>() : also[i]);
      float* next = cells + i * slots * features;
      for (const Node node : all.nodes[i]) {
        for (const double value : votes.describe(node)) *next++ = static_cast<float>(value);
      }
    }
  });
  return all;
}

}  // namespace horo
