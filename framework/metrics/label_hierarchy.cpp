#include <algorithm>
#include <map>

#include <horo/framework/metrics/label_hierarchy.hpp>

namespace horo {
namespace {

using Ancestors = std::vector<LabelHierarchy::Ancestor>;

template <class Visit>
void for_each_common(const Ancestors& a, const Ancestors& b, const Visit& visit) {
  auto other = b.begin();
  for (const LabelHierarchy::Ancestor& own : a) {
    while (other != b.end() && other->node < own.node) ++other;
    if (other != b.end() && other->node == own.node) visit(own.node, own.steps + other->steps);
  }
}

}  // namespace

LabelHierarchy::LabelHierarchy(const Adjacency& parents, std::span<const Node> node_of_class) {
  const std::vector<Node> new_root{no_node};
  std::map<Node, Index> number_of;
  for (const Node start : node_of_class) {
    std::map<Node, Index> steps_to{{start, 0}};
    std::vector<Node> reached{start};
    for (std::size_t next = 0; next < reached.size(); ++next) {
      const Node node = reached[next];
      if (node == no_node) continue;
      for (const Node parent : parents.degree(node) > 0 ? parents[node] : std::span(new_root)) {
        if (steps_to.emplace(parent, steps_to[node] + 1).second) reached.push_back(parent);
      }
    }
    Ancestors& own = ancestors_.emplace_back();
    for (const auto& [node, steps] : steps_to)
      own.push_back({number_of.emplace(node, std::ssize(number_of)).first->second, steps});
    std::ranges::sort(own, {}, &Ancestor::node);
  }
  count_classes_below();
}

LabelHierarchy::LabelHierarchy(const Tensor& saved) {
  const std::vector<Index> entries = saved.to_indices();
  for (std::size_t i = 0; i + 2 < entries.size(); i += 3) {
    ancestors_.resize(entries[i] + 1);
    ancestors_.back().push_back({entries[i + 1], entries[i + 2]});
  }
  count_classes_below();
}

Tensor LabelHierarchy::save() const {
  std::vector<Index> entries;
  for (Index label = 0; label < classes(); ++label) {
    for (const auto& [node, steps] : ancestors_[label]) entries.insert(entries.end(), {label, node, steps});
  }
  return Tensor::of_indices(entries).view({std::ssize(entries) / 3, 3});
}

void LabelHierarchy::count_classes_below() {
  for (const Ancestors& own : ancestors_) {
    classes_below_.resize(std::max(nodes(), own.back().node + 1));
    for (const Ancestor& ancestor : own) ++classes_below_[ancestor.node];
  }
}

Index LabelHierarchy::distance(Index a, Index b) const {
  Index least = 2 * nodes();
  for_each_common(ancestors_[a], ancestors_[b],
                  [&](Index /*node*/, Index steps) { least = std::min(least, steps); });
  return least;
}

Metrics LabelHierarchy::scores(std::span<const Index> predictions, std::span<const Index> labels) const {
  const auto shared = [&](Index a, Index b) {
    double count = 0;
    for_each_common(ancestors_[a], ancestors_[b],
                    [&](Index node, Index /*steps*/) { count += classes_below_[node] < classes() ? 1 : 0; });
    return count;
  };
  double right = 0;
  double predicted = 0;
  double wanted = 0;
  double distances = 0;
  double mistakes = 0;
  for (std::size_t row = 0; row < labels.size(); ++row) {
    right += shared(predictions[row], labels[row]);
    predicted += shared(predictions[row], predictions[row]);
    wanted += shared(labels[row], labels[row]);
    distances += static_cast<double>(distance(predictions[row], labels[row]));
    mistakes += predictions[row] != labels[row] ? 1 : 0;
  }
  return {{"hierarchical_precision", right / std::max(predicted, 1.0)},
          {"hierarchical_recall", right / std::max(wanted, 1.0)},
          {"mistake_distance", distances / std::max(mistakes, 1.0)}};
}

}  // namespace horo
