#include <cmath>
#include <numeric>

#include <horo/framework/ops/ops.hpp>
#include <horo/models/prediction/column_encoder.hpp>
#include <horo/models/prediction/importance.hpp>
#include <horo/models/prediction/predictor.hpp>
#include <horo/models/prediction/table_predictor.hpp>

namespace horo {
namespace {

class TablePredictor final : public Predictor {
 public:
  TablePredictor(const Options& options, const ModelContext& context)
      : Predictor(options, context.taking_quantile_scaling()) {}

  Archive save_setup() const override {
    Archive setup = Predictor::save_setup();
    setup.put_all("encoder.", fitted_encoder_);
    return setup;
  }

  void load_setup(const Archive& setup) override {
    fitted_encoder_ = setup.under("encoder.");
    Predictor::load_setup(setup);
  }

  std::map<std::string, Frame> result_frames() override {
    constexpr Index most_columns = 300;
    constexpr Index most_cells = 60'000;
    const HeldOut held = held_out();
    const Index columns = std::ssize(encoding().schema.feature_columns());
    if (held.rows.size() < 2 || encoding().image || columns > most_columns) return {};
    const std::vector<Index> sample =
        Random(0, "importance").subset(std::ssize(held.rows), std::max<Index>(most_cells / columns, 500));
    const Targets targets = held.targets.at(sample);
    importance_ = permutation_importance(held.samples.subset(picked(held.rows, sample)), encoding().schema,
                                         [&](const Samples& samples) { return loss_on(samples, targets); });
    return {{"importance.tsv", *importance_}};
  }

  std::vector<Picture> pictures(const Embedding& points) override {
    std::vector<Picture> pictures = Predictor::pictures(points);
    if (importance_)
      pictures.push_back(importance_picture(*importance_, held_out().is_test ? "test" : "validation"));
    return pictures;
  }

 private:
  void fit_setup(const Options& source) override {
    fitted_encoder_ = ColumnEncoder::fit(data(), options(), source, context().data.log);
  }

  void build() override {
    if (!fitted_encoder_.empty())
      encoder_ =
          own("columns", std::make_unique<ColumnEncoder>(layer_context(rows_of_table()), fitted_encoder_,
                                                         encoding().schema, options()));
    build_layers(encoder_ != nullptr ? encoder_->output() : rows_of_table());
  }

  // The samples outlive their inputs.
  Inputs inputs_of(const Samples& samples) const override {
    return {[features = samples.matrix(), &codes = samples.codes, encoder = encoder_](
                std::span<const Index> rows, const Pass& pass) {
      return encoder != nullptr ? encoder->encode(features.gather(rows), codes, rows, pass)
                                : features.gather(rows);
    }};
  }

  // A useless column's effect on the loss falls with the square root of the rows, and so does the penalty.
  Tensor penalised(const Tensor& loss) const override {
    if (encoder_ == nullptr) return loss;
    const double weight =
        options().number("column_penalty") / std::sqrt(static_cast<double>(data().split.train.size()));
    return loss + weight * encoder_->penalty();
  }

  // As people give them to plain tools: scaled linearly, and with more categories as columns of their own.
  FeatureMatrix features_for_baselines(const Samples& samples) const override {
    constexpr Index most_added = 300;
    std::vector<Index> widths;
    std::vector<double> heights;
    for (const TableSchema::FeatureColumn& column : encoding().schema.feature_columns()) {
      if (column.codes == 0) continue;
      widths.push_back(std::min(column.codes, most_added / std::ssize(samples.codes)));
      const double unit = max(slice(encoding().scaler.units(), 0, column.first, column.end)).item();
      heights.push_back(unit > 0 ? 1 / unit : 0);
    }
    const Index added = std::accumulate(widths.begin(), widths.end(), Index{0});
    return {samples.rows(), samples.matrix().width() + added,
            [=, this, &samples](std::span<const Index> rows) {
              Tensor own = encoding().scaler.without_quantiles(samples.matrix().gather(rows));
              if (added == 0) return own;
              const Tensor marks = Tensor::zeros({own.rows(), added}, own.dtype());
              for (Index k = 0, first = 0; k < std::ssize(widths); first += widths[k++]) {
                for (Index i = 0; i < own.rows(); ++i) {
                  if (const Index code = samples.codes[k][rows[i]]; code < widths[k])
                    marks.set(i * added + first + code, heights[k]);
                }
              }
              return concatenate({own, marks}, 1);
            }};
  }

  std::vector<Baseline> plain_classifiers(const ClassTask& task, const HeldOut& /*scored*/) const override {
    return {linear_baseline(task), neighbours_baseline(task)};
  }

  std::string advice() const override {
    return "Try more train.epochs, another data.scale, or `horo compare`, which tunes the model and tries "
           "flat space";
  }

  Archive fitted_encoder_;
  ColumnEncoder* encoder_ = nullptr;
  std::optional<Frame> importance_;
};

}  // namespace

void register_table_predictors(Registry& registry) {
  registry.add<ModelKind>("classifier", "A network that predicts a table's labels.",
                          network_options() + classification_options() + ColumnEncoder::options(),
                          [](const Options& options, const ModelContext& context) {
                            return std::make_unique<TablePredictor>(options, context);
                          });
  registry.add<ModelKind>("regressor", "A network that predicts one or several of a table's numeric columns.",
                          network_options() + regression_options() + ColumnEncoder::options(),
                          [](const Options& options, ModelContext context) {
                            context.data.needs_numeric_labels = true;
                            return std::make_unique<TablePredictor>(options, context);
                          });
}

}  // namespace horo
