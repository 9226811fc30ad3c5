#include <cmath>
#include <numbers>

#include <horo/framework/core/error.hpp>
#include <horo/framework/data/synthetic/generated_tables.hpp>
#include <horo/framework/data/tables/table_dataset.hpp>

namespace horo {
namespace {

std::unique_ptr<TableDataset> generated_table(const std::vector<double>& values,
                                              std::vector<std::string> labels, const Options& data,
                                              const DataContext& context) {
  const Index rows = std::ssize(labels);
  std::vector<std::string> names(values.size() / rows);
  for (std::size_t column = 0; column < names.size(); ++column)
    names[column] = fmt::format("x{}", column + 1);
  return make_table_dataset({{}, Tensor({rows, std::ssize(names)}, values), {}, std::move(labels)}, names,
                            data, context);
}

// The root is node 1, and the children of node k are 2k and 2k + 1.
std::unique_ptr<Dataset> diffusion_tree(const Options& data, const DataContext& context) {
  constexpr unsigned branches = 8;
  const Index columns = data.integer("columns");
  const Index copies = data.integer("copies");
  const unsigned nodes = (2U << data.integer("depth")) - 1;
  Random random(0, "diffusion tree");
  std::vector<double> positions((nodes + 1) * columns);
  std::vector<double> values;
  std::vector<std::string> labels;
  for (unsigned node = 1; node <= nodes; ++node) {
    for (Index k = 0; k < columns && node > 1; ++k)
      positions[node * columns + k] = positions[node / 2 * columns + k] + random.normal();
    unsigned branch = node;
    while (branch >= 2 * branches) branch /= 2;
    for (Index copy = 0; copy < copies; ++copy) {
      for (Index k = 0; k < columns; ++k)
        values.push_back(positions[node * columns + k] + data.number("noise") * random.normal());
      labels.push_back(branch < branches ? "trunk" : fmt::format("branch {}", branch - branches + 1));
    }
  }
  auto dataset = generated_table(values, std::move(labels), data, context);
  dataset->true_distance = [copies](Index first, Index second) {
    double hops = 0;
    for (Index a = first / copies + 1, b = second / copies + 1; a != b; ++hops) (a > b ? a : b) /= 2;
    return hops;
  };
  return dataset;
}

std::unique_ptr<Dataset> swiss_roll(const Options& data, const DataContext& context) {
  constexpr int bands = 8;
  Random random(0, "swiss roll");
  std::vector<double> values;
  std::vector<std::string> labels;
  std::vector<std::array<double, 2>> unrolled;
  for (Index row = 0; row < data.integer("rows"); ++row) {
    const double fraction = random.uniform();
    const double angle = 1.5 * std::numbers::pi * (1 + 2 * fraction);
    const double height = random.uniform(0, 21);
    values.insert(values.end(), {angle * std::cos(angle), height, angle * std::sin(angle)});
    labels.push_back(std::to_string(1 + static_cast<int>(bands * fraction)));
    unrolled.push_back({(angle * std::hypot(1, angle) + std::asinh(angle)) / 2, height});
  }
  auto dataset = generated_table(values, std::move(labels), data, context);
  dataset->true_distance = [positions = std::move(unrolled)](Index a, Index b) {
    return std::hypot(positions[a][0] - positions[b][0], positions[a][1] - positions[b][1]);
  };
  return dataset;
}

}  // namespace

void register_generated_tables(Registry& registry) {
  const std::vector<Option> tree{
      {"depth", type::integer(1, 14), "6", "The levels below the root. Each node has two children."},
      {"columns", type::integer(1, 200), "50",
       "The dimension. A child is a standard normal step from its parent."},
      {"copies", type::integer(1, 50), "10", "The rows for each node."},
      {"noise", type::non_negative(), "0.45", "The standard deviation of a row about its node."},
  };
  registry.add<DataKind>("diffusion_tree",
                         "Noisy rows about the nodes of a branching diffusion (Mathieu et al. 2019).",
                         tree + table_options(), diffusion_tree);
  const std::vector<Option> roll{{"rows", type::integer(10, 10'000'000), "2000", "How many points."}};
  registry.add<DataKind>("swiss_roll",
                         "A sheet rolled up in three dimensions, labelled in bands along its length.",
                         roll + table_options(), swiss_roll);
}

}  // namespace horo
