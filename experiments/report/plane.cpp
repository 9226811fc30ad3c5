#include <algorithm>

#include <nlohmann/json.hpp>

#include <horo/experiments/report/plane.hpp>
#include <horo/experiments/report/projection.hpp>
#include <horo/experiments/report/scatter_columns.hpp>
#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/analysis/graph_shape.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

// More would make the page slow to open, and the picture no better.
constexpr Index most_drawn_points = 200'000;
constexpr Index most_drawn_edges = 200'000;

// The page's colourings take a byte for each point.
constexpr Index most_colouring_bytes = 4'000'000;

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

// A shallow map is enlarged, and a deep one is drawn in from the boundary.
void fill_disk(Plane& plane) {
  constexpr double outer_radius = 0.97;
  constexpr double usual_radius = 0.88;
  std::vector<double> radii;
  radii.reserve(plane.points.size());
  for (const PlanePoint point : plane.points) radii.push_back(std::abs(point));
  std::ranges::sort(radii);
  const double farthest = std::max(radii.back(), 1e-9);
  if (plane.is_disk && 1.1 * farthest < outer_radius) {
    plane.zoom = outer_radius / farthest;
    plane.caption +=
        fmt::format(" Its middle is enlarged {:.{}f} times.", plane.zoom, plane.zoom < 10 ? 1 : 0);
  }
  const double usual = std::max(radii[radii.size() * 9 / 10], farthest / 10);
  if (plane.is_disk && usual > outer_radius) {
    plane.radial_factor = std::atanh(usual_radius) / std::atanh(usual);
    plane.caption += fmt::format(
        " It is a radial view: each point is drawn in its direction, at {:.2g} times its distance from the "
        "centre.",
        plane.radial_factor);
  }
  const double reach = plane.unit * (plane.is_disk ? 2 * std::atanh(std::min(usual, 1 - 1e-15)) : usual);
  plane.ring_step = std::pow(10, std::floor(std::log10(reach / 3)));
  const double steps = reach / 3 / plane.ring_step;
  plane.ring_step *= steps >= 5 ? 5 : steps >= 2 ? 2 : 1;
  plane.caption += fmt::format(" The circles are {:g} apart.", plane.ring_step);
}

nlohmann::ordered_json json_of(const std::vector<LegendEntry>& legend) {
  nlohmann::ordered_json entries = nlohmann::ordered_json::array();
  for (const auto& [name, colour] : legend) entries.push_back({{"name", name}, {"colour", colour}});
  return entries;
}

nlohmann::ordered_json json_of(const Colouring& colouring) {
  nlohmann::ordered_json json{{"title", colouring.title},
                              {"entries", base64(std::as_bytes(std::span(colouring.entries)))}};
  if (colouring.range) {
    json["range"] = {colouring.range->low, colouring.range->high};
  } else {
    json["legend"] = json_of(colouring.legend);
  }
  return json;
}

}  // namespace

Plane::Plane(const Scatter& scatter, const Root* centre) {
  const Index all = scatter.points.values.rows();
  Random random(0, "picture");
  std::vector<Node> kept = by_prominence(scatter.prominence);
  if (kept.empty()) kept = sample_of(all_nodes(all), most_drawn_points, random);
  kept.resize(std::min(all, most_drawn_points));

  // So that the last label or batch of a sorted file does not cover the others.
  if (scatter.is_map) random.shuffle(kept);
  rows.assign(kept.begin(), kept.end());

  place_points(scatter, centre);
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

void Plane::place_points(const Scatter& scatter, const Root* centre) {
  const Tensor values = gather_rows(scatter.points.values, rows);
  const Projection project(values, centre != nullptr  ? centre->point
                                   : scatter.is_map   ? centre_of(values)
                                   : scatter.may_move ? viewpoint_on_sphere(values)
                                                      : Tensor());
  is_disk = project.is_disk();
  unit = project.unit();
  points = project(values);
  caption = project.description();
  if (centre != nullptr || scatter.is_map) {
    caption += fmt::format(" In the middle is {}.",
                           centre != nullptr ? centre->description : "the points' Fréchet mean");
    if (scatter.is_map) fill_disk(*this);
    if (scatter.density) caption += " The density's contours are left out.";
  } else if (scatter.density && values.width() > 1) {
    contours = contours_of(*scatter.density, project);
    caption += fmt::format(" Contours enclose 25, 50, 75 and 95% of the {}.",
                           values.width() == 2 ? "density" : "model's projected draws");
  } else if (is_disk && scatter.may_move) {
    points = centred_on_barycentre(points);
    caption += " It is centred on the points' barycentre.";
  }
}

PlanePoint Plane::seen(PlanePoint point) const {
  const double radius = std::abs(point);
  if (radial_factor == 1 || radius == 0) return zoom * point;
  return zoom * std::tanh(radial_factor * std::atanh(radius)) / radius * point;
}

std::vector<std::pair<double, double>> Plane::rings() const {
  constexpr double least_gap = 0.042;
  constexpr double largest_radius = 0.994;
  std::vector<std::pair<double, double>> all;
  for (int ring = 1; ring_step > 0; ++ring) {
    const double distance = ring * ring_step / unit;
    const double radius = seen(is_disk ? std::tanh(distance / 2) : distance).real();
    if (radius > largest_radius || radius - (all.empty() ? 0 : all.back().second) < least_gap) break;
    all.emplace_back(ring * ring_step, radius);
  }
  return all;
}

void Plane::add_colourings(const Attributes& attributes) {
  const Index count = std::min(attributes.shown, most_colouring_bytes / std::ssize(rows));
  if (count == 0) return;
  const std::vector<Frame::Cells> columns = attributes.read(indices(count), rows);
  for (Index k = 0; k < count; ++k) {
    Colouring more = Colouring::of_column(attributes.names[k], columns[k]);
    // The column of the labels gives them their title.
    if (colouring.title.empty() && colouring.legend.size() > 1 && more.entries == colouring.entries) {
      colouring = std::move(more);
    } else {
      other_colourings.push_back(std::move(more));
    }
  }
  if (count < std::ssize(attributes.names))
    caption += fmt::format(" The page has {} of {} to colour by, and `horo plot` has all.", count,
                           counted(std::ssize(attributes.names), "column"));
}

Markup Plane::json() const {
  using Json = nlohmann::ordered_json;
  std::vector<double> pieces = coordinates_of(contours);
  for (double& coordinate : pieces) coordinate = std::round(coordinate * 1e5) / 1e5;
  std::vector<Node> ends;
  for (const auto& [from, to] : edges) ends.insert(ends.end(), {from, to});
  Json colourings = Json::array({json_of(colouring)});
  for (const Colouring& other : other_colourings) colourings.push_back(json_of(other));
  const std::vector<double> coordinates = coordinates_of(points);
  const Json data{{"isDisk", is_disk},
                  {"unit", unit},
                  {"zoom", zoom},
                  {"radialFactor", radial_factor},
                  {"ringStep", ring_step},
                  {"coordinates", base64(std::as_bytes(std::span(coordinates)))},
                  {"names", names},
                  {"writesNames", writes_names},
                  {"colourings", colourings},
                  {"scale", json_of(scale_legend())},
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
