#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/text/vocabulary.hpp>
#include <horo/framework/metrics/classification.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/models/baselines/text_baseline.hpp>

namespace horo {
namespace {

// Features and their values, in ascending order of the features.
using TermRow = std::vector<std::pair<Index, double>>;

Tokens terms_of(const Tokens& tokens) {
  Tokens terms = token_pairs(tokens);
  if (!terms.empty()) terms.erase(terms.begin());
  terms.insert(terms.end(), tokens.begin(), tokens.end());
  return terms;
}

// As scikit-learn's TfidfVectorizer, with sublinear_tf.
class TfIdf {
 public:
  explicit TfIdf(const TextColumns& columns) : columns_(std::ssize(columns)) {
    for (const std::vector<Tokens>& column : columns) {
      for (const Tokens& text : column) {
        for (const std::string& term : terms_of(text)) terms_.add(term);
        texts_with_.resize(terms_.size());
        for (const auto& [term, count] : counts_of(text)) ++texts_with_[term];
        ++texts_;
      }
    }
  }

  Index features() const { return columns_ * terms_.size() + 2; }

  // The last two features are the cosine of two texts, and a 1 for the bias.
  std::vector<TermRow> rows_of(const TextColumns& columns) const {
    std::vector<TermRow> rows;
    for (std::size_t i = 0; i < columns.front().size(); ++i) {
      TermRow row = weighted(columns.front()[i]);
      if (columns_ == 2) {
        std::map<Index, double> first(row.begin(), row.end());
        double cosine = 0;
        for (const auto& [term, value] : weighted(columns.back()[i])) {
          row.emplace_back(terms_.size() + term, value);
          cosine += first[term] * value;
        }
        row.emplace_back(features() - 2, cosine);
      }
      row.emplace_back(features() - 1, 1);
      rows.push_back(std::move(row));
    }
    return rows;
  }

 private:
  std::map<Index, double> counts_of(const Tokens& text) const {
    std::map<Index, double> counts;
    for (const Index term : terms_.numbers(terms_of(text))) ++counts[term];
    counts.erase(Vocabulary::unknown);
    return counts;
  }

  TermRow weighted(const Tokens& text) const {
    TermRow row;
    double squares = 0;
    for (const auto& [term, count] : counts_of(text)) {
      row.emplace_back(term, (1 + std::log(count)) * (1 + std::log((1 + texts_) / (1 + texts_with_[term]))));
      squares += row.back().second * row.back().second;
    }
    for (auto& [term, value] : row) value /= std::sqrt(squares);
    return row;
  }

  Index columns_;
  Vocabulary terms_;
  std::vector<double> texts_with_;
  double texts_ = 0;
};

double margin_of(const TermRow& row, const std::vector<double>& weights) {
  double margin = 0;
  for (const auto& [feature, value] : row) margin += weights[feature] * value;
  return margin;
}

// One class against the rest under the squared hinge loss, by dual coordinate descent (Hsieh et al. 2008).
std::vector<double> fit_svm(const std::vector<TermRow>& rows, std::span<const Index> labels, Index positive,
                            Index features, double c) {
  constexpr int most_passes = 40;
  constexpr double tolerance = 0.01;
  const double ridge = 1 / (2 * c);
  std::vector<double> weights(features);
  std::vector<double> duals(rows.size());
  std::vector<Index> order = indices(std::ssize(rows));
  Random random(0, "svm");
  double steepest = INFINITY;
  for (int pass = 0; pass < most_passes && steepest > tolerance; ++pass) {
    random.shuffle(order);
    steepest = 0;
    for (const Index i : order) {
      const double sign = labels[i] == positive ? 1 : -1;
      const double slope = sign * margin_of(rows[i], weights) - 1 + ridge * duals[i];
      if (duals[i] == 0 && slope >= 0) continue;
      steepest = std::max(steepest, std::abs(slope));
      double curvature = ridge;
      for (const auto& [feature, value] : rows[i]) curvature += value * value;
      const double change = std::max(-slope / curvature, -duals[i]);
      duals[i] += change;
      for (const auto& [feature, value] : rows[i]) weights[feature] += change * sign * value;
    }
  }
  return weights;
}

}  // namespace

Baseline tfidf_baseline(const ClassTask& task, const TextColumns& train, const TextColumns& validation,
                        const TextColumns& scored) {
  // In tokens times classes.
  constexpr Index most_work = 40'000'000;
  constexpr Index fewest_rows_of_class = 20;
  Index tokens = 1;
  for (const std::vector<Tokens>& column : train) {
    for (const Tokens& text : column) tokens += std::ssize(text);
  }
  const Index all_rows = std::ssize(task.train.labels);
  const std::vector<Index> sample =
      Random(0, "baselines")
          .subset(all_rows, std::max(all_rows * (most_work / std::max<Index>(task.classes, 10)) / tokens,
                                     fewest_rows_of_class * task.classes));
  TextColumns sampled;
  for (const std::vector<Tokens>& column : train) sampled.push_back(picked(column, sample));
  const std::vector<Index> labels = picked(task.train.labels, sample);

  const TfIdf tfidf(sampled);
  const std::vector<TermRow> rows = tfidf.rows_of(sampled);
  std::vector<TermRow> others = tfidf.rows_of(validation);
  const Index validated = std::ssize(others);
  std::ranges::move(tfidf.rows_of(scored), std::back_inserter(others));
  Tensor best;
  double best_c = 0;
  double best_accuracy = -1;
  for (const double c : validated == 0 ? std::vector{1.0} : std::vector{1.0, 0.1, 10.0}) {
    const Tensor margins = Tensor::empty({std::ssize(others), task.classes}, DType::float64);
    parallel_tasks(task.classes, [&](Index label) {
      const std::vector<double> weights = fit_svm(rows, labels, label, tfidf.features(), c);
      for (Index i = 0; i < margins.rows(); ++i)
        margins.data<double>()[i * task.classes + label] = margin_of(others[i], weights);
    });
    const double accuracy =
        validated == 0
            ? 0
            : classification_metrics(slice(margins, 0, 0, validated), task.validation.labels).at("accuracy");
    if (accuracy > best_accuracy) std::tie(best, best_c, best_accuracy) = std::tuple(margins, c, accuracy);
  }
  const bool is_sample = std::ssize(sample) < all_rows;
  return {"tfidf",
          fmt::format("a linear SVM on TF-IDF of words and pairs, C = {}{}", best_c,
                      is_sample ? ", fitted on a sample of " + counted(std::ssize(sample), "row") : ""),
          prefixed(task.prefix, task.score_votes(slice(best, 0, validated, best.rows()), task.scored.labels)),
          is_sample};
}

}  // namespace horo
