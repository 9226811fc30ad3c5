#include "support/testing.hpp"

namespace horo::testing {
namespace {

// Two rings of 20 nodes, joined by one edge. The first feature tells the ring, noisily.
struct Rings {
  explicit Rings(const std::string& prefix = "", Index first = 0) {
    Random random(0);
    const auto name = [&](Index node) { return prefix + std::to_string(first + node); };
    for (Index node = 0; node < 40; ++node) {
      edges += fmt::format("{},{}\n", name(node), name(node / 20 * 20 + (node + 1) % 20));
      features += fmt::format("{}{:.3f},{:.3f}\n", prefix.empty() ? "" : name(node) + ",",
                              (node < 20 ? 1 : -1) + random.normal(), random.normal());
      if (node % 2 == 0) labels += fmt::format("{},{}\n", name(node), node < 20 ? "left" : "right");
    }
    edges += fmt::format("{},{}\n", name(0), name(20));
  }
  std::vector<std::string> settings(const Scratch& scratch, std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"graph", "train.epochs=30", "data.path=" + scratch.write("edges.csv", edges),
                               "data.features=" + scratch.write("features.csv", features)});
    return more;
  }
  std::string edges, features, labels;
};

std::string refusal_of(std::vector<std::string> settings) {
  settings.insert(settings.begin(), {"run", "--dry-run"});
  const Outcome outcome = horo_command(settings);
  CHECK(outcome.status == 2);
  return outcome.err;
}

TEST_CASE("graph convolution learns links and labels in every geometry", "[learns]") {
  const Scratch scratch;
  const std::string geometry =
      GENERATE("geometry.type=euclidean", "geometry.type=poincare", "geometry.type=lorentz");
  const double untrained =
      completed_run(scratch / "run", {"graph", geometry, "train.epochs=0"}).metrics.at("test_auc");
  CHECK(completed_run(scratch / "run", {"graph", geometry, "train.epochs=200"}).metrics.at("test_auc") >
        std::max(0.93, untrained + 0.05));
  CHECK(completed_run(scratch / "run", {"graph", geometry, "model.task=nodes", "train.epochs=200"})
            .metrics.at("test_accuracy") > 0.95);
}

TEST_CASE("convolutions go before a classifier, a VAE and DLME", "[learns]") {
  const Scratch scratch;
  const std::string front = "[{type: conv, channels: 8}, batch_norm, relu, max_pool, linear, ";
  CHECK(completed_run(scratch / "run",
                      {"classifier",
                       "model.layers=" + front +
                           "clip, exp_map, fully_connected, gyro_batch_norm, lorentz_linear, gyroplanes]",
                       "train.epochs=10"})
            .metrics.at("test_accuracy") > 0.95);
  CHECK(completed_run(scratch / "run", {"vae", "model.encoder=" + front + "relu]", "train.epochs=20"})
            .metrics.at("test_knn_accuracy") > 0.5);
  CHECK(completed_run(scratch / "run",
                      {"dlme", "model.structure=" + front + "relu, linear]", "train.epochs=30"})
            .metrics.at("linear_accuracy") > 0.8);
}

TEST_CASE("held-out links take no part in aggregation or training") {
  const Scratch scratch;
  Rings rings;
  const std::vector<std::string> more{"data.validation=0", "model.degree=true",
                                      "data.test_path=" + scratch.write("test.csv", "3,30\n7,25\n")};
  completed_run(scratch / "without", rings.settings(scratch, more));
  rings.edges += "3,30\n30,3\n25,7\n25,7\n";
  completed_run(scratch / "with", rings.settings(scratch, more));
  CHECK(read_file(scratch / "with/embedding.tsv") == read_file(scratch / "without/embedding.tsv"));
}

TEST_CASE(
    "a flat graph convolution is the GCN of Kipf and Welling, and without aggregation the graph has no "
    "part") {
  const Scratch scratch;
  const auto points = [&](const std::string& aggregation, const std::string& edges) {
    completed_run(scratch / "run",
                  {"graph", "geometry.type=euclidean", "precision=float64", "train.epochs=0",
                   "data.holdout=0", "data.scale=none", "model.layers=[aggregate]",
                   "model.aggregation=" + aggregation, "data.path=" + scratch.write("edges.csv", edges),
                   "data.features=" + scratch.write("features.csv", "6e6\n12e6\n30e6\n")});
    return numbers_of(read_file(scratch / "run/embedding.tsv"), 1) / 1e6;
  };
  const double root = std::sqrt(6);
  CHECK_CLOSE(points("symmetric", "0,1\n1,2\n"), (std::vector{3 + 12 / root, 4 + 36 / root, 15 + 12 / root}),
              1e-15);
  CHECK_CLOSE(points("mean", "0,1\n1,2\n"), (std::vector{9.0, 16.0, 21.0}), 1e-15);
  CHECK_CLOSE(points("mean", "0,1,1\n1,2,3\n"), (std::vector{8.0, 20.0, 19.2}), 1e-15);
  CHECK_CLOSE(points("none", "0,1\n1,2\n"), (std::vector{6.0, 12.0, 30.0}), 1e-15);
}

TEST_CASE("features find their nodes by name, or by number from 0 or 1") {
  const Scratch scratch;
  const auto points = [&](const Rings& rings) {
    completed_run(scratch / "run", rings.settings(scratch));
    return numbers_of(read_file(scratch / "run/embedding.tsv"), 1).to_vector();
  };
  CHECK(points(Rings("", 1)) == points(Rings()));
  CHECK(points(Rings("n")) == points(Rings()));

  Rings rings("n");
  rings.edges += "n3,n77\n";
  CHECK_HAS(refusal_of(rings.settings(scratch)), "has no row for the node 'n77'");
  rings = Rings();
  rings.edges += "3,40\n";
  CHECK_HAS(refusal_of(rings.settings(scratch)), "received the node '40', expected a number from 0 to 39");
  rings.edges = "1,2\n2,3\n";
  CHECK_HAS(refusal_of(rings.settings(scratch)), "may count from 0 or from 1");
  rings = Rings();
  rings.features = "x,2\n" + rings.features;
  CHECK_HAS(refusal_of(rings.settings(scratch)), "set data.feature_format.header");
}

TEST_CASE("a table of nodes in any order reads alike, as pandas saves it and with some labels missing") {
  const Scratch scratch;
  Rings rings;
  const auto write = [&](const std::string& header, const std::string& form) {
    rings.features = header + "\n";
    for (int row = 0; row < 40; ++row) {
      const int node = row * 7 % 40;
      rings.features += fmt::format(fmt::runtime(form + ",{2},{3}\n"), row, node, node * 0.1,
                                    node % 4 == 0 ? ""
                                    : node < 20   ? "left"
                                                  : "right");
    }
    return rings.settings(scratch, {"model.task=nodes"});
  };
  const auto predictions = [&](const std::vector<std::string>& settings) {
    completed_run(scratch / "run", settings);
    return read_file(scratch / "run/predictions.tsv");
  };
  const std::string plain = predictions(write("id,x,label", "{1}"));
  CHECK(cells_of(plain).size() == 41);
  const auto applied = [&](const std::string& header) {
    write(header, "{1}");
    return horo_command(
        {"apply", scratch / "run", scratch / "edges.csv", "data.features=" + scratch / "features.csv"});
  };
  CHECK(applied("node,x,label").out == plain);
  CHECK_HAS(applied("paper,x,label").err, "no column of node names");
  CHECK_HAS(applied(",x,label").err, "no column of node names");
  CHECK(predictions(write("Node_ID,x,label", "{1}.0")) == plain);
  CHECK(predictions(write(",id,x,label", "{0},{1}")) == plain);

  std::vector<std::string> unsure = write(",paper,x,label", "{0},{1}");
  CHECK_HAS(refusal_of(unsure), "'paper' holds each node");
  unsure.emplace_back("data.names=paper");
  CHECK(predictions(unsure) == plain);

  rings.features = "x,class\n";
  for (int node = 0; node < 40; ++node) rings.features += fmt::format("0.{},{}\n", node, node / 20);
  std::vector<std::string> leaking = rings.settings(
      scratch, {"model.task=nodes", "data.labels=" + scratch.write("labels.csv", rings.labels)});
  leaking.insert(leaking.begin(), {"run", "--dry-run"});
  CHECK_HAS(horo_command(leaking).err, "may leak data.labels");
}

TEST_CASE("test links are read past a row index, and each counts once") {
  const Scratch scratch;
  const auto digest = [&](const char* links) {
    return completed_run(scratch / "run",
                         Rings().settings(scratch, {"data.test_path=" + scratch.write("test.csv", links)}))
        .split_digest;
  };
  const std::string plain = digest("3,4\n7,8\n");
  CHECK(digest(",source,target\n0,3,4\n1,7,8\n") == plain);
  CHECK(digest("3.0,4.0\n7,8\n8,7\n") == plain);
  CHECK(digest("3,4\n") != plain);
  CHECK(digest(",3,4,1\n,7,9,0\n") == digest("3,4,1\n7,9,0\n"));
}

TEST_CASE("every node gets a prediction, in the run and on another graph") {
  const Scratch scratch;
  const Rings rings;
  const std::vector<std::string> more{
      "model.task=nodes", "data.labels=" + scratch.write("labels.csv", rings.labels),
      "data.split=" +
          scratch.write("split.csv", "node,part\n0,train\n10,Train\n20,train\n30,train\n4,test\n24,test\n")};
  const RunResult result = completed_run(scratch / "run", rings.settings(scratch, more));
  CHECK(result.metrics.contains("test_accuracy"));
  CHECK(!result.metrics.contains("val_loss"));
  const std::string predictions = read_file(scratch / "run/predictions.tsv");
  CHECK(cells_of(predictions).size() == 41);
  CHECK(horo_command(
            {"apply", scratch / "run", scratch / "edges.csv", "data.features=" + scratch / "features.csv"})
            .out == predictions);
  CHECK_HAS(horo_command({"apply", scratch / "run", scratch / "edges.csv"}).err,
            "expected data.features=FILE too");

  scratch.write("split.csv", "0,train\n1,test\n");
  CHECK_HAS(refusal_of(rings.settings(scratch, more)), "'1', which has no label");
  CHECK_HAS(refusal_of(rings.settings(scratch, {"model.task=nodes"})), "data.labels names a file");
  CHECK_HAS(refusal_of(rings.settings(scratch, {more.back()})), "only with model.task=nodes");
  CHECK_HAS(refusal_of(rings.settings(scratch, {more[0], more[1], more[2], "data.validation=0.2"})),
            "as well as data.split");
  CHECK_HAS(refusal_of({"graph", more[0], more[1]}), "expected data.path too");
}

TEST_CASE("a run is scored on the labelled nodes of another graph") {
  const Scratch scratch;
  const Rings rings;
  const std::string labels = "data.labels=" + scratch.write("labels.csv", rings.labels);
  completed_run(scratch / "run", rings.settings(scratch, {"model.task=nodes", labels}));
  const SavedRun saved(scratch / "run", registry());
  std::vector<std::string> other{"data.path=" + scratch.write("other.csv", rings.edges),
                                 "data.features=" + scratch / "features.csv"};
  CHECK_REFUSED(saved.evaluate(other), "received a graph without labels");

  // Three nodes have the class that is predicted for them, and one has another.
  const auto predictions = cells_of(read_file(scratch / "run/predictions.tsv"));
  std::string known = "node,label\n";
  for (const int row : {1, 2, 3}) known += fmt::format("{},{}\n", predictions[row][0], predictions[row][1]);
  const std::string unlike = predictions[4][1] == "left" ? "right" : "left";
  other.push_back("data.labels=" + scratch.write("known.csv", known + predictions[4][0] + "," + unlike));
  CHECK(saved.evaluate(other).at("test_accuracy") == 0.75);
  scratch.write("known.csv", known + "30,middle\n");
  CHECK_REFUSED(saved.evaluate(other), "received the label 'middle' for the node '30'");
}

TEST_CASE("a run is scored on links that are held out of another graph") {
  const Scratch scratch;
  const Rings rings;
  const std::string tests = "data.test_path=" + scratch.write("test.csv", "3,4\n7,8\n23,24\n");
  const RunResult result = completed_run(scratch / "run", rings.settings(scratch, {tests}));
  const SavedRun saved(scratch / "run", registry());
  std::vector<std::string> other{"data.path=" + scratch.write("other.csv", rings.edges),
                                 "data.features=" + scratch / "features.csv", tests};
  for (const char* name : {"test_auc", "test_link_loss"})
    CHECK(saved.evaluate(other).at(name) == result.metrics.at(name));
  other.back() = "data.holdout=0";
  CHECK_REFUSED(saved.evaluate(other), "received no links to test");
}

TEST_CASE("a graph without features learns inputs, and one without unlinked pairs is refused") {
  const Scratch scratch;
  const std::string edges = scratch.write("edges.csv", Rings().edges);
  CHECK(completed_run(scratch / "run", {"graph", "data.path=" + edges, "data.holdout=0", "train.epochs=60"})
            .metrics.at("auc") > 0.9);
  CHECK_HAS(horo_command({"apply", scratch / "run", edges}).err, "learned inputs for its own nodes");
  CHECK_HAS(
      refusal_of({"graph", "data.holdout=0", "data.path=" + scratch.write("full.csv", "0,1\n1,2\n0,2\n")}),
      "no negatives exist");
}

TEST_CASE("a run whose last layer has its own curvature is queried in that curvature") {
  const Scratch scratch;
  const RunResult result = completed_run(
      scratch / "run",
      Rings().settings(scratch,
                       {"model.layers=[exp_map, graph_conv, {type: change_curvature, c: 0.1}, graph_conv]"}));
  CHECK(result.c == 1);
  CHECK(result.embedding_c != 0.1);
  CHECK(result.embedding_c == Approx(0.1).margin(0.05));
  CHECK(SavedRun(scratch / "run", registry()).embedding().values.manifold()->c() == result.embedding_c);
}

}  // namespace
}  // namespace horo::testing
