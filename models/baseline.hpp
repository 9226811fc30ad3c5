#pragma once

#include <string>
#include <vector>

#include <horo/framework/metrics/metrics.hpp>

namespace horo {

/// A plain method's scores, under the names that the model gives its own.
struct Baseline {
  /// Such as "linear".
  std::string name;
  /// For people: "logistic regression, C = 0.1". It says so if a sample was used.
  std::string method;
  ItemScores scores;
  /// Whether it saw only some of the training rows, which the verdict then says.
  bool is_fitted_on_sample = false;
};

/// A model beside plain methods, on the same split and by the same scorer.
struct Baselines {
  /// The score that decides. `model` and each of `methods` have its items, in the same order.
  std::string metric;
  /// What an item is: "row", "node" or "link".
  std::string item;
  ItemScores model;
  std::vector<Baseline> methods;
  /// What to try if the model loses.
  std::string advice = {};
};

}  // namespace horo
