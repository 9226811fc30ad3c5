// Horo as a library: builds a hyperbolic network, trains it on a table, and saves it.
#include <horo/horo.hpp>

using namespace horo;

int main(int argc, char** argv) try {
  if (argc != 4) throw InputError("expected: train TABLE LABEL_COLUMN OUTPUT_FILE");
  const TableDataset table = read_table(argv[1], argv[2]);
  const auto [features, classes] = table.labelled_rows(table.split.train);

  Random random(0);
  Sequential network({.input = {features.width()}, .manifold = poincare(), .random = &random});
  network.add<ExpMap>()
      .add<MobiusLinear>(32)
      .add<Tangent>([](Sequential& inner) { inner.add<Activation>(relu); })
      .add<LogisticRegression>(std::ssize(table.encoding.classes));

  Adam adam(network.parameters(), {.lr = 0.01});
  for (int step = 0; step < 200; ++step) {
    Tape tape;
    tape.backward(cross_entropy(network.forward(features, {&random}), classes));
    adam.step();
  }

  const auto [test_features, test_classes] = table.labelled_rows(table.split.test);
  const Metrics scores = classification_metrics(network.forward(test_features, {}), test_classes);
  fmt::print("test accuracy {:.3f}\n", scores.at("accuracy"));
  network.save().write(argv[3]);  // network.load(Archive::read(file)) brings it back
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
