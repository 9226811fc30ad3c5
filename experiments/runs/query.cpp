#include <algorithm>
#include <cmath>

#include <horo/experiments/runs/query.hpp>
#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/metrics/link_scores.hpp>

namespace horo {

namespace {

// Training puts a node's ancestors nearer to it than anything else, with a margin. So its neighbours are cut
// at the widest jump in distance, and the ancestors are the first unbroken run of those with a smaller norm.
// A jump is weighted by the pairs of points that it separates, since points crowd as distance grows.
std::vector<std::vector<Node>> ancestors_by_geometry(const PointSet& points, std::span<const Node> nodes) {
  constexpr Index most_ancestors = 64;
  std::vector<std::vector<Node>> lists = nearest_points(points, points, nodes, most_ancestors);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    std::vector<Node>& near = lists[i];
    std::size_t kept = near.size();
    double widest = 0;
    for (std::size_t k = 1; k < near.size(); ++k) {
      const double jump = std::sqrt(k * (points.size() - k)) *
                          (points.distance(nodes[i], near[k]) - points.distance(nodes[i], near[k - 1]));
      if (jump > widest) std::tie(kept, widest) = std::pair(k, jump);
    }
    near.resize(kept);
    const auto is_higher = [&](Node other) { return points.norm(other) < points.norm(nodes[i]); };
    near.erase(near.begin(), std::ranges::find_if(near, is_higher));
    near.erase(std::ranges::find_if_not(near, is_higher), near.end());
  }
  return lists;
}

}  // namespace

Query::Query(Embedding embedding, std::vector<std::string> display_names, Nearness nearness)
    : names_(std::move(embedding.names)),
      display_names_(std::move(display_names)),
      points_(embedding.values, nearness) {
  if (!display_names_.empty() && display_names_.size() != names_.size())
    throw InputError("query: received {}, expected one for each of {}",
                     counted(std::ssize(display_names_), "display name"),
                     counted(std::ssize(names_), "point"));
  for (Node node = 0; node < std::ssize(names_); ++node) {
    by_name_.emplace(names_[node], node);
    if (!display_names_.empty()) by_display_name_.emplace(lowercase(display_names_[node]), node);
  }
}

std::string Query::display_name(const std::string& name) const {
  const auto known = by_name_.find(name);
  return display_names_.empty() ? "" : display_names_[known != by_name_.end() ? known->second : find(name)];
}

std::vector<Index> Query::rows_called(const std::string& name) const {
  auto [first, end] =
      by_name_.contains(name) ? by_name_.equal_range(name) : by_display_name_.equal_range(lowercase(name));
  std::vector<Index> rows;
  for (; first != end; ++first) rows.push_back(first->second);
  std::ranges::sort(rows);
  return rows;
}

Node Query::find(const std::string& name) const {
  const std::vector<Index> rows = rows_called(name);
  if (rows.size() == 1) return static_cast<Node>(rows.front());
  if (by_name_.contains(name))
    throw InputError("query: received {}, which names {}, expected one", excerpt(name),
                     counted(std::ssize(rows), "row"));
  if (!rows.empty())
    throw InputError("query: received {}, which several points are called, expected one of their ids: {}",
                     excerpt(name), listed(picked(names_, rows), 8));
  std::vector<std::string> senses;
  std::ranges::copy_if(
      names_, std::back_inserter(senses),
      [start = lowercase(name) + "."](const std::string& known) { return known.starts_with(start); });
  throw InputError("query: received {}, expected a name of the embedding, such as {}.{}", excerpt(name),
                   excerpt(names_.front()),
                   senses.empty() ? suggestion(name, display_names_.empty() ? names_ : display_names_)
                                  : fmt::format(" It has {}.", listed(senses, 8)));
}

std::vector<Neighbour> Query::seen_from(Node anchor, const std::vector<Node>& nodes) const {
  std::vector<Neighbour> neighbours;
  neighbours.reserve(nodes.size());
  for (const Node node : nodes) neighbours.push_back({names_[node], points_.distance(anchor, node)});
  return neighbours;
}

double Query::distance(const std::string& a, const std::string& b) const {
  return points_.distance(find(a), find(b));
}

double Query::is_a(const std::string& specific, const std::string& general) const {
  return is_a_score(points_, find(specific), find(general));
}

std::vector<Neighbour> Query::nearest(const std::string& name, Index count,
                                      const std::function<bool(Node)>& among) const {
  const Node anchor = find(name);
  const auto is_allowed = [&](Node, Node node) { return node != anchor && (!among || among(node)); };
  return seen_from(anchor, nearest_points(points_, points_, {&anchor, 1}, count, is_allowed).front());
}

std::vector<Neighbour> Query::ancestors(const std::string& name) const {
  const Node anchor = find(name);
  std::vector<Node> above = ancestors_by_geometry(points_, {&anchor, 1}).front();
  std::ranges::sort(above, std::greater(), [&](Node node) { return points_.norm(node); });
  return seen_from(anchor, above);
}

std::vector<Neighbour> Query::descendants(const std::string& name, Index count) const {
  // A descendant may be anywhere, but each candidate costs a scan of all points, so only near ones are tried.
  const Index candidates = std::max<Index>(5000, 10 * count);
  const Node anchor = find(name);
  const auto is_deeper = [&, level = points_.norm(anchor)](Node, Node node) {
    return points_.norm(node) > level;
  };
  const std::vector<Node> deeper =
      nearest_points(points_, points_, {&anchor, 1}, candidates, is_deeper).front();
  const auto ancestors = ancestors_by_geometry(points_, deeper);
  std::vector<Node> below;
  for (std::size_t i = 0; i < deeper.size() && std::ssize(below) < count; ++i) {
    if (std::ranges::count(ancestors[i], anchor) > 0) below.push_back(deeper[i]);
  }
  return seen_from(anchor, below);
}

}  // namespace horo
