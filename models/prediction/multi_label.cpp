// The task of giving each row any number of labels.
#include <horo/framework/core/text.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/baselines/value_baselines.hpp>
#include <horo/models/prediction/task.hpp>
#include <horo/models/prediction/task_pictures.hpp>

namespace horo {
namespace {

class MultiLabel final : public Task {
 public:
  MultiLabel(const TableEncoding& encoding, const Options& options, const ModelContext& context)
      : Task(encoding, options, context) {}

  Targets targets_of(const Samples& samples) const override { return {{}, samples.targets}; }

  void fit(const TableDataset& data, const Targets& all, const Options& /*source*/) override {
    for (const auto& [key, usual] : {std::pair{"class_weights", "none"}, {"loss", "cross_entropy"}}) {
      if (options().text(key) != usual)
        throw InputError("{}: received a setting for one class to a row, expected {} with several labels",
                         options().where(key), usual);
    }
    if (outputs() == 0)
      throw InputError("{}: received only empty lists of labels, expected some labels",
                       data.samples.path.string());
    const Tensor counts = sum(gather_rows(all.values, data.split.train), 0);
    log_odds_ = log((counts + 1) / (static_cast<double>(data.split.train.size()) - counts + 1));
  }

  Archive save_setup() const override {
    Archive setup;
    setup.put("log_odds", log_odds_);
    return setup;
  }
  void load_setup(const Archive& setup) override { log_odds_ = setup.tensor("log_odds"); }

  Index outputs() const override { return std::ssize(encoding().classes); }

  Tensor loss(const Tensor& outputs, const Targets& targets, const Pass& /*pass*/) const override {
    return binary_cross_entropy(predictions(outputs), cast(targets.values, outputs.dtype()));
  }

  // So that training starts from each label's frequency.
  Tensor predictions(const Tensor& outputs) const override {
    return outputs + cast(log_odds_, outputs.dtype());
  }

  Frame frame_of(const Tensor& logits) const override {
    const std::string separator = encoding().label_separator.empty() ? ";" : encoding().label_separator;
    std::vector<std::string> lists(logits.rows());
    for (const Index place : flatnonzero(logits > 0).to_indices()) {
      std::string& list = lists[place / outputs()];
      list.append(list.empty() ? "" : separator).append(encoding().classes[place % outputs()]);
    }
    std::vector<std::string> headings = encoding().classes;
    for (std::string& heading : headings) heading.insert(0, "p_");
    return Frame().add_texts("prediction", std::move(lists)).add_matrix(headings, sigmoid(logits));
  }

  ItemScores scores(const Tensor& logits, const Targets& targets, bool /*complete*/) const override {
    return label_set_scores(logits, targets.values);
  }
  std::vector<std::string> main_scores() const override { return {"auc", "sample_f1"}; }
  MetricDirections directions() const override {
    return {{"loss", Direction::minimise},
            {"auc", Direction::maximise},
            {"average_precision", Direction::maximise},
            {"f1", Direction::maximise},
            {"exact_match", Direction::maximise}};
  }

  std::vector<Baseline> baselines(const BaselineRows& rows) const override {
    const auto of = [](const BaselineRows::Part& part) {
      return ValueRows{part.features, part.targets.values};
    };
    return value_baselines({of(rows.train), of(rows.validation), of(rows.scored),
                            [&](const Tensor& shares, const Tensor& truth) {
                              ItemScores scores = label_set_scores(shares - 0.5, truth);
                              scores.metrics.erase("loss");
                              return prefixed(rows.prefix, scores);
                            }});
  }

  std::vector<Picture> pictures(const Tensor& logits, const Targets& targets,
                                std::string_view rows) const override {
    const auto ranking = [&](Index label) {
      const std::vector<double> marks = take(targets.values, label, 1).to_vector();
      return BinaryRanking(take(logits, label, 1).to_vector(), {marks.begin(), marks.end()});
    };
    const std::vector<double> marks = targets.values.to_vector();
    std::vector<Picture> pictures{
        calibration_picture({sigmoid(logits).to_vector(), {marks.begin(), marks.end()}}, "a label", rows)};
    if (const auto roc = roc_picture(encoding().classes, argsort(-log_odds_).to_indices(), ranking, rows))
      pictures.insert(pictures.begin(), *roc);
    return pictures;
  }

  std::pair<std::vector<std::string>, std::string> colours(const Samples& samples) const override {
    const Tensor rarity = samples.targets * (1 + exp(-log_odds_));
    std::vector<std::string> names = picked(encoding().classes, argmax(rarity));
    for (const Index row : flatnonzero(max(rarity, 1) < 1).to_indices()) names[row] = "(no label)";
    return {names, "its rarest true label"};
  }

 private:
  /// Of each label among the training rows.
  Tensor log_odds_;
};

}  // namespace

std::unique_ptr<Task> make_multi_label(const TableEncoding& encoding, const Options& options,
                                       const ModelContext& context) {
  return std::make_unique<MultiLabel>(encoding, options, context);
}

}  // namespace horo
