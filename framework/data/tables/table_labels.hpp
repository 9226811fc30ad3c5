#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>

// Internal: a table's labels, as classes, as sets of classes, or as numbers.

namespace horo {

/// The options that say what a cell of labels holds.
std::vector<Option> label_options();

/// The distinct labels, numbers by value and then words, with warnings of those that look mistyped.
std::vector<std::string> distinct_labels(const std::vector<std::string>& labels, const Log& log);
void respell_whole_numbers(std::vector<std::string>& labels);

/// Gives labels one spelling, or turns them into targets if the model predicts numbers.
void normalise_labels(Samples& samples, const TableEncoding& encoding, const DataContext& context);
/// The rows that have a label, with a warning that counts the others.
std::vector<Index> rows_with_labels(const Samples& samples, const TableEncoding& encoding, const Log& log);
/// For a model that only colours rows by their labels: makes those without one a class.
void name_missing_labels(Samples& samples, const TableSchema& schema);

/// Finds `encoding.classes` among these rows.
void fit_classes(TableEncoding& encoding, const Samples& samples, std::span<const Index> rows,
                 const DataContext& context);
/// If cells list several labels, marks them in `samples.targets`.
void mark_label_sets(Samples& samples, const TableEncoding& encoding);
/// For each of these rows, the stratum that a split keeps in proportion: its class, its rarest label, or its
/// target's decile.
std::vector<Index> strata_of(const Samples& samples, std::span<const Index> rows,
                             const TableEncoding& encoding);

}  // namespace horo
