#include <array>
#include <map>
#include <set>

#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/backend/cpu/vector_math.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/distributions/fitting.hpp>
#include <horo/framework/metrics/label_scores.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

std::vector<std::vector<Index>> rows_by_class(const std::vector<std::string>& labels) {
  std::map<std::string, std::vector<Index>> rows;
  for (Index row = 0; row < std::ssize(labels); ++row) rows[labels[row]].push_back(row);
  std::vector<std::vector<Index>> classes;
  classes.reserve(rows.size());
  for (auto& [label, members] : rows) classes.push_back(std::move(members));
  return classes;
}

// The known and the tested rows of each of 5 folds.
std::vector<std::array<std::vector<Index>, 2>> stratified_folds(const std::vector<std::string>& labels) {
  Random random(0, "folds");
  std::vector<Index> order;
  for (std::vector<Index>& members : rows_by_class(labels)) {
    random.shuffle(members);
    order.insert(order.end(), members.begin(), members.end());
  }
  std::vector<std::array<std::vector<Index>, 2>> folds(std::min<std::size_t>(5, labels.size()));
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    for (std::size_t i = 0; i < order.size(); ++i)
      folds[fold].at(i % folds.size() == fold ? 1 : 0).push_back(order[i]);
  }
  return folds;
}

// The weights that minimise |w|²/2 + Σ max(0, 1 - <w, row>), by dual coordinate descent (Hsieh et al. 2008).
Tensor fit_svm(const Tensor& signed_rows) {
  constexpr int most_passes = 300;
  constexpr double tolerance = 1e-3;
  const Index width = signed_rows.width();
  Tensor weights = Tensor::zeros({width}, DType::float64);
  auto* w = weights.data<double>();
  std::vector<double> duals(signed_rows.rows());
  std::vector<Index> order = indices(signed_rows.rows());
  Random random(0, "margin");
  double largest_change = INFINITY;
  for (int pass = 0; pass < most_passes && largest_change > tolerance; ++pass) {
    largest_change = 0;
    random.shuffle(order);
    for (const Index i : order) {
      const double* row = signed_rows.data<double>() + i * width;
      const double derivative = kernels::dot(w, row, width) - 1;
      if ((duals[i] == 0 && derivative >= 0) || (duals[i] == 1 && derivative <= 0)) continue;
      const double dual = std::clamp(duals[i] - derivative / kernels::dot(row, row, width), 0.0, 1.0);
      for (Index k = 0; k < width; ++k) w[k] += (dual - duals[i]) * row[k];
      duals[i] = dual;
      largest_change = std::max(largest_change, std::abs(derivative));
    }
  }
  return weights;
}

// Lloyd's algorithm. Returns each point's cluster, and the sum of the squared distances to the centres.
std::pair<std::vector<Index>, double> run_kmeans(const Tensor& points, const Tensor& centres) {
  constexpr int most_rounds = 100;
  const Manifold& manifold = *points.manifold();
  std::vector<Index> assignments;
  Tensor squares;
  for (int round = 0; round < most_rounds; ++round) {
    squares = manifold.pairwise_squared_distance(centres, points);
    if (const auto before = std::exchange(assignments, argmax(-squares, 0)); before == assignments) break;
    std::vector<std::vector<Index>> members(centres.rows());
    for (Index i = 0; i < points.rows(); ++i) members[assignments[i]].push_back(i);
    for (Index k = 0; k < centres.rows(); ++k) {
      if (members[k].empty()) continue;
      const Tensor weights = Tensor::full({1, std::ssize(members[k])}, 1, points.dtype());
      scatter_rows(centres, std::vector{k}, manifold.midpoint(gather_rows(points, members[k]), weights));
    }
  }
  return {assignments, sum(min(squares, 0)).item()};
}

}  // namespace

LabelledPoints LabelledPoints::at(std::span<const Index> rows) const {
  return {gather_rows(points, rows), picked(labels, rows)};
}

double neighbour_accuracy(const LabelledPoints& known, const LabelledPoints& queries) {
  constexpr Index voters = 10;
  // Each query is compared with every known point, so scoring all would be quadratic in the rows.
  constexpr Index most_queries = 10'000;
  const LabelledPoints tested =
      queries.at(Random(0, "voted rows").subset(queries.points.rows(), most_queries));
  const Index count = tested.points.rows();
  const auto nearest = nearest_points(PointSet(known.points), PointSet(tested.points), all_nodes(count),
                                      voters, [](Node, Node) { return true; });
  const auto label_of = [&](Node node) -> const std::string& { return known.labels[node]; };
  double correct = 0;
  for (Index query = 0; query < count; ++query) {
    const Node winner = std::ranges::min(nearest[query], {}, [&](Node node) {
      return std::pair{-std::ranges::count(nearest[query], label_of(node), label_of),
                       std::string_view(label_of(node))};
    });
    correct += label_of(winner) == tested.labels[query] ? 1 : 0;
  }
  return correct / static_cast<double>(count);
}

double linear_accuracy(const LabelledPoints& known, const LabelledPoints& queries) {
  return mean_of(linear_hits(known, queries));
}

std::vector<double> linear_hits(const LabelledPoints& known, const LabelledPoints& queries) {
  const Manifold& manifold = *known.points.manifold();
  const Tensor points = cast(known.points, DType::float64);
  const Tensor tested = cast(queries.points, DType::float64);
  const Tensor spreads =
      sqrt(mean(square(manifold.frame_log(conformal_barycentre(points), points)), 0)) + 1e-300;
  const auto classes = rows_by_class(known.labels);
  const Tensor votes = Tensor::zeros({std::ssize(classes), tested.rows()}, DType::float64);
  for (Index a = 0; a < std::ssize(classes); ++a) {
    std::vector<Tensor> sides(a);
    parallel_tasks(a, [&](Index b) {
      const Tensor first = gather_rows(points, classes[a]);
      const Tensor second = gather_rows(points, classes[b]);
      // Coordinates are centred between the two classes, to be least distorted at the decision boundary.
      const Tensor middle =
          manifold.geodesic(conformal_barycentre(first), conformal_barycentre(second), Tensor::scalar(0.5));
      const auto features = [&](const Tensor& some) {
        const Tensor moved = manifold.add(-middle, some);
        const Tensor straight = manifold.is_flat() ? moved : manifold.to(Coordinates::klein, moved);
        return concatenate({straight / spreads, Tensor::full({some.rows(), 1}, 1, DType::float64)}, 1);
      };
      sides[b] = dot(features(tested), fit_svm(concatenate({features(first), -features(second)}, 0)));
    });
    for (Index b = 0; b < a; ++b) {
      for (Index i = 0; i < tested.rows(); ++i)
        ++votes.data<double>()[(sides[b].at(i) > 0 ? a : b) * tested.rows() + i];
    }
  }
  const std::vector<Index> winners = argmax(votes, 0);
  std::vector<double> hits(tested.rows());
  for (Index i = 0; i < tested.rows(); ++i)
    hits[i] = known.labels[classes[winners[i]].front()] == queries.labels[i] ? 1 : 0;
  return hits;
}

double cross_validated(double (*accuracy)(const LabelledPoints&, const LabelledPoints&),
                       const LabelledPoints& all) {
  double correct = 0;
  for (const auto& [known, tested] : stratified_folds(all.labels))
    correct += accuracy(all.at(known), all.at(tested)) * static_cast<double>(tested.size());
  return correct / static_cast<double>(all.labels.size());
}

std::vector<double> cross_validated_linear_hits(const LabelledPoints& all) {
  std::vector<double> hits(all.labels.size());
  for (const auto& [known, tested] : stratified_folds(all.labels)) {
    const std::vector<double> of_fold = linear_hits(all.at(known), all.at(tested));
    for (std::size_t i = 0; i < tested.size(); ++i) hits[tested[i]] = of_fold[i];
  }
  return hits;
}

double kmeans_accuracy(const LabelledPoints& all) {
  constexpr int runs = 30;
  const Tensor points = cast(all.points, DType::float64);
  const auto classes = rows_by_class(all.labels);
  const Index count = std::ssize(classes);
  std::set<std::vector<double>> distinct;
  for (Index row = 0; row < points.rows() && std::ssize(distinct) < count; ++row)
    distinct.insert(slice(points, 0, row, row + 1).to_vector());
  const Index clusters = std::ssize(distinct);
  const MixtureFitter seeder(points, {.largest_s = 1e12});
  Random random(0, "k-means");
  std::pair<std::vector<Index>, double> best{{}, INFINITY};
  for (int run = 0; run < runs; ++run) {
    auto found = run_kmeans(points, seeder.start(clusters, random).centres);
    if (found.second < best.second) best = std::move(found);
  }
  const Tensor overlaps = Tensor::zeros({count, count}, DType::float64);
  for (Index k = 0; k < count; ++k) {
    for (const Index row : classes[k]) ++overlaps.data<double>()[k * count + best.first[row]];
  }
  return best_matching(overlaps) / static_cast<double>(points.rows());
}

// The Hungarian method: each row in turn joins the matching by a shortest augmenting path, with potentials
// that keep every reduced cost non-negative. The extra column `size` holds the row that is joining.
double best_matching(const Tensor& gains) {
  const Index size = gains.rows();
  std::vector<double> row_potentials(size);
  std::vector<double> column_potentials(size + 1);
  std::vector<Index> row_of(size + 1, -1);
  for (Index joining = 0; joining < size; ++joining) {
    std::vector<double> slack(size, INFINITY);
    std::vector<Index> came_from(size);
    std::vector<Index> reached;
    std::vector<Index> open = indices(size);
    Index column = size;
    for (row_of[size] = joining; row_of[column] >= 0;) {
      reached.push_back(column);
      const Index row = row_of[column];
      for (const Index j : open) {
        const double cost = -gains.at(row * size + j) - row_potentials[row] - column_potentials[j];
        if (cost < slack[j]) std::tie(slack[j], came_from[j]) = std::pair{cost, column};
      }
      column = std::ranges::min(open, {}, [&](Index j) { return slack[j]; });
      const double step = slack[column];
      for (const Index j : reached) {
        row_potentials[row_of[j]] += step;
        column_potentials[j] -= step;
      }
      for (const Index j : open) slack[j] -= step;
      std::erase(open, column);
    }
    for (; column != size; column = came_from[column]) row_of[column] = row_of[came_from[column]];
  }
  double total = 0;
  for (Index column = 0; column < size; ++column) total += gains.at(row_of[column] * size + column);
  return total;
}

}  // namespace horo
