#pragma once

#include <horo/framework/geometry/health_report.hpp>
#include <horo/framework/graph/adjacency.hpp>
#include <horo/models/pairs/distance_loss.hpp>
#include <horo/models/pairs/examples.hpp>

// The kernels of the fused trainer, which descent_kernel.cu defines.
namespace horo::kernels {

/// The rows of a PointTable, which several teams may change at once.
struct SharedPoints {
  /// Volatile, since a multiprocessor's cache would keep a row that another has moved.
  volatile double* rows;
  Index dim, stride;
  double c, smallest_gap;

  HORO_HOST_DEVICE volatile double* operator[](Index node) const { return rows + node * stride; }
};

/// An item is a worker, which takes every `workers`th example. Its team measures the candidates side by side,
/// and then moves them one at a time, since a node may occur twice.
struct DescendPairs {
  /// Its items race, so the test device runs them by turns.
  static constexpr bool is_lock_free = true;

  /// What a worker knows of a candidate, in one factor.
  struct Candidate {
    double square, gap, distance, inverse_derivative, energy_derivative;
    /// At first its logit, and in the end its probability less its target.
    double probability;
    double weight, inward, along_difference, along_point;
    bool is_too_long;
  };

  const SharedPoints* factors;
  Index factor_count;
  DistanceLoss loss;
  const Node* examples;
  const Index* block_starts;
  const StepRates* rates;
  Index blocks, candidates, workers;
  /// Scratch memory: for each worker and factor, `candidates` of the first and `vector_numbers` of the
  /// second, which hold candidates + 2 vectors and a gap.
  Index vector_numbers;
  Candidate* candidate_memory;
  double* vector_memory;
  double* losses;
  /// May be null.
  char* moved;
  HealthReport* health;
  Index* long_moves;

  template <class Team>
  HORO_HOST_DEVICE void operator()(Index index, const Team& team) const;
};

/// An item is a point. Where two teams wrote a row at once, it may be a mixture of theirs, with another gap.
struct RestoreGaps {
  SharedPoints points;
  HealthReport* health;

  HORO_HOST_DEVICE void operator()(Index node) const;
};

}  // namespace horo::kernels
