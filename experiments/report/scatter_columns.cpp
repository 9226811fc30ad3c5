#include <cmath>
#include <set>

#include <horo/experiments/report/scatter_columns.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

// Exact matches or, without any, those in another letter case.
std::vector<Index> places_named(const std::string& name, const std::vector<std::string>& names) {
  const bool is_exact = std::ranges::count(names, name) > 0;
  std::vector<Index> places = indices(std::ssize(names));
  std::erase_if(places, [&, lowered = lowercase(name)](Index place) {
    return is_exact ? names[place] != name : lowercase(names[place]) != lowered;
  });
  return places;
}

// The numbers have been scaled and scaled back, so they are not exact.
std::vector<Index> places_near(double value, const std::vector<double>& numbers) {
  double reach = 0;
  for (const double number : numbers) reach = std::fmax(reach, std::abs(number - value));
  std::vector<Index> places = indices(std::ssize(numbers));
  std::erase_if(places, [&](Index place) { return !(std::abs(numbers[place] - value) <= 1e-6 * reach); });
  return places;
}

std::vector<std::string> distinct(const std::vector<std::string>& texts) {
  const std::set<std::string> all(texts.begin(), texts.end());
  return {all.begin(), all.end()};
}

}  // namespace

Frame::Column find_column(const Scatter& scatter, const std::string& name, std::span<const Index> points,
                          const std::string& where) {
  std::vector<std::string> names = scatter.attributes.names;
  if (!scatter.labels.empty()) names.emplace_back("label");
  const std::vector<Index> places = places_named(name, names);
  if (places.empty())
    throw InputError("{}: received {}, expected {}.{}", where, excerpt(name),
                     names.empty() ? "a run with labels or columns" : "one of: " + listed(names, 8),
                     suggestion(name, names));
  const Index place = places.front();
  if (place == std::ssize(scatter.attributes.names)) return {names[place], picked(scatter.labels, points)};
  return {names[place], scatter.attributes.read({&place, 1}, points).front()};
}

Root find_root(const Scatter& scatter, const std::string& name, const std::string& where) {
  const Embedding& all = scatter.points;
  const auto root_of = [&](const std::vector<Index>& rows, std::string description) {
    return Root{centre_of(gather_rows(all.values, rows)), std::move(description)};
  };
  const auto among = [&](const std::vector<Index>& rows, const std::string& column,
                         const std::string& value) {
    return root_of(rows, fmt::format("the centre of the {} whose {} is {}", counted(std::ssize(rows), "row"),
                                     column, excerpt(value)));
  };
  const Index named = std::ranges::count(all.names, name);
  if (named > 1)
    throw InputError("{}: received {}, which names {}, expected one", where, excerpt(name),
                     counted(named, "row"));
  if (named == 1) return root_of(places_named(name, all.names), "the row " + excerpt(name));
  if (const auto rows = places_named(name, scatter.labels); !rows.empty()) return among(rows, "label", name);
  const std::size_t equals = name.find('=');
  if (equals == std::string::npos)
    throw InputError(
        "{}: received {}, expected a row such as {}, {}or COLUMN=VALUE.{}", where, excerpt(name),
        excerpt(all.names.front()),
        scatter.labels.empty() ? "" : fmt::format("a label ({}), ", listed(distinct(scatter.labels), 8)),
        suggestion(name, scatter.labels.empty() ? all.names : distinct(scatter.labels)));
  const Frame::Column column =
      find_column(scatter, name.substr(0, equals), indices(all.values.rows()), where);
  const std::string value = name.substr(equals + 1);
  if (const auto* numbers = std::get_if<Tensor>(&column.cells)) {
    const std::vector<Index> rows = places_near(parse_number(value).value_or(NAN), numbers->to_vector());
    if (rows.empty())
      throw InputError("{}: received {}, expected a number that some row has for {}", where, excerpt(value),
                       excerpt(column.name));
    return among(rows, column.name, value);
  }
  const auto& values = std::get<std::vector<std::string>>(column.cells);
  if (const auto rows = places_named(value, values); !rows.empty()) return among(rows, column.name, value);
  throw InputError("{}: received {}, expected a value of {}: {}", where, excerpt(value), excerpt(column.name),
                   listed(distinct(values), 8));
}

Tensor Root::distances_to(const Tensor& rows) const {
  const ManifoldPtr manifold = rows.manifold() ? rows.manifold() : euclidean();
  return manifold->distance(cast(rows.detach(), DType::float64).on(manifold), point.on(manifold));
}

Tensor centre_of(const Tensor& rows) {
  Tensor exact = cast(rows.detach(), DType::float64).on(rows.manifold());
  if (rows.rows() == 1) return exact;
  if (!rows.manifold()) return expand_dims(mean(exact, 0), 0);
  return rows.manifold()->frechet_mean(exact, Tensor::full({1, rows.rows()}, 1, DType::float64));
}

}  // namespace horo
