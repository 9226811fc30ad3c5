#include <algorithm>

#include <horo/framework/core/parallel.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/cones/cone_links.hpp>

namespace horo {

std::vector<double> energies_of(const Cone& cone, const Tensor& coordinates, std::span<const Edge> pairs) {
  std::vector<double> energies(pairs.size());
  const DeviceScope on_cpu(Device::cpu);
  const Tensor table = coordinates.detach().to(Device::cpu);
  parallel_for(std::ssize(pairs), 4096, [&](Index begin, Index end) {
    const auto ends = [&](Node Edge::* member) {
      std::vector<Index> rows(end - begin);
      std::ranges::transform(pairs.subspan(begin, end - begin), rows.begin(), member);
      return gather_rows(table, rows);
    };
    std::ranges::copy(cone_energy(cone, ends(&Edge::from), ends(&Edge::to)).to_vector(),
                      energies.begin() + begin);
  });
  return energies;
}

ConeLinks::ConeLinks(const Graph& graph, Adjacency held_out, const Cone& cone, const Tensor& points,
                     double threshold)
    : FittedLinkModel(graph, std::move(held_out)),
      cone_(cone),
      coordinates_(to_cone_coordinates(cone, points.detach()).to(Device::cpu)),
      threshold_(threshold) {}

std::vector<double> ConeLinks::scores(std::span<const Edge> pairs) const {
  std::vector<double> all = energies_of(cone_, coordinates_, pairs);
  for (double& value : all) value = threshold_ - value;
  return all;
}

std::vector<std::vector<Node>> ConeLinks::shortlists(std::span<const Node> anchors, Index count,
                                                     const Filter& is_allowed) const {
  const DeviceScope on_cpu(Device::cpu);
  const Adjacency children = graph().parents.with(held_out()).reversed();
  std::vector<Index> inner = indices(graph().nodes());
  std::erase_if(inner, [&](Index node) { return children.degree(node) == 0; });
  const Tensor apexes = gather_rows(coordinates_, inner);
  std::vector<std::vector<Node>> lists(anchors.size());
  parallel_tasks(std::ssize(anchors), [&](Index i) {
    const std::vector<double> energies =
        cone_energy(cone_, slice(coordinates_, 0, anchors[i], anchors[i] + 1), apexes).to_vector();
    const auto energy = [&](Index k) { return energies[k]; };
    std::vector<Index> heap = indices(std::ssize(inner));
    std::ranges::make_heap(heap, std::greater(), energy);
    for (; !heap.empty() && std::ssize(lists[i]) < count; heap.pop_back()) {
      std::ranges::pop_heap(heap, std::greater(), energy);
      if (const auto node = static_cast<Node>(inner[heap.back()]); is_allowed(anchors[i], node))
        lists[i].push_back(node);
    }
  });
  return lists;
}

}  // namespace horo
