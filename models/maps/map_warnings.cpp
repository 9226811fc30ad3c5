#include <cmath>

#include <fmt/format.h>

#include <horo/framework/core/text.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/common/batches.hpp>
#include <horo/models/maps/map_warnings.hpp>

namespace horo {

void warn_of_raw_counts(const TableDataset& data, const Log& log) {
  if (!is_one_of(data.format, {"hdf5", "10x"}) || data.encoding.image) return;
  const std::vector<Index> some = Random(0, "counts").subset(data.samples.rows(), 20);
  const auto is_count = [](double value) {
    return value > -0.5 && std::abs(value - std::round(value)) < 1e-3;
  };
  if (std::ranges::all_of(data.encoding.scaler.invert(data.samples.matrix().gather(some)).to_vector(),
                          is_count))
    log.warn(
        fmt::format("{} seems to hold raw counts, whose map mostly shows their totals; normalise them first, "
                    "or use the starter cells",
                    data.samples.path.filename().string()));
}

void warn_of_outliers(const Tensor& rows, std::span<const Index> places, const Samples& samples,
                      const Log& log) {
  constexpr double most_ratio = 20;
  const Tensor some = gather_rows(rows, Random(0, "outliers").subset(rows.rows(), 200));
  const Tensor median = take(sort(transpose(some)), some.rows() / 2, 1);
  const double usual = sort(norm(some - median)).at(some.rows() * 3 / 4);
  const Tensor distances = in_batches(rows, [&](const Tensor& batch) { return norm(batch - median); });
  std::vector<std::string> names;
  for (const Index row : flatnonzero(distances > most_ratio * usual).to_indices())
    names.push_back(samples.name(places[row]));
  if (!names.empty())
    log.warn(
        fmt::format("{} over {} times as far out as most, and will squeeze the others in the map; check {}",
                    counted(std::ssize(names), "row lies", "rows lie"), most_ratio, listed(names, 6)));
}

}  // namespace horo
