#include <algorithm>
#include <cmath>

#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/metrics/probability_scores.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

std::vector<Index> descending_order(std::span<const double> values) {
  std::vector<Index> order = indices(std::ssize(values));
  std::ranges::stable_sort(order, std::greater{}, [&](Index row) { return values[row]; });
  return order;
}

}  // namespace

BinaryRanking::BinaryRanking(std::span<const double> scores, std::vector<bool> has_label)
    : has_label_(std::move(has_label)), order_(descending_order(scores)) {
  for (Index i = 0; i < std::ssize(order_); ++i) {
    ++(has_label_[order_[i]] ? positives_ : negatives_);
    if (i + 1 == std::ssize(order_) || scores[order_[i + 1]] != scores[order_[i]])
      thresholds_.push_back({i + 1, positives_, negatives_});
  }
}

std::vector<double> BinaryRanking::auc_of_rows() const {
  // The share of the other kind of row that each is on the right side of.
  std::vector<double> shares(order_.size());
  double area = 0;
  for (std::size_t k = 1; k < thresholds_.size(); ++k) {
    const Threshold& above = thresholds_[k - 1];
    const Threshold& here = thresholds_[k];
    const double of_positive = 1 - (above.negatives + here.negatives) / (2 * negatives_);
    area += of_positive * (here.positives - above.positives) / positives_;
    for (Index i = above.end; i < here.end; ++i)
      shares[order_[i]] =
          has_label_[order_[i]] ? of_positive : (above.positives + here.positives) / (2 * positives_);
  }
  for (std::size_t row = 0; row < shares.size(); ++row)
    shares[row] =
        area + (shares[row] - area) * (positives_ + negatives_) / (has_label_[row] ? positives_ : negatives_);
  return shares;
}

double BinaryRanking::average_precision() const {
  double total = 0;
  for (std::size_t k = 1; k < thresholds_.size(); ++k) {
    const Threshold& here = thresholds_[k];
    total += (here.positives - thresholds_[k - 1].positives) * here.positives / static_cast<double>(here.end);
  }
  return total / positives_;
}

std::pair<std::vector<double>, std::vector<double>> BinaryRanking::roc_curve() const {
  std::pair<std::vector<double>, std::vector<double>> rates;
  for (const Threshold& each : thresholds_) {
    rates.first.push_back(each.negatives / negatives_);
    rates.second.push_back(each.positives / positives_);
  }
  return rates;
}

ItemScores ranking_scores(Index count, const std::function<BinaryRanking(Index)>& ranking) {
  std::vector<double> of_rows;
  std::vector<double> precisions;
  for (Index k = 0; k < count; ++k) {
    const BinaryRanking each = ranking(k);
    if (!each.is_defined()) continue;
    const std::vector<double> own = each.auc_of_rows();
    of_rows.resize(own.size());
    std::ranges::transform(of_rows, own, of_rows.begin(), std::plus{});
    precisions.push_back(each.average_precision());
  }
  if (precisions.empty()) return {};
  for (double& value : of_rows) value /= static_cast<double>(precisions.size());
  ItemScores scores{{{"average_precision", mean_of(precisions)}}};
  scores.add_mean("auc", std::move(of_rows));
  return scores;
}

Reliability::Reliability(std::span<const double> probabilities, const std::vector<bool>& hits) {
  const Index count = std::ssize(probabilities);
  const Index bins = std::clamp<Index>(count / 30, 1, 10);
  std::vector<Index> order = descending_order(probabilities);
  std::ranges::reverse(order);
  for (Index i = 0; i < count; ++i) {
    // Equal probabilities share a bin.
    if (i == 0 ||
        (i * bins / count >= std::ssize(rows) && probabilities[order[i]] != probabilities[order[i - 1]])) {
      for (std::vector<double>* each : {&predicted, &observed, &rows}) each->push_back(0);
    }
    predicted.back() += probabilities[order[i]];
    observed.back() += hits[order[i]] ? 1 : 0;
    ++rows.back();
  }
  std::ranges::transform(predicted, rows, predicted.begin(), std::divides{});
  std::ranges::transform(observed, rows, observed.begin(), std::divides{});
}

double Reliability::error() const {
  double total = 0;
  for (std::size_t k = 0; k < rows.size(); ++k) total += rows[k] * std::abs(predicted[k] - observed[k]);
  return total / std::accumulate(rows.begin(), rows.end(), 0.0);
}

ClassProbabilities::ClassProbabilities(const Tensor& logits, std::span<const Index> labels)
    : log_probabilities_(log_softmax(cast(logits, DType::float64))),
      labels_(labels),
      ranked_(indices(logits.width())) {
  if (logits.width() == 2) ranked_ = {2 * std::ranges::count(labels, 0) < std::ssize(labels) ? 0 : 1};
}

BinaryRanking ClassProbabilities::ranking(Index label) const {
  std::vector<bool> has_label(labels_.size());
  for (std::size_t row = 0; row < labels_.size(); ++row) has_label[row] = labels_[row] == label;
  return {take(log_probabilities_, label, 1).to_vector(), std::move(has_label)};
}

Reliability ClassProbabilities::reliability() const {
  const std::vector<Index> named =
      ranked_.size() == 1 ? std::vector(labels_.size(), ranked_[0]) : argmax(log_probabilities_);
  const auto* logs = log_probabilities_.data<const double>();
  std::vector<double> probabilities;
  std::vector<bool> hits;
  for (Index row = 0; row < std::ssize(named); ++row) {
    probabilities.push_back(std::exp(logs[row * log_probabilities_.width() + named[row]]));
    hits.push_back(named[row] == labels_[row]);
  }
  return {probabilities, hits};
}

ItemScores ClassProbabilities::scores() const {
  constexpr Index most_ranked = 50;
  const Index count = std::ssize(ranked_);
  ItemScores scores =
      ranking_scores(count <= most_ranked ? count : 0, [&](Index k) { return ranking(ranked_[k]); });
  scores.metrics["calibration_error"] = reliability().error();
  return scores;
}

double balanced_accuracy(std::span<const Index> predictions, std::span<const Index> labels) {
  std::vector<double> sizes(std::ranges::max(labels) + 1);
  for (const Index label : labels) ++sizes[label];
  double recalls = 0;
  for (std::size_t row = 0; row < labels.size(); ++row)
    recalls += predictions[row] == labels[row] ? 1 / sizes[labels[row]] : 0;
  return recalls / static_cast<double>(std::ssize(sizes) - std::ranges::count(sizes, 0));
}

ItemScores label_set_scores(const Tensor& logits, const Tensor& targets) {
  if (!std::isfinite(largest_magnitude(logits)))
    throw NumericalError("the label scores of some rows are not finite");
  const Tensor wide = cast(logits, DType::float64);
  const Tensor predicted = cast(wide > 0, DType::float64);
  const Tensor hits = 2 * predicted * targets;
  const Tensor mentions = predicted + targets;
  ItemScores scores = ranking_scores(targets.width(), [&](Index label) {
    const std::vector<double> marks = take(targets, label, 1).to_vector();
    return BinaryRanking(take(wide, label, 1).to_vector(), {marks.begin(), marks.end()});
  });
  // Nothing predicted where nothing is true counts as right.
  const auto f1 = [](const Tensor& both, const Tensor& either) {
    return where(either > 0, both / clamp(either, 1, HUGE_VAL), 1);
  };
  scores.add_mean("sample_f1", f1(sum(hits, 1), sum(mentions, 1)).to_vector());
  scores.metrics["micro_f1"] = f1(sum(hits), sum(mentions)).item();
  const Tensor is_mentioned = sum(mentions, 0) > 0;
  if (sum(is_mentioned).item() > 0)
    scores.metrics["macro_f1"] = mean(compress(is_mentioned, f1(sum(hits, 0), sum(mentions, 0)), 0)).item();
  scores.metrics["exact_match"] = mean(1 - max(mentions - hits, 1)).item();
  scores.metrics["loss"] = binary_cross_entropy(wide, targets).item();
  return scores;
}

}  // namespace horo
