#include <cmath>
#include <optional>

#include <horo/framework/core/weighted_draw.hpp>
#include <horo/models/pairs/pair_order.hpp>

namespace horo {
namespace {

class ShuffledPairs final : public PairOrder {
 public:
  ShuffledPairs(const Adjacency& related, std::vector<Edge> pairs, std::vector<double> weights,
                double balance)
      : pairs_(std::move(pairs)) {
    const auto has_no_negative = [&](Edge pair) { return related.non_neighbours(pair.from) == 0; };
    if (balance != 0) weights.resize(pairs_.size(), 1);
    std::vector<double> kept_weights;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (!has_no_negative(pairs_[i]))
        kept_weights.push_back(weights[i] * std::pow(related.degree(pairs_[i].from), -balance));
    }
    std::erase_if(pairs_, has_no_negative);
    if (!kept_weights.empty()) by_weight_.emplace(kept_weights);
  }

  Index size() const override { return std::ssize(pairs_); }

  std::vector<Node> anchors() const override {
    std::vector<Node> nodes;
    for (const Edge& pair : pairs_) {
      if (nodes.empty() || nodes.back() != pair.from) nodes.push_back(pair.from);
    }
    return nodes;
  }

  void start_epoch(Random& random) override {
    order_ = pairs_;
    if (!by_weight_) return random.shuffle(order_);
    // A heavy pair is drawn more often, since scaling its step would overshoot.
    for (Edge& pair : order_) pair = pairs_[(*by_weight_)(random)];
  }

  void copy(Index first, std::span<Edge> pairs) const override {
    std::copy_n(order_.begin() + first, pairs.size(), pairs.begin());
  }

 private:
  std::vector<Edge> pairs_;
  std::optional<WeightedDraw> by_weight_;
  std::vector<Edge> order_;
};

class SampledPairs final : public PairOrder {
 public:
  SampledPairs(const Adjacency& related, double balance) : related_(related) {
    std::vector<double> weights(related.nodes());
    for (Node node = 0; node < related.nodes(); ++node) {
      if (related.degree(node) == 0 || related.non_neighbours(node) == 0) continue;
      weights[node] = std::pow(related.degree(node), 1 - balance);
      anchors_.push_back(node);
      size_ += related.degree(node);
    }
    if (size_ > 0) anchor_draw_ = WeightedDraw(weights);
  }

  Index size() const override { return size_; }
  std::vector<Node> anchors() const override { return anchors_; }
  void start_epoch(Random& random) override { seed_ = random.bits(); }

  // In two loops, so that their reads of memory overlap.
  void copy(Index first, std::span<Edge> pairs) const override {
    Random random(seed_ + first);
    for (Edge& pair : pairs) pair.from = static_cast<Node>(anchor_draw_(random));
    for (Edge& pair : pairs) pair.to = related_[pair.from][random.below(related_.degree(pair.from))];
  }

 private:
  const Adjacency& related_;
  std::vector<Node> anchors_;
  WeightedDraw anchor_draw_;
  Index size_ = 0;
  std::uint64_t seed_ = 0;
};

}  // namespace

std::unique_ptr<PairOrder> shuffled_pairs(const Adjacency& related, std::vector<Edge> pairs,
                                          std::vector<double> weights, double balance) {
  return std::make_unique<ShuffledPairs>(related, std::move(pairs), std::move(weights), balance);
}

std::unique_ptr<PairOrder> sampled_pairs(const Adjacency& related, double balance) {
  return std::make_unique<SampledPairs>(related, balance);
}

}  // namespace horo
