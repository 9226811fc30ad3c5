// Geometries, pair losses, latent families and models from a user's registry, through the commands.
#include "support/geometries.hpp"

namespace horo::testing {
namespace {

RunResult run_with(const Registry& extended, const std::string& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"run", "--out", folder});
  const Outcome outcome = horo_command(arguments, extended);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return RunResult::read(RunFolder{folder}.result());
}

TEST_CASE("a layer or a model that needs a missing ability is refused by name") {
  const Registry extended = with_plain_geometries();
  const auto refusal = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin() + 1, "geometry.type=bare_product");
    arguments.insert(arguments.begin(), {"run", "--dry-run"});
    return horo_command(arguments, extended).err;
  };
  CHECK_HAS(refusal({"classifier"}),
            "model.layers.4 (mlr): received the geometry 'bare_product', expected one with hyperplanes");
  CHECK_HAS(refusal({"classifier", "model.layers=[exp_map, lorentz_linear]"}),
            "(lorentz_linear): received the geometry 'bare_product', expected one with Lorentz");
  CHECK_HAS(refusal({"classifier", "model.layers=[exp_map, change_curvature]"}),
            "(change_curvature): received");
  CHECK_HAS(refusal({"vae"}),
            "model.latent: received the geometry 'bare_product', expected one with distributions");
  CHECK_HAS(refusal({"mixture"}), "model.type: received the geometry 'bare_product'");
  CHECK_HAS(refusal({"uncertain_hierarchy"}), "model.uncertainty: received the geometry 'bare_product'");
  CHECK_HAS(refusal({"network", "geometry.learn_c=true"}), "geometry.learn_c: unknown key");
}

TEST_CASE("models learn in a user's geometry", "[learns]") {
  const Registry extended = with_plain_geometries();
  const Scratch scratch;
  const std::string sphere = "geometry.type=bare_sphere";
  CHECK(run_with(extended, scratch / "classifier",
                 {"classifier", "geometry.type=bare_product", "train.epochs=5",
                  "model.layers=[exp_map, {type: mobius_linear, dim: 16}]"})
            .metrics.at("test_accuracy") > 0.85);
  CHECK(run_with(extended, scratch / "graph", {"graph", sphere, "train.epochs=30"}).metrics.at("test_auc") >
        0.9);
  CHECK(run_with(extended, scratch / "dlme", {"dlme", sphere, "train.epochs=20"}).metrics.at("knn_accuracy") >
        0.7);
  CHECK(run_with(extended, scratch / "vae", {"vae", sphere, "train.epochs=15"})
            .metrics.at("test_knn_accuracy") > 0.4);
  CHECK_HAS(read_file(scratch / "vae/report.html"), "The tangent space at the origin of the sphere");
}

TEST_CASE("an embedding in a user's geometry is trained, resumed, queried, extended and compared",
          "[learns]") {
  const Registry extended = with_plain_geometries();
  const Scratch scratch;
  const std::string data = "data.path=" + source_file("tests/stored/data/tree.csv").string();
  const std::string run = scratch / "run";
  const RunResult result = run_with(extended, run,
                                    {"hierarchy", "geometry.type=bare", data, "model.start=random",
                                     "train.epochs=40", "train.batch_size=4"});
  CHECK(result.metrics.at("map") > 0.9);
  CHECK(horo_command({"resume", run, "train.epochs=41"}, extended).status == 0);
  CHECK(cells_of(horo_command({"query", run, "nearest", "row 3", "-k", "4"}, extended).out).size() == 4);
  CHECK_HAS(horo_command({"query", run, "nearest", "row 3"}).err, "received 'bare'");

  const Session session = Session::load(run, extended);
  GraphInput leaf;
  leaf.edges.add("new", "row 7");
  const Embedding trained = session.embedding();
  const Tensor placed = session.transform(leaf).values;
  const Index nearest = argmax(-placed.manifold()->distance(placed, trained.values)).front();
  CHECK(is_one_of(trained.names[nearest], {"row 7", "row 3", "row 1", "row 0"}));

  const Outcome compared =
      horo_command({"compare", "hierarchy", "geometry.type=bare", data, "model.dim=2", "train.epochs=30",
                    "train.batch_size=4", "--seeds", "3", "--tune", "geometry.c=1x,3x", "--tune",
                    "optimizer.lr=1x", "--out", scratch / "comparison"},
                   extended);
  CHECK_HAS(compared.err, "6 runs");
  CHECK_HAS(compared.out, "The geometry bare is better.");
}

TEST_CASE("a comparison chooses a score that a user's geometry gives too") {
  const Scratch scratch;
  const Outcome compared =
      horo_command({"compare", "dlme", "geometry.type=bare_sphere",
                    "data.path=" + source_file("tests/stored/data/table.csv").string(), "train.epochs=1",
                    "--no-tune", "--seeds", "2", "--out", scratch / "comparison"},
                   with_plain_geometries());
  INFO(compared.err);
  CHECK_HAS(compared.out, "trustworthiness");
}

TEST_CASE("a user's pair loss trains an embedding and places new nodes") {
  Registry extended = standard_registry();
  extended.add<PairLossKind>(
      "hinge", "", {{"margin", type::positive(), "1", ""}},
      [](const Options& options, const PairLogits& logits) {
        return [logits, margin = options.number("margin")](const Tensor& anchors, const Tensor& candidates) {
          const Tensor scores = logits(anchors, candidates);
          return sum(mean(relu(margin + slice(scores, 1, 1, scores.width()) - slice(scores, 1, 0, 1)), 1));
        };
      });
  Session session(
      "hierarchy",
      {"model.loss={type: hinge, margin: 2}", "model.start=random", "model.negatives=5", "train.epochs=40"},
      extended);
  session.prepare_fit(source_file("tests/stored/data/tree.csv"));
  const double before = session.evaluate().at("map");
  CHECK(session.train().metrics.at("map") > before + 0.4);
  GraphInput leaf;
  leaf.edges.add("new", "row 7");
  CHECK(session.transform(leaf).names == std::vector<std::string>{"new"});
}

TEST_CASE("a user's latent family gives a VAE its posterior and its prior") {
  struct IsotropicNormal : LatentFamily {
    bool is_isotropic() const override { return true; }
    std::unique_ptr<Distribution> posterior(const Tensor& centres, const Tensor& deviations) const override {
      return std::make_unique<Normal>(centres, deviations);
    }
  };
  Registry extended = standard_registry();
  extended.add<LatentKind>(
      "round", "", {}, [](const Options&, const Manifold&) { return std::make_unique<IsotropicNormal>(); });
  Session session("vae",
                  {"model.latent=round", "model.width=16", "model.importance_samples=2", "train.epochs=3"},
                  extended);
  session.fit();
  const History history = session.history();
  CHECK(history.epochs.back().at("val_reconstruction") > history.epochs.front().at("val_reconstruction"));
  CHECK(session.predict(Tensor::zeros({3, 64}, f32)).numbers("deviation").at(0) > 0);
}

// Its one parameter rises in each epoch, and is its score.
class Rising : public Model {
 public:
  Rising(MetricDirections directions, std::string metric)
      : directions_(std::move(directions)), metric_(std::move(metric)) {}
  const Dataset& prepare(const Options& /*data*/) override { return data_; }
  Archive save_setup() const override { return {}; }
  void load_setup(const Archive& /*setup*/) override {}
  std::vector<Parameter> parameters() const override { return {{"value", value_}}; }
  void train(Epoch& epoch) override {
    epoch.train_on_batches(1, [&](std::span<const Index>, const Pass&) { return -value_; });
  }
  Metrics validate() override { return {{metric_, value_.item()}}; }
  std::string monitored_metric() const override { return metric_; }
  Metrics evaluate() override { return validate(); }
  MetricDirections metric_directions() const override { return directions_; }
  std::vector<std::string> headline_metrics() const override { return {metric_}; }
  Embedding embedding() override { return {{"value"}, reshape(value_, {1, 1})}; }
  // As a model of release 0.1.0 would.
  void apply(const Options& /*data*/, std::ostream& out) override {
    out << "name\tword\tsize\n7\tseven\t0.5\n";
  }
  void sample(Index /*count*/, Random& /*random*/, std::ostream& out) override { out << "x\n1\n2\n"; }
  std::map<std::string, std::string> tables() override { return {{"own.tsv", "a\tb\n1\tx\n"}}; }

 private:
  MetricDirections directions_;
  std::string metric_;
  Dataset data_;
  Tensor value_ = Tensor::scalar(1).track();
};

Registry with_rising(const MetricDirections& directions, const std::string& metric,
                     Registry extended = standard_registry()) {
  extended.add<ModelKind>("rising", "", {}, [=](const Options&, const ModelContext&) {
    return std::make_unique<Rising>(directions, metric);
  });
  return extended;
}

TEST_CASE("a registry that names no geometry has the built-in ones, as in release 0.1.0") {
  Registry own;
  register_data_sources(own);
  register_adam(own);
  register_schedules(own);
  const Scratch scratch;
  write_file(scratch / "own.yaml", "geometry: lorentz\ndata: {type: table, path: own.yaml}\nmodel: rising\n");
  const Registry extended = with_rising({}, "val_accuracy", own);
  CHECK(run_with(extended, scratch / "run", {scratch / "own.yaml"}).geometry == "lorentz");
  CHECK(horo_command({"eval", scratch / "run"}, extended).status == 0);
}

TEST_CASE("a declared direction chooses the best epoch and the verdict, whatever the metric's name") {
  const auto best_epoch = [](const MetricDirections& directions, const std::string& metric) {
    return Session("classifier", {"model.type=rising", "train.epochs=3"}, with_rising(directions, metric))
        .fit()
        .best_epoch;
  };
  CHECK(best_epoch({{"mape", Direction::minimise}}, "val_mape") == 1);
  CHECK(best_epoch({{"loss", Direction::minimise}, {"negative_loss", Direction::maximise}},
                   "val_negative_loss") == 3);
  CHECK(best_epoch({}, "val_mse") == 1);
  CHECK_REFUSED(best_epoch({{"loss", Direction::minimise}}, "val_mape"),
                "received the score 'val_mape' to monitor");

  const Scratch scratch;
  const Outcome compared =
      horo_command({"compare", "classifier", "model.type=rising", "train.epochs=1", "--vary",
                    "optimizer.lr=0.1,0.2", "--no-tune", "--seeds", "3", "--out", scratch / "c"},
                   with_rising({{"mape", Direction::minimise}}, "val_mape"));
  CHECK_HAS(compared.out, "Lower val_mape is better");
  CHECK_HAS(compared.out, "Worse than [optimizer.lr=0.1]");
}

TEST_CASE("a session gives frames of what a model of the release writes as text") {
  Session session("classifier", {"model.type=rising", "train.epochs=1"}, with_rising({}, "val_mse"));
  session.fit();
  const Frame predictions = session.predict(Tensor::zeros({1, 1}, f64));
  CHECK(predictions.row_names == std::vector<std::string>{"7"});
  CHECK(predictions.texts("word") == std::vector<std::string>{"seven"});
  CHECK(predictions.numbers("size").item() == 0.5);
  CHECK(session.sample(2).numbers("x").to_vector() == std::vector<double>{1, 2});
  CHECK(session.tables().at("own.tsv").texts("b") == std::vector<std::string>{"x"});
  CHECK_REFUSED(session.transform(Tensor::zeros({1, 1}, f64)), "cannot be applied to new data");
}

// It names its parameters and nothing else, as the simplest models do.
struct Normalising : Model {
  const Dataset& prepare(const Options& /*data*/) override { return data; }
  Archive save_setup() const override { return {}; }
  void load_setup(const Archive& /*setup*/) override {}
  std::vector<Parameter> parameters() const override { return norm.parameters(); }
  void train(Epoch& /*epoch*/) override {}
  Metrics validate() override { return {}; }
  std::string monitored_metric() const override { return "last"; }
  Metrics evaluate() override { return {}; }
  std::vector<std::string> headline_metrics() const override { return {}; }
  Embedding embedding() override { return {{"row"}, norm.forward(Tensor({1, 2}, {1, 2}), {})}; }

  Dataset data;
  BatchNorm norm{LayerContext{{2}, euclidean(), f64}};
};

TEST_CASE("the state of a user's model holds the running statistics of its layers") {
  Normalising trained;
  trained.norm.forward(random_tensor({8, 2}, 5, 9), {&test_random()});
  Normalising loaded;
  CHECK(loaded.embedding().values.to_vector() != trained.embedding().values.to_vector());
  loaded.load_state(trained.save_state());
  CHECK(loaded.embedding().values.to_vector() == trained.embedding().values.to_vector());
}

}  // namespace
}  // namespace horo::testing
