#include <horo/framework/analysis/neighbour_search.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/framework/tensor/launch.hpp>
#include <horo/models/dlme/augmentation.hpp>
#include <horo/models/dlme/kernels.hpp>
#include <horo/models/maps/map_scorer.hpp>
#include <horo/models/maps/row_reduction.hpp>

namespace horo {
namespace {

// A link that only one end has is the likeliest to join two clusters.
NeighbourLists mutual_among(const NeighbourLists& all) {
  NeighbourLists kept = all;
  for (Node row = 0; row < std::ssize(all); ++row) {
    std::erase_if(kept[row], [&](Node other) {
      return other != all[row].front() && std::ranges::count(all[other], row) == 0;
    });
  }
  return kept;
}

}  // namespace

std::vector<Option> Augmentation::options() {
  return {
      {"neighbours", type::integer(0, 1000), "14",
       "An augmented copy lies between its row and one of this many nearest neighbours."},
      {"mutual_after", type::integer(0), Option::unset,
       "After so many epochs, a neighbour other than the nearest counts only if the row is among its "
       "neighbours too."},
      {"search", type::choice({"auto", "exact", "approximate"}), "auto",
       "The neighbour search. auto is exact up to rows² × columns = 3e11, and approximate beyond."},
      {"noise", type::non_negative(), "0",
       "Normal noise added to a copy, as a fraction of the standard deviation of the values."},
      {"shift", type::non_negative(), "0",
       "For images: the largest shift of a copy along each axis, in pixels."},
      {"crop", type::fraction(), "0",
       "For images: the largest fraction of each side that is cropped before the copy is resized."},
      {"flip", type::flag(), "false",
       "For images: whether half of the copies are mirrored from left to right."},
  };
}

Augmentation::Augmentation(const Options& options, const TableEncoding& encoding)
    : neighbour_count_(options.integer("neighbours")),
      search_(options.text("search")),
      noise_(options.number("noise")),
      shift_(options.number("shift")),
      crop_(options.number("crop")),
      flips_(options.flag("flip")),
      image_(encoding.image),
      scaler_(encoding.scaler) {
  if (changes_images() && !image_) {
    throw InputError(
        "{}: received shift, crop or flip for rows that are not images, expected data.image to give their "
        "height and width",
        options.where());
  }
}

void Augmentation::find_neighbours(const Tensor& rows, std::uint64_t seed, const Log& log) {
  // An exact search of this size takes a few seconds on two cores.
  constexpr double most_exact_work = 3e11;
  if (!neighbours_.empty() || neighbour_count_ == 0) return;
  const DistinctRows distinct(rows);
  const Index size = std::ssize(distinct.firsts);
  const Tensor searched = size == rows.rows() ? rows : gather_rows(rows, distinct.firsts);
  // More would come from other clusters.
  const Index count = std::clamp<Index>(size / 5, 1, neighbour_count_);
  if (count < neighbour_count_)
    log.note(fmt::format("with {}, each has {} (model.neighbours)", counted(size, "distinct row"),
                         counted(count, "neighbour")));
  const double work = static_cast<double>(size) * static_cast<double>(searched.size());
  const bool is_exact = search_ == "auto" ? work <= most_exact_work : search_ == "exact";
  if (!is_exact) log.note("neighbours are found approximately (model.search)");
  const NeighbourLists found =
      is_exact ? exact_neighbours(searched, count) : approximate_neighbours(searched, count, seed);
  const auto for_all_rows = [&](NeighbourLists lists) {
    for (std::vector<Node>& near : lists) {
      for (Node& other : near) other = static_cast<Node>(distinct.firsts[other]);
    }
    return picked(lists, distinct.place_of);
  };
  mutual_neighbours_ = for_all_rows(mutual_among(found));
  neighbours_ = for_all_rows(found);
}

Tensor Augmentation::copies(std::span<const Index> numbers,
                            const std::function<Tensor(std::span<const Index>)>& rows_at,
                            Random& random) const {
  Tensor rows = rows_at(numbers);
  if (neighbour_count_ > 0) {
    std::vector<Index> others;
    for (const Index number : numbers) {
      const std::vector<Node>& near = neighbours_[number];
      others.push_back(near.empty() ? number : near[random.below(std::ssize(near))]);
    }
    rows = rows + Tensor::uniform({rows.rows(), 1}, 0, 1, random, rows.dtype()) * (rows_at(others) - rows);
  }
  if (changes_images()) rows = moved_images(rows, random);
  if (noise_ == 0) return rows;
  const Tensor deviation = sqrt(mean(square(rows - mean(rows, 0))));
  return rows + Tensor::normal(rows.shape(), noise_, random, rows.dtype()) * deviation;
}

// Works in the file's units, since scaling has subtracted a different mean from each pixel.
Tensor Augmentation::moved_images(const Tensor& rows, Random& random) const {
  std::vector<kernels::ResampleImages::Sampling> samplings;
  for (Index row = 0; row < rows.rows(); ++row) {
    const double zoom = 1 - random.uniform(0, crop_);
    const auto add = [&](Index size, bool flipped) {
      const double room = shift_ + (1 - zoom) * static_cast<double>(size) / 2;
      samplings.push_back({flipped ? -zoom : zoom, random.uniform(-room, room)});
    };
    add(image_.height, false);
    add(image_.width, flips_ && random.below(2) == 0);
  }
  const Tensor before = cast(rows, DType::float64) * scaler_.units() + scaler_.centres();
  kernels::Launch on(kernels::device_for(before));
  const Tensor after = on.empty(before.shape(), DType::float64);
  on.each(rows.rows() * image_.height,
          kernels::ResampleImages{on.write<double>(after), on.read<double>(before), on.read(samplings),
                                  image_.height, image_.width, image_.channels},
          8 * image_.width * image_.channels);
  // Scaler::apply would bring the rows to the host.
  const Tensor units = scaler_.units();
  return cast((after - scaler_.centres()) * where(units > 0, 1 / units, 0), rows.dtype());
}

}  // namespace horo
