// Horo's command line in a program of your own, with a loss and a data source added.
#include <horo/horo.hpp>

using namespace horo;

// Cross-entropy that gives less weight to rows that are already right (Lin et al. 2017).
ClassLoss focal_loss(const Options& options) {
  return [gamma = options.number("gamma")](const Tensor& scores, std::span<const Index> classes) {
    const Tensor is_own = Tensor::zeros(scores.shape(), scores.dtype());
    for (Index row = 0; row < scores.rows(); ++row) is_own.set(row * scores.width() + classes[row], 1);
    const Tensor log_p = dot(log_softmax(scores), is_own);
    return -mean(pow(-expm1(log_p), gamma) * log_p);
  };
}

std::unique_ptr<Dataset> rings(const Options& options, const DataContext& context) {
  Random random(context.seed, "rings");
  Samples samples;
  samples.features = Tensor::normal({options.integer("rows"), 2}, 1, random, DType::float64);
  for (const double radius : norm(samples.features).to_vector())
    samples.labels.emplace_back(radius < 1.2 ? "inner" : "outer");
  return make_table_dataset(std::move(samples), {"x", "y"}, options, context);
}

int main(int argc, char** argv) {
  Registry registry = standard_registry();
  registry.add<LossKind>("focal", "Cross-entropy that focuses on the hard rows.",
                         {{"gamma", type::integer(1), "2", "How much it does so."}}, focal_loss);
  registry.add<DataKind>(
      "rings", "Points of the plane, labelled by their distance from the middle.",
      table_options() + std::vector<Option>{{"rows", type::integer(20), "1000", "How many."}}, rings);
  return run_command_line(argc, argv, registry);
}
