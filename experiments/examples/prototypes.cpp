// A custom model, as a plugin: it learns a few points such that each row of a table is near one of them.
#include <horo/horo.hpp>

using namespace horo;

class Prototypes : public Model {
 public:
  Prototypes(Index count, ModelContext context) : count_(count), context_(std::move(context)) {}

  const Dataset& prepare(const Options& data) override {
    data_ = context_.read<TableDataset>(data, "a table");
    load_setup(data_->encoding.save());
    return *data_;
  }

  Archive save_setup() const override { return data_->encoding.save(); }

  void load_setup(const Archive& setup) override {
    const Index dim = std::ssize(TableEncoding::load(setup).schema.feature_names());
    Random random(context_.data.seed, "prototypes");
    const Tensor start = Tensor::normal({count_, dim}, 0.01, random, context_.data.dtype);
    points_ = context_.manifold->from_tangent(start).track();
  }

  std::vector<Parameter> parameters() const override { return {{"prototypes", points_}}; }

  void train(Epoch& epoch) override {
    const Tensor rows = gather_rows(data_->samples.features, data_->split.train);
    epoch.train_on_batches(rows.rows(), [&](std::span<const Index> batch, const Pass&) {
      return loss(gather_rows(rows, batch));
    });
  }

  Metrics validate() override { return score("val_loss", data_->split.validation); }
  std::string monitored_metric() const override { return "val_loss"; }

  Metrics evaluate() override {
    Metrics scores = validate();
    scores.merge(score("test_loss", data_->split.test));
    return scores;
  }
  MetricDirections metric_directions() const override { return {{"loss", Direction::minimise}}; }
  std::vector<std::string> headline_metrics() const override { return {"test_loss"}; }

  Embedding embedding() override {
    Embedding result{{}, points_};
    for (Index i = 0; i < count_; ++i) result.names.push_back(fmt::format("prototype {}", i + 1));
    return result;
  }

 private:
  Tensor loss(const Tensor& rows) const {
    const Manifold& manifold = *context_.manifold;
    return mean(min(manifold.pairwise_squared_distance(manifold.from_tangent(rows), points_), 1));
  }

  Metrics score(const std::string& name, const std::vector<Index>& rows) const {
    if (rows.empty()) return {};
    return {{name, loss(gather_rows(data_->samples.features, rows)).item()}};
  }

  Index count_;
  ModelContext context_;
  std::unique_ptr<TableDataset> data_;
  Tensor points_;
};

HORO_PLUGIN(registry) {
  registry.add<ModelKind>("prototypes", "A few points that stand for a table's rows.",
                          {{"count", type::integer(1), "10", "How many."}},
                          [](const Options& options, const ModelContext& context) {
                            return std::make_unique<Prototypes>(options.integer("count"), context);
                          });
}
