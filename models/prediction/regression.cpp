// The task of predicting one or several numbers for each row.
#include <cmath>

#include <horo/framework/core/text.hpp>
#include <horo/framework/metrics/regression.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/baselines/value_baselines.hpp>
#include <horo/models/prediction/task.hpp>
#include <horo/models/prediction/task_pictures.hpp>

namespace horo {
namespace {

class Regression final : public Task {
 public:
  Regression(const TableEncoding& encoding, const Options& options, const ModelContext& context)
      : Task(encoding, options, context) {}

  Targets targets_of(const Samples& samples) const override { return {{}, samples.targets}; }

  void fit(const TableDataset& data, const Targets& all, const Options& /*source*/) override {
    const Tensor values = gather_rows(all.values, data.split.train);
    means_ = mean(values, 0);
    deviations_ = sqrt(var(values, {0}));
    for (Index k = 0; k < outputs(); ++k) {
      warn_of_outlier(data.samples, k);
      const bool is_constant = min(values, 0).at(k) == max(values, 0).at(k);
      if (!is_constant && std::isfinite(deviations_.at(k)) && deviations_.at(k) > 0) continue;
      throw InputError(
          "{}: received {} for {} in the training rows, expected numbers that differ and are below 1e150",
          data.samples.path.string(), is_constant ? fmt::format("only {}", values.at(k)) : "extreme values",
          excerpt(name_of_target(k)));
    }
  }

  Archive save_setup() const override {
    Archive setup;
    setup.put("means", means_);
    setup.put("deviations", deviations_);
    return setup;
  }
  void load_setup(const Archive& setup) override {
    means_ = setup.tensor("means");
    deviations_ = setup.tensor("deviations");
  }

  Index outputs() const override { return means_.size(); }

  Tensor loss(const Tensor& outputs, const Targets& targets, const Pass& /*pass*/) const override {
    return error(outputs, cast(standardised(targets.values), outputs.dtype()));
  }

  Tensor predictions(const Tensor& outputs) const override {
    return cast(outputs, DType::float64) * deviations_ + means_;
  }

  Frame frame_of(const Tensor& values) const override {
    std::vector<std::string> headings;
    headings.reserve(outputs());
    for (Index k = 0; k < outputs(); ++k)
      headings.push_back(outputs() == 1 ? "prediction" : "prediction_" + name_of_target(k));
    return Frame().add_matrix(headings, values);
  }

  // Several targets have several units, so only R² has a mean over them.
  ItemScores scores(const Tensor& values, const Targets& targets, bool complete) const override {
    const auto of_target = [&](Index k) {
      return regression_scores(take(values, k, 1).to_vector(), take(targets.values, k, 1).to_vector());
    };
    ItemScores scores = outputs() == 1 ? of_target(0) : ItemScores();
    std::vector<Tensor> r2_of_rows;
    for (Index k = 0; k < outputs() && outputs() > 1; ++k) {
      const ItemScores own = of_target(k);
      if (own.items.contains("r2")) r2_of_rows.emplace_back(Shape{values.rows()}, own.items.at("r2"));
      if (complete) scores.metrics.merge(prefixed(name_of_target(k) + "_", own.metrics));
    }
    if (!r2_of_rows.empty()) scores.add_mean("r2", mean(stack(r2_of_rows), 0).to_vector());
    scores.metrics["loss"] = error(standardised(values), standardised(targets.values)).item();
    return scores;
  }
  std::vector<std::string> main_scores() const override { return {"r2"}; }
  MetricDirections directions() const override {
    return {{"loss", Direction::minimise},
            {"r2", Direction::maximise},
            {"rmse", Direction::minimise},
            {"mae", Direction::minimise}};
  }

  std::vector<Baseline> baselines(const BaselineRows& rows) const override {
    const auto of = [](const BaselineRows::Part& part) {
      return ValueRows{part.features, part.targets.values};
    };
    return value_baselines({of(rows.train), of(rows.validation), of(rows.scored),
                            [&](const Tensor& values, const Tensor& truth) {
                              return prefixed(rows.prefix, scores(values, {{}, truth}, true));
                            }});
  }

  std::vector<std::string> warnings_about(const Metrics& scores, const Targets& /*tested*/) const override {
    constexpr double least_r2 = 0.02;
    if (!scores.contains("test_r2") || scores.at("test_r2") >= least_r2) return {};
    return {fmt::format("test_r2 is {:.3f}, not clearly above the 0 of always predicting the mean",
                        scores.at("test_r2"))};
  }

  std::vector<Picture> pictures(const Tensor& values, const Targets& targets,
                                std::string_view rows) const override {
    constexpr Index most_pictures = 12;
    std::vector<Picture> pictures;
    for (Index k = 0; k < std::min(outputs(), most_pictures); ++k) {
      pictures.push_back(predicted_against_true(
          outputs() == 1 ? "predicted" : fmt::format("predicted_{}", k + 1), name_of_target(k),
          take(values, k, 1).to_vector(), take(targets.values, k, 1).to_vector(), rows));
    }
    return pictures;
  }

  std::pair<std::vector<std::string>, std::string> colours(const Samples& samples) const override {
    constexpr Index parts = 5;
    const std::vector<double> values = take(samples.targets, 0, 1).to_vector();
    std::vector<double> sorted = values;
    std::ranges::sort(sorted);
    std::vector<double> lows;
    std::vector<std::string> names;
    for (Index part = 0; part < parts; ++part) {
      lows.push_back(sorted[part * std::ssize(sorted) / parts]);
      names.push_back(fmt::format("{}: from {:.6g}", part + 1, lows.back()));
    }
    std::vector<std::string> colours;
    colours.reserve(values.size());
    for (const double value : values)
      colours.push_back(names[std::ranges::upper_bound(lows, value) - lows.begin() - 1]);
    return {colours,
            fmt::format("the fifth of all values of {} that its own is in", excerpt(name_of_target(0)))};
  }

 private:
  // Such as a spreadsheet's row of totals.
  void warn_of_outlier(const Samples& samples, Index k) const {
    constexpr double most_ranges = 5;
    constexpr std::size_t fewest_rows = 20;
    const std::vector<double> values = take(samples.targets, k, 1).to_vector();
    if (values.size() < fewest_rows) return;
    const Index row =
        std::ranges::max_element(values, {}, [](double value) { return std::abs(value); }) - values.begin();
    std::vector<double> rest = values;
    rest.erase(rest.begin() + row);
    const auto [low, high] = std::ranges::minmax(rest);
    if (std::max(values[row] - high, low - values[row]) > most_ranges * (high - low))
      context().data.log.warn(
          fmt::format("{} is {:g} in the row named {}, and from {:g} to {:g} in all others; if that row is a "
                      "total or a mistake, remove it",
                      excerpt(name_of_target(k)), values[row], excerpt(samples.name(row)), low, high));
  }
  Tensor standardised(const Tensor& values) const { return (values - means_) / deviations_; }
  Tensor error(const Tensor& predicted, const Tensor& truth) const {
    return options().text("loss") == "absolute_error" ? mean_absolute_error(predicted, truth)
                                                      : mean_squared_error(predicted, truth);
  }
  std::string name_of_target(Index k) const {
    const std::vector<std::string> names = encoding().schema.label_names();
    return std::ssize(names) == outputs() ? names[k]
           : outputs() == 1               ? "label"
                                          : fmt::format("label{}", k + 1);
  }

  /// Of each target in the training rows. The network predicts it in these units.
  Tensor means_;
  Tensor deviations_;
};

}  // namespace

std::unique_ptr<Task> make_regression(const TableEncoding& encoding, const Options& options,
                                      const ModelContext& context) {
  return std::make_unique<Regression>(encoding, options, context);
}

std::vector<Option> regression_options() {
  return {{"loss", type::choice({"squared_error", "absolute_error"}), "squared_error",
           "Of the standardised targets. The first fits the mean, and the second the median, which outliers "
           "move less."}};
}

}  // namespace horo
