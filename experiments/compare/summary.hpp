#pragma once

#include <horo/experiments/compare/comparison.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {

// A comparison in tables and words.

/// One row for each arm, under a header.
TextRows arm_rows(const Comparison& comparison);
/// Every run, under a header.
TextRows run_rows(const Comparison& comparison);
/// How the table was made and how to read it.
std::string method_text(const Comparison& comparison);
/// The keys that differ among the arms, and an arm's value for one, which is empty if it does not apply.
std::vector<std::string> varied_keys(const Comparison& comparison);
std::string value_of_key(const Settings& settings, const std::string& key);
/// "0.9100 ± 0.0020".
std::string mean_and_spread(const std::vector<double>& values);

std::string comparison_text(const Comparison& comparison);
std::string comparison_markdown(const Comparison& comparison);
std::string comparison_csv(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison);
std::string runs_csv(const Comparison& comparison);

}  // namespace horo
