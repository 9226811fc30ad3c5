#include <horo/framework/ops/ops.hpp>
#include <horo/layers/euclidean/coupling_flow.hpp>
#include <horo/models/density/density_model.hpp>

namespace horo {
namespace {

// A point is centre ⊕ from_tangent(unit · flow(ε / unit)), where ε is an offset drawn from a Möbius
// distribution. The model starts as the single distribution that fits best. The unit keeps the networks'
// inputs near 1, whatever the scale of the data.
class FlowModel final : public DensityModel {
 public:
  FlowModel(const Options& options, const ModelContext& context)
      : DensityModel(options, context, Family::moebius), random_(context.data.seed, "weights") {}

  std::vector<Parameter> parameters() const override {
    std::vector<Parameter> all = flow_->parameters("flow.");
    all.push_back({"log_beta", log_beta_});
    return all;
  }

  Archive save_state() const override {
    Archive state;
    state.put_all("flow.", flow_->save());
    state.put("log_beta", log_beta_);
    state.put("centre", centre_);
    state.put_number("unit", unit_);
    return state;
  }

  void load_state(const Archive& state) override {
    flow_->load(state.under("flow."));
    state.load("log_beta", log_beta_);
    state.load("centre", centre_);
    unit_ = state.number("unit");
  }

  void train(Epoch& epoch) override {
    epoch.train_on_batches(training_offsets_.rows(), [&](std::span<const Index> batch, const Pass& pass) {
      return -mean(log_density_at(gather_rows(training_offsets_, batch), pass) +
                   gather_rows(training_volumes_, batch));
    });
  }

  bool supports_data_parallel() const override { return true; }

  std::string monitored_metric() const override { return "val_log_likelihood"; }

  Metrics evaluate() override {
    Metrics metrics = DensityModel::evaluate();
    metrics.merge(single_distribution_scores());
    return metrics;
  }

 private:
  const Manifold& manifold() const { return *context().manifold; }

  void build() override {
    const Space offsets{dim()};
    const LayerContext layers{.input = offsets,
                              .manifold = context().manifold,
                              .dtype = context().data.dtype,
                              .random = &random_,
                              .registry = context().registry,
                              .default_dim = options().integer("dim"),
                              .where = options().where()};
    flow_ = std::make_unique<CouplingFlow>(layers, options().integer("couplings"),
                                           layers_at(options(), "layers"));
    centre_ = Tensor::zeros({dim()}, DType::float64).on(context().manifold);
    log_beta_ = Tensor::scalar(0, context().data.dtype).track();
  }

  void start(const Tensor& points) override {
    if (largest_magnitude(points - slice(points, 0, 0, 1)) == 0)
      throw InputError("{}: received training points that are all equal, expected some that differ",
                       options().where());
    const FittedDistribution fit = fit_distribution(points);
    centre_.assign(fit.centre);
    log_beta_.set(0, std::log(fit.s - least_concentration(manifold(), dim())));
    training_offsets_ = offsets_of(points);
    training_volumes_ = log_volume(points);
    unit_ = std::sqrt(mean(square(training_offsets_)).item());
  }

  Tensor offsets_of(const Tensor& points) const { return manifold().frame_log(centre_, points); }

  std::unique_ptr<Distribution> base() const {
    return isotropic_distribution(
        centre_, exp(cast(log_beta_, DType::float64)) + least_concentration(manifold(), dim()));
  }

  Tensor log_density_at(const Tensor& offsets, const Pass& pass) {
    const Flowed pulled = flow_->pull(cast(offsets / unit_, context().data.dtype), pass);
    const Tensor source = cast(pulled.vectors, DType::float64) * unit_;
    return base()->log_density_at(source) + cast(pulled.log_stretch, DType::float64) +
           log_expansion(manifold(), source) - log_expansion(manifold(), offsets);
  }

  Tensor log_density(const Tensor& points) override { return log_density_at(offsets_of(points), {}); }

  Tensor draw_points(Index count, Random& random) override {
    const std::unique_ptr<Distribution> distribution = base();
    const Tensor source = cast(distribution->sample_offsets(count, random) / unit_, context().data.dtype);
    return distribution->point_at(cast(flow_->forward(source, {}), DType::float64) * unit_);
  }

  Random random_;
  std::unique_ptr<CouplingFlow> flow_;
  Tensor centre_;
  Tensor log_beta_;
  double unit_ = 1;
  Tensor training_offsets_;
  Tensor training_volumes_;
};

}  // namespace

void register_flow(Registry& registry) {
  Option layers = layers_option("The hidden layers of each coupling's network.");
  layers.fallback = "[linear, silu, linear, silu]";
  Option dim = dim_option("The dimension of layers that do not set their own.");
  dim.fallback = "64";
  registry.add<ModelKind>(
      "flow", "A normalising flow of tangent couplings on a Möbius base (normal in flat space).",
      {{"couplings", type::integer(0, 1000), "8", "The number of couplings."}, layers, dim},
      [](const Options& options, const ModelContext& context) {
        return std::make_unique<FlowModel>(options, context);
      });
}

}  // namespace horo
