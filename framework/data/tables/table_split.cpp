#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/table_split.hpp>

namespace horo {
namespace {

struct Plan {
  double validation;
  double test;
  /// 0 without cross-validation. `fold` counts from 0.
  Index folds = 0;
  Index fold = 0;
};

Plan plan_of(const Options& data) {
  Plan plan{data.number("validation"), data.has("test_path") ? 0 : data.number("test")};
  if (data.has("folds")) {
    if (data.has("test_path"))
      throw InputError("{}: received folds beside data.test_path, expected one way of choosing the test rows",
                       data.where("folds"));
    plan.folds = data.integer("folds");
    plan.test = 1 / static_cast<double>(plan.folds);
  }
  plan.fold = data.has("fold") ? data.integer("fold") - 1 : 0;
  if (data.has("fold") && plan.fold >= plan.folds)
    throw InputError("{}: received {}, expected data.folds to be at least that", data.where("fold"),
                     plan.fold + 1);
  if (const double held_out = plan.validation + plan.test; held_out >= 1) {
    throw InputError("{}: data.validation and data.test add up to {}, expected less than 1",
                     data.where("test"), held_out);
  }
  return plan;
}

// Dealing the items out stratum by stratum gives each fold its share of each.
Split split_items(const std::vector<Index>& strata, const Plan& plan, Random& random) {
  if (plan.folds == 0) return split_rows(strata, plan.validation, plan.test, random);
  std::vector<Index> order = indices(std::ssize(strata));
  random.shuffle(order);
  std::ranges::stable_sort(order, {}, [&](Index item) { return strata[item]; });
  std::vector<Index> test;
  std::vector<Index> rest;
  for (Index i = 0; i < std::ssize(order); ++i)
    (i % plan.folds == plan.fold ? test : rest).push_back(order[i]);
  std::ranges::sort(test);
  std::ranges::sort(rest);
  const Split inner = split_rows(picked(strata, rest), plan.validation / (1 - plan.test), 0, random);
  return {picked(rest, inner.train), picked(rest, inner.validation), test};
}

// The fractions are of the groups. A group has a stratum only if all of its rows share it.
Split split_groups(const SplitKeys& keys, const Plan& plan, Random& random, const Log& log) {
  constexpr Index several_strata = -1;
  std::unordered_map<Index, Index> number_of;
  std::vector<std::vector<Index>> rows_of;
  std::vector<Index> strata;
  for (Index row = 0; row < std::ssize(keys.groups); ++row) {
    const auto [entry, is_new] = number_of.emplace(keys.groups[row], std::ssize(rows_of));
    if (is_new) {
      rows_of.emplace_back();
      strata.push_back(keys.strata[row]);
    }
    rows_of[entry->second].push_back(row);
    if (strata[entry->second] != keys.strata[row]) strata[entry->second] = several_strata;
  }
  // Each stratum keeps a group for training, which would leave too few to hold out.
  if (3 * std::set(strata.begin(), strata.end()).size() > strata.size())
    std::ranges::fill(strata, several_strata);
  const auto count = static_cast<double>(rows_of.size());
  const auto at_least_one = [&](double fraction) { return fraction > 0 ? std::max(fraction, 1 / count) : 0; };
  Split split = split_items(
      strata, {at_least_one(plan.validation), at_least_one(plan.test), plan.folds, plan.fold}, random);
  log.note(fmt::format("split by group: {} for training, {} for validation, {} for testing",
                       counted(std::ssize(split.train), "group"), fmt::group_digits(split.validation.size()),
                       fmt::group_digits(split.test.size())));
  for (std::vector<Index>* part : {&split.train, &split.validation, &split.test}) {
    std::vector<Index> rows;
    for (const Index group : *part) std::ranges::copy(rows_of[group], std::back_inserter(rows));
    std::ranges::sort(rows);
    *part = std::move(rows);
  }
  return split;
}

// The latest rows are for testing, and those before them for validation. Rows of one time stay together. With
// k folds there are k + 1 periods, and each fold tests one of them after training on those before it.
Split split_times(const std::vector<double>& times, const Plan& plan, const Log& log) {
  std::vector<double> sorted = times;
  std::ranges::sort(sorted);
  const auto time_after = [&](double fraction) {
    const auto place = static_cast<std::size_t>(std::llround(fraction * static_cast<double>(sorted.size())));
    return place < sorted.size() ? sorted[place] : HUGE_VAL;
  };
  const double test = plan.folds == 0 ? plan.test : 1 / static_cast<double>(plan.folds + 1);
  const double end = 1 - static_cast<double>(plan.fold) * test;
  const double validation = plan.validation * (end - test) / (1 - test);
  const double first_validated = time_after(end - test - validation);
  const double first_tested = time_after(end - test);
  Split split;
  for (Index row = 0; row < std::ssize(times); ++row) {
    if (times[row] < time_after(end))
      (times[row] >= first_tested      ? split.test
       : times[row] >= first_validated ? split.validation
                                       : split.train)
          .push_back(row);
  }
  log.note("split by time: the earliest rows are for training, and the latest for testing");
  return split;
}

}  // namespace

Split split_as_set(const SplitKeys& keys, const Options& data, std::uint64_t seed, const Log& log) {
  const Plan plan = plan_of(data);
  if (data.has("group") && data.has("time"))
    throw InputError("{}: received both data.time and data.group, expected one way of splitting",
                     data.where("time"));
  Random random(seed, "split");
  Split split = data.has("group")  ? split_groups(keys, plan, random, log)
                : data.has("time") ? split_times(keys.times, plan, log)
                                   : split_items(keys.strata, plan, random);
  if (plan.folds > 0) log.note(fmt::format("the test rows are fold {} of {}", plan.fold + 1, plan.folds));
  const char* method = data.has("group")  ? "group"
                       : data.has("time") ? "time"
                       : plan.folds > 0   ? "folds"
                                          : nullptr;
  if (method != nullptr && (split.train.empty() || (plan.test > 0 && split.test.empty()))) {
    throw InputError("{}: received a split without {} rows, expected more different {}", data.where(method),
                     split.train.empty() ? "training" : "test",
                     data.has("group")  ? "groups"
                     : data.has("time") ? "times"
                                        : "rows");
  }
  if (method != nullptr && plan.validation > 0 && split.validation.empty())
    log.warn(fmt::format("data.{} leaves no rows for validation, so the last epoch is kept", method));
  return split;
}

std::vector<Option> split_options(const std::string& validation_fraction, const std::string& test_fraction) {
  return {
      {"validation", type::fraction(), validation_fraction,
       "The fraction of the rows held out for choosing when to stop."},
      {"test", type::fraction(), test_fraction, "The fraction of the rows held out for the final score."},
  };
}

std::vector<Option> split_method_options() {
  return {
      {"group", type::text(), Option::unset,
       "A column, such as the patient, whose rows stay in one part of the split. It is no feature."},
      {"time", type::text(), Option::unset, "A column of dates or numbers. The latest rows are held out."},
      {"folds", type::integer(2, 1000), Option::unset,
       "In place of `test`: cross-validation with this many folds. The run keeps the model of the first."},
      {"fold", type::integer(1, 1000), Option::unset, "Runs only this one of those folds."},
  };
}

}  // namespace horo
