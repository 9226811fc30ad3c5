#include <cmath>
#include <numbers>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/point_dataset.hpp>
#include <horo/framework/data/tables/table_source.hpp>
#include <horo/framework/distributions/mixture.hpp>
#include <horo/framework/geometry/hyperbolic/ball_maths.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

Samples three_components(Index count, Random& random) {
  const Mixture mixture{log(Tensor({3}, {0.5, 0.3, 0.2})),
                        poincare()->from_ambient(Tensor({3, 2}, {0.55, 0.1, -0.35, 0.55, -0.3, -0.65})),
                        Tensor({3}, {8, 15, 30})};
  std::vector<Index> chosen;
  Samples samples{{}, mixture.sample(count, random, &chosen).on(nullptr), {}, {}};
  // These labels enter the data digest that stored runs check, so they must not change.
  for (const Index component : chosen) samples.labels.push_back(fmt::format("law {}", component + 1));
  return samples;
}

Samples pinwheel(Index count, Random& random) {
  constexpr Index arms = 5;
  Samples samples;
  std::vector<double> vectors;
  for (Index i = 0; i < count; ++i) {
    const Index arm = random.below(arms);
    const double radius = 1.6 + 0.4 * random.normal();
    const double angle =
        2 * std::numbers::pi * static_cast<double>(arm) / arms + 0.9 * radius + 0.07 * random.normal();
    vectors.insert(vectors.end(), {radius * std::cos(angle), radius * std::sin(angle)});
    samples.labels.push_back(fmt::format("arm {}", arm + 1));
  }
  samples.features = poincare()->from_tangent(Tensor({count, 2}, vectors)).on(nullptr);
  return samples;
}

// x0² - x1² - ... - xd², which is 1 / c on the hyperboloid.
Tensor time_excess(const Tensor& rows) {
  const Tensor squares = square(rows);
  return sum(slice(squares, 1, 0, 1), 1) - sum(slice(squares, 1, 1, rows.width()), 1);
}

// From the row nearest the origin, where cancellation loses the fewest digits.
double innermost_time_excess(const Tensor& rows) {
  return time_excess(rows).at(argmax(-slice(rows, 1, 0, 1), 0).front());
}

// Ball coordinates may be numbered from x0 too, so the values are checked as well as the name.
bool holds_time_entry(const TableDataset& table) {
  const Tensor& rows = table.samples.features;
  if (rows.width() < 2 || lowercase(table.encoding.schema.feature_names().front()) != "x0") return false;
  const Tensor time = sum(slice(rows, 1, 0, 1), 1);
  const Tensor excess = time_excess(rows);
  const double innermost = innermost_time_excess(rows);
  // A majority is enough, so that a damaged row is reported later, with its row number.
  const std::vector<double> errors = (abs(excess - innermost) / square(time)).to_vector();
  return min(time, 0).item() > 0 &&
         2 * std::ranges::count_if(errors, [](double error) { return error < 1e-4; }) > rows.rows() + 1;
}

std::unique_ptr<Dataset> load_points(const Options& data, DataContext context) {
  if (data.has("path") == data.has("generate"))
    throw InputError("{}: received {} of data.path and data.generate, expected one", data.where(),
                     data.has("path") ? "both" : "neither");
  context.dtype = DType::float64;
  context.takes_sparse_rows = false;
  auto dataset = std::make_unique<PointDataset>();
  TableDataset& table = *dataset;
  if (data.has("generate")) {
    Random random(0, "generated points");
    const auto generate = data.text("generate") == "pinwheel" ? pinwheel : three_components;
    table =
        std::move(*make_table_dataset(generate(data.integer("rows"), random), {"x1", "x2"}, data, context));
  } else {
    table = std::move(*load_table(data, context));
    if (table.encoding.schema.has_categories()) {
      throw InputError(
          "{}: received a column of words, expected coordinates; data.label or data.ignore sets it aside",
          data.text("path"));
    }
  }
  const std::string& coordinates = data.text("coordinates");
  if (coordinates == "hyperboloid" || (coordinates == "auto" && holds_time_entry(table))) {
    dataset->coordinates = Coordinates::hyperboloid;
    dataset->time_excess = innermost_time_excess(table.samples.features);
    context.log.note(
        "the first column is taken for the time entry of points on the hyperboloid (data.coordinates)");
  }
  return dataset;
}

void require_inside_ball(const Manifold& manifold, const Samples& samples) {
  const std::vector<double> squares = dot(samples.features, samples.features).to_vector();
  const auto is_outside = [c = manifold.c()](double squared) { return !(ball::gap_of(squared, c) > 0); };
  const auto first = std::ranges::find_if(squares, is_outside);
  if (first == squares.end()) return;
  const Index row = first - squares.begin();
  throw InputError(
      "{}: row {}{}: received a point of norm {}, expected one below {:g}, inside the ball with c = {:g}; {} "
      "in all on or outside it. A smaller geometry.c gives a larger ball, and geometry.type=euclidean has no "
      "boundary",
      samples.path.string(), row + 1,
      samples.names.empty() ? "" : fmt::format(" ({})", excerpt(samples.names[row])), std::sqrt(*first),
      1 / std::sqrt(manifold.c()), manifold.c(), counted(std::ranges::count_if(squares, is_outside), "row"));
}

}  // namespace

Tensor points_in(const ManifoldPtr& manifold, const Samples& samples, Coordinates coordinates) {
  const Tensor& rows = samples.features;
  const bool has_time = coordinates == Coordinates::hyperboloid;
  if (has_time && rows.width() < 2)
    throw InputError("{}: received one column, expected a time entry and then some coordinates",
                     samples.path.string());
  if (manifold->is_flat()) return (has_time ? slice(rows, 1, 1, rows.width()) : rows).on(manifold);
  if (!has_time) require_inside_ball(*manifold, samples);
  try {
    return manifold->from(coordinates, rows);
  } catch (const InputError& error) {
    throw InputError("{}: {}; the innermost row fits geometry.c={:.6g}", samples.path.string(), error.what(),
                     1 / innermost_time_excess(rows));
  }
}

void register_point_source(Registry& registry) {
  const std::vector<Option> own{
      {"coordinates", type::choice({"auto", "ball", "hyperboloid"}), "auto",
       "What the columns are. auto is the hyperboloid if the first is named x0 and is the rows' time entry."},
      {"generate", type::choice({"three_components", "pinwheel"}), Option::unset,
       "In place of a file: points in the unit disk, from three Möbius distributions or five curved arms."},
      {"rows", type::integer(1, 100'000'000), "20000", "How many points are generated."},
  };
  registry.add<DataKind>(
      "points", "Coordinates of points, such as a run's embedding.tsv. They are never scaled.",
      table_file_options(Option::unset) + own + split_options("0.1", "0.1") + TextFormat::options(),
      load_points);
}

}  // namespace horo
