#include <algorithm>

#include <horo/experiments/compare/grids.hpp>
#include <horo/experiments/compare/plan.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {

std::string dotted_key(std::string key) {
  std::erase(key, ']');
  std::ranges::replace(key, '[', '.');
  return key == "geometry" ? "geometry.type" : key;
}

Config grid_from_arguments(const std::vector<std::string>& arguments, std::string_view flag) {
  Config grid = Config::map();
  for (const std::string& argument : arguments) {
    const std::size_t equals = argument.find('=');
    if (equals == std::string::npos || trim(argument.substr(equals + 1)).empty())
      throw InputError("{}: received {}, expected KEY=A,B, such as model.dim=2,10", flag, excerpt(argument));
    const std::string key = dotted_key(argument.substr(0, equals));
    if (grid.find(key) != nullptr)
      throw InputError("{}: received {} twice, expected one list of its values", flag, key);
    std::string_view values = std::string_view(argument).substr(equals + 1);
    Config& list = grid.set(key, command_line_value("[]"));
    if (values.find_first_of("[{") != std::string_view::npos) {
      list = command_line_value(fmt::format("[{}]", values));
      const bool was_bracketed = list.items.size() == 1 && list.items[0].kind == Config::Kind::list;
      if (was_bracketed) list = Config(list.items[0]);
      continue;
    }
    for (; !values.empty(); values.remove_prefix(std::min(values.find(','), values.size() - 1) + 1))
      list.items.push_back(command_line_value(std::string(trim(values.substr(0, values.find(','))))));
  }
  return grid;
}

Config own_grid(const Config& written, const std::vector<std::string>& fixed_keys) {
  const bool has_users_key =
      std::ranges::any_of(written.items, [](const Config& list) { return !list.origin.shipped; });
  Config grid = Config::map();
  for (std::size_t i = 0; i < written.keys.size(); ++i) {
    const std::string key = dotted_key(written.keys[i]);
    if (written.items[i].origin.shipped && (has_users_key || std::ranges::count(fixed_keys, key) > 0))
      continue;
    grid.set(key, written.items[i]);
  }
  return grid;
}

Config flat_grid(const Config& written, const Config& tune, const std::vector<std::string>& fixed_keys) {
  Config grid = own_grid(written, fixed_keys);
  if (grid.keys.empty() || !grid.items.front().origin.shipped) return grid;
  const Config* rates = tune.find("optimizer.lr");
  return rates != nullptr && rates->origin.shipped && grid.keys.size() == written.keys.size() ? grid
                                                                                              : Config::map();
}

std::vector<GridCell> cells_of_grid(const Config& grid) {
  std::vector<GridCell> cells{{}};
  for (std::size_t i = 0; i < grid.keys.size(); ++i) {
    std::vector<GridCell> longer;
    for (const GridCell& cell : cells) {
      for (const Config& value : grid.items[i].items)
        longer.emplace_back(cell).emplace_back(grid.keys[i], value);
    }
    cells = std::move(longer);
  }
  return cells;
}

void require_few_runs(double runs) {
  if (runs > Plan::most_runs)
    throw InputError(
        "compare: received a plan of {:.0f} runs, expected at most {}; vary or tune fewer values", runs,
        Plan::most_runs);
}

void require_valid_grids(const Config& vary, const Config& tune, Index seeds) {
  auto runs = static_cast<double>(seeds);
  for (const Config* grid : {&vary, &tune}) {
    for (std::size_t i = 0; i < grid->keys.size(); ++i) {
      const std::string& key = grid->keys[i];
      const std::string where = grid->items[i].origin.text();
      runs *= static_cast<double>(grid->items[i].items.size());
      if (grid->items[i].items.empty())
        throw InputError("{}: {}: received no values, expected some", where, key);
      if (key == "seed" || key.starts_with("compare") || key.starts_with("plugins"))
        throw InputError(
            "{}: received {} to vary or tune, expected a setting of the data, model or training; --seeds N "
            "gives the seeds",
            where, key);
      if (grid == &tune && vary.find(key) != nullptr)
        throw InputError("{}: received {} both to vary and to tune, expected one or the other", where, key);
      if (grid == &tune && key == "geometry.type")
        throw InputError(
            "{}: received geometry.type to tune, expected it in --vary, so that each geometry gets its own "
            "search",
            where);
    }
  }
  require_few_runs(runs);
}

}  // namespace horo
