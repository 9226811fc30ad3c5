// Horo on data in memory: fits a classifier to a frame, predicts new rows, and restores it from bytes.
#include <cstdio>

#include <horo/horo.hpp>

using namespace horo;

// Points of the plane, labelled by their distance from the middle.
Frame rings(Index rows) {
  Random random(0);
  const Tensor points = Tensor::normal({rows, 2}, 1, random, DType::float64);
  std::vector<std::string> labels;
  for (const double radius : norm(points).to_vector()) labels.emplace_back(radius < 1.2 ? "inner" : "outer");
  Frame frame;
  frame.add_matrix({"x", "y"}, points).add_texts("ring", labels);
  return frame;
}

int main() try {
  Session session("classifier", {"data.label=ring", "train.epochs=20"});
  const RunResult result = session.fit(rings(1000));
  fmt::print("test accuracy {:.3f}\n", result.metrics.at("test_accuracy"));

  Frame unseen;
  unseen.add_numbers("x", {0.1, 2.5}).add_numbers("y", {0.2, -1});
  const Frame predictions = session.predict(unseen);
  fmt::print("predictions: {}\n", listed(predictions.texts("prediction")));

  const std::string bytes = session.checkpoint().bytes();
  const Session restored = Session::load(Archive::from_bytes(bytes, "the saved bytes"));
  fmt::print("{} numbers for each row\n", restored.transform(unseen).values.width());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
