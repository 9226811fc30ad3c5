#pragma once

#include <string>
#include <vector>

#include <horo/framework/config/options.hpp>

// A grid maps dotted keys to lists of their values, as compare.vary, compare.tune and compare.flat do.
namespace horo {

/// Values for some keys: one cell of a grid.
using GridCell = std::vector<std::pair<std::string, Config>>;

/// A key as grids spell it: `a[0].b` is `a.0.b`, and `geometry` is `geometry.type`.
std::string dotted_key(std::string key);

/// From KEY=A,B for each key. `flag` names the arguments in errors.
Config grid_from_arguments(const std::vector<std::string>& arguments, std::string_view flag);

/// A shipped grid is only a default. Any key from the user replaces all of it, and a key that is in
/// `fixed_keys` is dropped from it.
Config own_grid(const Config& written, const std::vector<std::string>& fixed_keys);

/// A starter's compare.flat belongs to its own search of the rate, and is used whole or not at all.
Config flat_grid(const Config& written, const Config& tune, const std::vector<std::string>& fixed_keys);

std::vector<GridCell> cells_of_grid(const Config& grid);

/// Throws above Plan::most_runs.
void require_few_runs(double runs);

/// Throws if a key has no values or may not be varied or tuned, or if the grids give too many runs.
void require_valid_grids(const Config& vary, const Config& tune, Index seeds);

}  // namespace horo
