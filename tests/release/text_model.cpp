// A model as it was written for release 0.1.0, whose `apply`, `sample` and `tables` write text.
#include <ostream>

#include <horo/horo.hpp>

using namespace horo;

// Learns the mean of a table's rows.
class Centre : public Model {
 public:
  explicit Centre(ModelContext context) : context_(std::move(context)) {}

  const Dataset& prepare(const Options& data) override {
    data_ = context_.read<TableDataset>(data, "a table");
    load_setup(data_->encoding.save());
    return *data_;
  }
  Archive save_setup() const override { return encoding_.save(); }
  void load_setup(const Archive& setup) override {
    encoding_ = TableEncoding::load(setup);
    const Index dim = std::ssize(encoding_.schema.feature_names());
    centre_ = context_.manifold->from_tangent(Tensor::full({dim}, 0.3, context_.data.dtype)).track();
  }
  std::vector<Parameter> parameters() const override { return {{"centre", centre_}}; }

  void train(Epoch& epoch) override {
    const std::vector<Index>& rows = data_->split.train;
    const auto [begin, end] = share_of(1, nullptr);
    const Epoch::ShareLoss loss = [&](Index, Index, const Pass&) { return mean(squares(rows)); };
    const double value = epoch.take_step(end - begin, Epoch::Loss::mean, loss, 1);
    epoch.report(1, value, 1);
  }
  bool can_share_training() const override { return true; }

  // The release took the direction of a score from the end of its name.
  Metrics validate() override { return {{"val_mse", mean(squares(data_->split.validation)).item()}}; }
  std::string monitored_metric() const override { return "val_mse"; }
  Metrics evaluate() override { return validate(); }
  std::vector<std::string> headline_metrics() const override { return {"val_mse"}; }
  Embedding embedding() override { return {{"centre"}, reshape(centre_, {1, centre_.width()})}; }

  std::map<std::string, std::string> tables() override {
    return {
        {"radius.tsv", fmt::format("what\tradius\ncentre\t{}\n", context_.manifold->radius(centre_).item())}};
  }
  void apply(const Options& data, std::ostream& out) override {
    const Samples samples = encoding_.read(data, Labels::ignored, context_.data);
    const Tensor distances = distances_to(samples.features);
    TableWriter table(out);
    table.text("name").text("side").text("distance").end_row();
    for (Index row = 0; row < distances.size(); ++row)
      table.text(samples.name(row))
          .text(distances.at(row) < 2 ? "near" : "far")
          .number(distances.at(row))
          .end_row();
  }
  void sample(Index count, Random& random, std::ostream& out) override {
    const Tensor draws = isotropic_law(centre_, Tensor::scalar(200))->sample(count, random);
    TableWriter table(out);
    table.numbered("draw", 1, draws.width()).end_row();
    for (Index row = 0; row < count; ++row) table.numbers(draws, row).end_row();
  }

 private:
  Tensor distances_to(const Tensor& rows) const {
    return context_.manifold->distance(context_.manifold->from_tangent(rows), centre_);
  }
  Tensor squares(const std::vector<Index>& rows) const {
    return square(distances_to(gather_rows(data_->samples.features, rows)));
  }

  ModelContext context_;
  TableEncoding encoding_;
  std::unique_ptr<TableDataset> data_;
  Tensor centre_;
};

HORO_PLUGIN(registry) {
  registry.add<ModelKind>(
      "centre", "The mean of a table's rows.", {{"unused", type::share(), "0.5", "Nothing."}},
      [](const Options&, const ModelContext& context) { return std::make_unique<Centre>(context); });
}
