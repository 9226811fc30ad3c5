#pragma once

#include <string>

#include <horo/experiments/training/observer.hpp>
#include <horo/framework/core/stopwatch.hpp>

namespace horo {

/// Puts progress into words. The time that is left follows from the pace since `start`.
class ProgressText {
 public:
  explicit ProgressText(const Progress& start) : done_at_start_(start.done) {}

  double seconds() const { return watch_.seconds(); }
  /// "epoch 3/10  12 s left  loss 0.2100".
  std::string status(const Progress& progress) const;
  /// The same, after a bar.
  std::string bar(const Progress& progress) const;

 private:
  Stopwatch watch_;
  double done_at_start_;
};

}  // namespace horo
