#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/framework/graph/adjacency.hpp>

namespace horo {

/// Makes the augmented copies of rows that DLME pulls towards their originals.
class Augmentation {
 public:
  static std::vector<Option> options();
  /// Throws if the options ask for image augmentation and the rows are not images.
  Augmentation(const Options& options, const TableEncoding& encoding);

  /// Finds each row's neighbours in `rows`, which `copies` then indexes. Later calls do nothing.
  void find_neighbours(const Tensor& rows, std::uint64_t seed, const Log& log);
  /// From now on, copies lie towards the nearest neighbour and the mutual ones alone.
  void keep_mutual_neighbours() {
    if (!mutual_neighbours_.empty()) neighbours_ = std::exchange(mutual_neighbours_, {});
  }
  bool changes_images() const { return shift_ > 0 || crop_ > 0 || flips_; }

  /// One copy of each row in `numbers`. `rows_at` fetches rows by index: the table's own rows if
  /// `changes_images`, and otherwise any linear map of them.
  Tensor copies(std::span<const Index> numbers, const std::function<Tensor(std::span<const Index>)>& rows_at,
                Random& random) const;

 private:
  Tensor moved_images(const Tensor& rows, Random& random) const;

  Index neighbour_count_;
  std::string search_;
  double noise_;
  double shift_;
  double crop_;
  bool flips_;
  ImageShape image_;
  Scaler scaler_;
  std::vector<std::vector<Node>> neighbours_;
  std::vector<std::vector<Node>> mutual_neighbours_;
};

}  // namespace horo
