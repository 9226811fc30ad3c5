#include <algorithm>

#include <nlohmann/json.hpp>

#include <horo/experiments/report/plane.hpp>
#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/analysis/graph_shape.hpp>
#include <horo/framework/analysis/principal_axes.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/distributions/fitting.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

// More would make the page slow to open, and the picture no better.
constexpr Index most_drawn_points = 200'000;
constexpr Index most_drawn_edges = 200'000;

std::vector<double> coordinates_of(const std::vector<PlanePoint>& points) {
  std::vector<double> coordinates;
  for (const PlanePoint& point : points) coordinates.insert(coordinates.end(), {point.real(), point.imag()});
  return coordinates;
}

Tensor tensor_of(const std::vector<PlanePoint>& points) {
  return {{std::ssize(points), 2}, coordinates_of(points)};
}

std::vector<PlanePoint> plane_points_of(const Tensor& rows) {
  std::vector<PlanePoint> points(rows.rows());
  for (Index i = 0; i < rows.rows(); ++i) points[i] = {rows.at(2 * i), rows.at(2 * i + 1)};
  return points;
}

// Takes a model's rows to the unit disk, or to the square around it.
class Projection {
 public:
  explicit Projection(const Tensor& rows)
      : manifold_(rows.manifold()), is_disk_(manifold_ && manifold_->has(Ability::hyperbolic_coordinates)) {
    const Tensor vectors = as_vectors(rows);
    const Index dim = vectors.width();
    description_ = is_disk_ ? "The Poincaré disk." : "Flat space.";
    if (!is_disk_ && is_curved())
      description_ = fmt::format(
          "The tangent space at the origin of {}. Only distances from the origin are exact, so points that "
          "are drawn far apart may be close.",
          manifold_->description());
    axes_ = Tensor::zeros({2, dim}, DType::float64);
    for (Index i = 0; i < std::min<Index>(dim, 2); ++i) axes_.set(i * dim + i, 1);
    if (dim > 2) {
      const PrincipalAxes principal = principal_axes(vectors - mean(vectors, 0), 2);
      axes_ = principal.axes;
      description_ += fmt::format(
          " The {} dimensions are projected by {}, which keeps {:.0f}% of their variance, so distances here "
          "are not the model's.",
          dim, is_curved() ? "PCA in the tangent space at the origin" : "PCA", 100 * principal.variance_kept);
    }
    if (is_disk_) return;
    const Tensor flat = linear(vectors, axes_);
    centre_ = (max(flat, 0) + min(flat, 0)) / 2;
    half_width_ = std::max(1e-300, 1.03 * largest_magnitude(flat - centre_));
  }

  std::vector<PlanePoint> operator()(const Tensor& rows) const {
    const Tensor flat = linear(as_vectors(rows), axes_);
    return plane_points_of(is_disk_ ? poincare()->from_tangent(flat / unit())
                                    : (flat - centre_) / half_width_);
  }

  // The inverse, for a model of two dimensions.
  Tensor rows_at(const std::vector<PlanePoint>& points) const {
    const Tensor coordinates = tensor_of(points);
    if (is_disk_) return manifold_->from(Coordinates::ball, coordinates * unit());
    const Tensor vectors = coordinates * half_width_ + centre_;
    return manifold_ ? manifold_->from_tangent(vectors) : vectors;
  }

  bool is_disk() const { return is_disk_; }
  double unit() const { return is_disk_ ? 1 / std::sqrt(manifold_->c()) : half_width_; }
  const std::string& description() const { return description_; }

 private:
  bool is_curved() const { return manifold_ && !manifold_->is_flat(); }

  Tensor as_vectors(const Tensor& rows) const {
    return cast(is_curved() ? manifold_->to_tangent(rows.detach()) : rows.detach().on(nullptr),
                DType::float64);
  }

  ManifoldPtr manifold_;
  bool is_disk_;
  Tensor axes_;
  Tensor centre_;
  double half_width_ = 1;
  std::string description_;
};

std::vector<PlanePoint> centred_on_barycentre(const std::vector<PlanePoint>& points) {
  const Tensor in_disk = tensor_of(points).on(poincare());
  return plane_points_of(Isometry(conformal_barycentre(in_disk)).inverse()(in_disk));
}

// In two dimensions the contours are those of the density itself, and otherwise of its projected draws.
std::vector<PlanePoint> contours_of(const Density& density, const Projection& project) {
  HeightGrid grid;
  std::vector<double> at_draws;
  if (density.draws.width() == 2) {
    std::vector<Index> nodes = indices(std::ssize(grid.heights));
    if (project.is_disk())
      std::erase_if(nodes, [](Index node) { return std::abs(HeightGrid::position(node)) > 0.9999; });
    std::vector<PlanePoint> positions(nodes.size());
    std::ranges::transform(nodes, positions.begin(), HeightGrid::position);
    const Tensor heights = density.log_density(project.rows_at(positions));
    for (Index i = 0; i < heights.size(); ++i) grid.heights[nodes[i]] = heights.at(i);
    at_draws = density.log_density(density.draws).to_vector();
  } else {
    const std::vector<PlanePoint> draws = project(density.draws);
    grid = HeightGrid::of_draws(draws, project.is_disk());
    for (const PlanePoint draw : draws) at_draws.push_back(grid.at(draw));
  }
  std::ranges::sort(at_draws, std::greater());
  std::vector<PlanePoint> ends;
  for (const std::size_t percent : {25, 50, 75, 95})
    std::ranges::copy(grid.contour(at_draws[percent * at_draws.size() / 100]), std::back_inserter(ends));
  return ends;
}

std::vector<Node> by_prominence(const std::vector<double>& prominence) {
  std::vector<Node> order = all_nodes(std::ssize(prominence));
  std::ranges::stable_sort(order, std::greater(), [&](Node node) { return prominence[node]; });
  return order;
}

}  // namespace

Plane::Plane(const Scatter& scatter) {
  const Index all = scatter.points.values.rows();
  Random random(0, "picture");
  std::vector<Node> kept = by_prominence(scatter.prominence);
  if (kept.empty()) kept = sample_of(all_nodes(all), most_drawn_points, random);
  kept.resize(std::min(all, most_drawn_points));

  const Tensor rows = gather_rows(scatter.points.values, std::vector<Index>(kept.begin(), kept.end()));
  const Projection project(rows);
  is_disk = project.is_disk();
  unit = project.unit();
  points = project(rows);
  caption = project.description();
  if (scatter.density && rows.width() > 1) {
    contours = contours_of(*scatter.density, project);
    caption += fmt::format(" Contours enclose 25, 50, 75 and 95% of the {}.",
                           rows.width() == 2 ? "density" : "model's projected draws");
  } else if (is_disk && scatter.may_move) {
    points = centred_on_barycentre(points);
    caption += " It is centred on the points' barycentre.";
  }
  writes_names = !scatter.prominence.empty();

  std::vector<Node> new_index(all, no_node);
  std::vector<std::string> labels;
  for (const Node point : kept) {
    new_index[point] = static_cast<Node>(names.size());
    names.push_back(scatter.points.names[point]);
    if (!scatter.labels.empty()) labels.push_back(scatter.labels[point]);
    if (!scatter.radii.empty()) radii.push_back(scatter.radii[point] / unit);
  }
  colouring = Colouring::of(labels, std::ssize(kept));
  for (const auto& [from, to] : scatter.edges) {
    if (new_index[from] != no_node && new_index[to] != no_node)
      edges.push_back({new_index[from], new_index[to]});
  }
  if (std::ssize(edges) > most_drawn_edges) {
    random.shuffle(edges);
    edges.resize(most_drawn_edges);
  }
  if (std::ssize(kept) < all)
    caption += fmt::format(" It shows {} of {}.", kept.size(), counted(all, "point"));
  if (edges.size() < scatter.edges.size())
    caption += fmt::format(" It shows {} of {}.", edges.size(), counted(std::ssize(scatter.edges), "edge"));
}

Markup Plane::json() const {
  using Json = nlohmann::ordered_json;
  std::vector<double> pieces = coordinates_of(contours);
  for (double& coordinate : pieces) coordinate = std::round(coordinate * 1e5) / 1e5;
  std::vector<Node> ends;
  for (const auto& [from, to] : edges) ends.insert(ends.end(), {from, to});
  Json legend = Json::array();
  for (const auto& [name, colour] : colouring.legend) legend.push_back({{"name", name}, {"colour", colour}});
  const Json data{{"isDisk", is_disk},
                  {"unit", unit},
                  {"coordinates", coordinates_of(points)},
                  {"names", names},
                  {"writesNames", writes_names},
                  {"legend", legend},
                  {"entries", colouring.entries},
                  {"edges", ends},
                  {"radii", radii},
                  {"contours", pieces}};
  // Without '<', no name can end the script element that holds this.
  std::string safe;
  for (const char byte : data.dump(-1, ' ', false, Json::error_handler_t::replace))
    byte == '<' ? safe += "\\u003c" : safe += byte;
  return Markup::trusted(std::move(safe));
}

}  // namespace horo
