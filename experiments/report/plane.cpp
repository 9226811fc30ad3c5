#include <algorithm>

#include <nlohmann/json.hpp>

#include <horo/experiments/report/plane.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/metrics/distance_scan.hpp>
#include <horo/framework/metrics/graph_shape.hpp>
#include <horo/framework/metrics/principal_axes.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

// More would make the page slow to open, and the picture no better.
constexpr Index most_drawn_points = 200'000;
constexpr Index most_drawn_edges = 200'000;

// Takes a model's rows to the unit disk, or to the square around it.
class Projection {
 public:
  explicit Projection(const Tensor& rows)
      : manifold_(rows.manifold()), is_disk_(manifold_ && !manifold_->is_flat()) {
    const Tensor vectors = as_vectors(rows);
    const Index dim = vectors.width();
    description_ = is_disk_ ? "The Poincaré disk." : "Flat space.";
    axes_ = Tensor::zeros({2, dim}, DType::float64);
    for (Index i = 0; i < std::min<Index>(dim, 2); ++i) axes_.set(i * dim + i, 1);
    if (dim > 2) {
      const PrincipalAxes principal = principal_axes(vectors - mean(vectors, 0), 2);
      axes_ = principal.axes;
      description_ += fmt::format(
          " The {} dimensions are projected by {}, which keeps {:.0f}% of their variance, so distances here "
          "are not the model's.",
          dim, is_disk_ ? "PCA in the tangent space at the origin" : "PCA", 100 * principal.share_kept);
    }
    if (is_disk_) return;
    const Tensor flat = linear(vectors, axes_);
    centre_ = (max(flat, 0) + min(flat, 0)) / 2;
    half_width_ = std::max(1e-300, 1.03 * largest_magnitude(flat - centre_));
  }

  std::vector<PlanePoint> operator()(const Tensor& rows) const {
    const Tensor flat = linear(as_vectors(rows), axes_);
    const Tensor placed = is_disk_ ? poincare()->from_tangent(flat / unit()) : (flat - centre_) / half_width_;
    std::vector<PlanePoint> points(placed.rows());
    for (Index i = 0; i < placed.rows(); ++i) points[i] = {placed.at(2 * i), placed.at(2 * i + 1)};
    return points;
  }

  bool is_disk() const { return is_disk_; }
  double unit() const { return is_disk_ ? 1 / std::sqrt(manifold_->c()) : half_width_; }
  const std::string& description() const { return description_; }

 private:
  Tensor as_vectors(const Tensor& rows) const {
    return cast(is_disk_ ? manifold_->to_tangent(rows.detach()) : rows.detach().on(nullptr), DType::float64);
  }

  ManifoldPtr manifold_;
  bool is_disk_;
  Tensor axes_;
  Tensor centre_;
  double half_width_ = 1;
  std::string description_;
};

// Applies the isometry after which the points' mean is the origin: that is their conformal barycentre.
void balance(std::vector<PlanePoint>& points) {
  constexpr int most_steps = 50;
  const auto seen_from = [](PlanePoint centre, PlanePoint point) {
    return (point - centre) / (1.0 - std::conj(centre) * point);
  };
  PlanePoint centre;
  for (int step = 0; step < most_steps; ++step) {
    PlanePoint mean;
    for (const PlanePoint point : points)
      mean += seen_from(centre, point) / static_cast<double>(points.size());
    if (std::abs(mean) < 1e-6) break;
    centre = seen_from(-centre, mean);
  }
  for (PlanePoint& point : points) point = seen_from(centre, point);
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
  if (is_disk && scatter.may_move) {
    balance(points);
    caption += " It is centred on the points' barycentre.";
  }
  writes_names = !scatter.prominence.empty();

  std::vector<Node> place(all, no_node);
  std::vector<std::string> labels;
  for (const Node point : kept) {
    place[point] = static_cast<Node>(names.size());
    names.push_back(scatter.points.names[point]);
    if (!scatter.labels.empty()) labels.push_back(scatter.labels[point]);
  }
  colouring = Colouring::of(labels, std::ssize(kept));
  for (const auto& [from, to] : scatter.edges) {
    if (place[from] != no_node && place[to] != no_node) edges.push_back({place[from], place[to]});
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
  std::vector<double> coordinates;
  for (const PlanePoint& point : points) coordinates.insert(coordinates.end(), {point.real(), point.imag()});
  std::vector<Node> ends;
  for (const auto& [from, to] : edges) ends.insert(ends.end(), {from, to});
  Json legend = Json::array();
  for (const auto& [name, colour] : colouring.legend) legend.push_back({{"name", name}, {"colour", colour}});
  const Json data{
      {"isDisk", is_disk},           {"unit", unit},     {"coordinates", coordinates},   {"names", names},
      {"writesNames", writes_names}, {"legend", legend}, {"entries", colouring.entries}, {"edges", ends}};
  // Without '<', no name can end the script element that holds this.
  std::string safe;
  for (const char byte : data.dump(-1, ' ', false, Json::error_handler_t::replace))
    byte == '<' ? safe += "\\u003c" : safe += byte;
  return Markup::trusted(std::move(safe));
}

}  // namespace horo
