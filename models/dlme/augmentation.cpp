#include <horo/framework/analysis/neighbour_search.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/dlme/augmentation.hpp>

namespace horo {
namespace {

// Linear interpolation along one axis of an image: each output pixel lies between two input pixels. Positions
// outside the image are clamped to its edge.
struct Resampling {
  Resampling(Index size, double zoom, double offset, bool flipped) {
    const double middle = static_cast<double>(size - 1) / 2;
    for (Index i = 0; i < size; ++i) {
      const double position = std::clamp(
          middle + offset + (flipped ? -zoom : zoom) * (static_cast<double>(i) - middle), 0.0, 2 * middle);
      const auto below = static_cast<Index>(position);
      taps.push_back({below, std::min(below + 1, size - 1), position - static_cast<double>(below)});
    }
  }

  struct Tap {
    Index below;
    Index above;
    double weight;
  };
  std::vector<Tap> taps;
};

}  // namespace

std::vector<Option> Augmentation::options() {
  return {
      {"neighbours", type::integer(0, 1000), "14",
       "An augmented copy lies between its row and one of this many nearest neighbours."},
      {"search", type::choice({"auto", "exact", "approximate"}), "auto",
       "The neighbour search. auto is exact up to rows² × columns = 3e11, and uses an HNSW index beyond."},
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
  const double work = static_cast<double>(rows.rows()) * static_cast<double>(rows.size());
  const bool is_exact = search_ == "auto" ? work <= most_exact_work : search_ == "exact";
  if (!is_exact) log.note("neighbours are found approximately (model.search)");
  neighbours_ = is_exact ? exact_neighbours(rows, neighbour_count_)
                         : approximate_neighbours(rows, neighbour_count_, seed);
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
  const double deviation = std::sqrt(mean(square(rows - mean(rows, 0))).item());
  return rows + Tensor::normal(rows.shape(), noise_ * deviation, random, rows.dtype());
}

// Works in the file's units, since scaling has subtracted a different mean from each pixel.
Tensor Augmentation::moved_images(const Tensor& rows, Random& random) const {
  const Tensor before = cast(rows, DType::float64) * scaler_.units() + scaler_.centres();
  const Tensor after = Tensor::empty(before.shape(), DType::float64);
  auto* out = after.data<double>();
  for (Index row = 0; row < rows.rows(); ++row) {
    const double zoom = 1 - random.uniform(0, crop_);
    const auto along = [&](Index size, bool flipped) {
      const double room = shift_ + (1 - zoom) * static_cast<double>(size) / 2;
      return Resampling(size, zoom, random.uniform(-room, room), flipped);
    };
    const Resampling down = along(image_.height, false);
    const Resampling across = along(image_.width, flips_ && random.below(2) == 0);
    const double* pixels = before.data<double>() + row * image_.size();
    for (const auto& y : down.taps) {
      for (const auto& x : across.taps) {
        for (Index k = 0; k < image_.channels; ++k) {
          const auto in_line = [&](Index line) {
            const double* values = pixels + line * image_.width * image_.channels + k;
            return std::lerp(values[x.below * image_.channels], values[x.above * image_.channels], x.weight);
          };
          *out++ = std::lerp(in_line(y.below), in_line(y.above), y.weight);
        }
      }
    }
  }
  return scaler_.apply(after, rows.dtype());
}

}  // namespace horo
