#pragma once

#include <horo/framework/data/text/tokens.hpp>
#include <horo/models/baselines/class_baselines.hpp>

namespace horo {

/// For each column of text, the tokens of each row.
using TextColumns = std::vector<std::vector<Tokens>>;

/// A linear SVM on the TF-IDF of words and pairs of words, for the rows of a task. Two texts give the
/// features of each, and their cosine.
Baseline tfidf_baseline(const ClassTask& task, const TextColumns& train, const TextColumns& validation,
                        const TextColumns& scored);

}  // namespace horo
