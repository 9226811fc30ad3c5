#include "support/testing.hpp"

namespace horo::testing {

TEST_CASE("every model resumes to the same bits") {
  const Scratch scratch;
  for (const std::vector<std::string>& settings :
       {std::vector<std::string>{"mixture", "data.rows=300", "model.bic=true", "model.components=4",
                                 "data.generate=pinwheel"},
        {"flow", "data.rows=300", "train.schedule=constant", "model.couplings=2", "model.dim=4"},
        {"vae", "data={type: swiss_roll, rows: 100}", "model.width=8", "model.prior=mixture",
         "geometry.learn_c=true"},
        {"dlme", "data={type: swiss_roll, rows: 100}", "model.width=8", "train.schedule=constant",
         "geometry.type=poincare"},
        {"graph", "data.tree_nodes=50",
         "model.layers=[exp_map, graph_conv, change_curvature, gyro_batch_norm]"},
        {"noisy_prefix", "data.rows=100", "data.length=4", "train.schedule=constant",
         "model.word_dropout=0.2"},
        {"heterogeneous", "train.schedule=constant", "model.length=3", "model.negatives=2"},
        {"uncertain_hierarchy", "data={type: generated_graph, shape: tree, nodes: 40}"}}) {
    for (const auto& [folder, epochs] : {std::pair{"whole", "train.epochs=4"}, {"parts", "train.epochs=2"}}) {
      std::vector<std::string> arguments = settings;
      arguments.emplace_back(epochs);
      completed_run(scratch / folder, arguments);
    }
    REQUIRE(horo_command({"resume", scratch / "parts", "train.epochs=4"}).status == 0);
    CHECK(read_file(scratch / "parts/checkpoint.safetensors") ==
          read_file(scratch / "whole/checkpoint.safetensors"));
  }
}

}  // namespace horo::testing
