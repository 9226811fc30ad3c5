#include <sstream>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

std::string point_file(const Scratch& scratch, const std::string& name, const Tensor& points) {
  std::ostringstream text;
  write_embedding(text, {Samples{{}, points, {}, {}}.all_names(), points});
  return scratch.write(name, text.str());
}

}  // namespace

TEST_CASE("the mixture starter recovers its three components", "[learns]") {
  const Scratch scratch;
  const RunResult ball = completed_run(scratch / "ball", {"mixture"});
  const Tensor found = numbers_of(read_file(scratch / "ball/components.tsv"));
  const Tensor truth({3, 4}, {0.5, 8, 0.55, 0.1, 0.3, 15, -0.35, 0.55, 0.2, 30, -0.3, -0.65});
  CHECK(largest_magnitude(slice(found - truth, 1, 0, 1)) < 0.015);
  CHECK(largest_magnitude(slice(found / truth - 1, 1, 1, 2)) < 0.06);
  CHECK(largest_magnitude(slice(found - truth, 1, 2, 4)) < 0.01);
  const double score = ball.metrics.at("test_log_likelihood");
  for (const char* same : {"geometry.type=lorentz", "model.family=bergman", "model.method=gradient_flow"})
    CHECK(completed_run(scratch / "same", {"mixture", same}).metrics.at("test_log_likelihood") ==
          Approx(score).margin(1e-4));
  CHECK(completed_run(scratch / "flat", {"mixture", "geometry.type=euclidean"})
            .metrics.at("test_log_likelihood") < score);
  CHECK(completed_run(scratch / "bic", {"mixture", "model.bic=true", "model.components=5", "data.rows=3000"})
            .metrics.at("components") == 3);
}

TEST_CASE("a flow beats a single distribution on a curved target", "[learns]") {
  const Scratch scratch;
  const Metrics scores =
      completed_run(scratch / "run", {"flow", "data.rows=6000", "train.epochs=20"}).metrics;
  CHECK(scores.at("test_log_likelihood") > scores.at("test_single_law_log_likelihood") + 0.5);
}

TEST_CASE("a saved density integrates to 1, and its draws follow it", "[learns]") {
  const Scratch scratch;
  for (const char* experiment : {"mixture", "flow"}) {
    for (const ManifoldPtr& manifold : {poincare(), euclidean()}) {
      INFO(experiment << " " << manifold->name());
      completed_run(scratch / "run", {experiment, "data.rows=1500", "train.epochs=3",
                                      fmt::format("geometry.type={}", manifold->name())});
      const auto log_density = [&](const Tensor& points) {
        const Tensor columns = numbers_of(
            horo_command({"apply", scratch / "run", point_file(scratch, "grid.tsv", points)}).out, 1);
        return sum(slice(columns, 1, columns.width() - 1, columns.width()), 1);
      };
      const auto times_first_coordinate = [&](const Tensor& points) {
        return log_density(points) + log(20 + sum(slice(points, 1, 0, 1), 1));
      };
      CHECK(integral_over_plane(*manifold, Coordinates::ball, log_density) == Approx(1).margin(1e-3));
      const Tensor draws = numbers_of(horo_command({"sample", scratch / "run", "-n", "20000"}).out);
      CHECK(integral_over_plane(*manifold, Coordinates::ball, times_first_coordinate) - 20 ==
            Approx(mean(draws, 0).at(0)).margin(0.02));
    }
  }
}

TEST_CASE("a mixture takes the geometry of the run whose embedding it fits") {
  const Scratch scratch;
  completed_run(scratch / "tree",
                {"hierarchy", "train.epochs=1", "model.dim=3", "geometry.type=lorentz", "geometry.c=0.5"});
  const std::string path = "data.path=" + scratch / "tree/embedding.tsv";
  const RunResult result = completed_run(scratch / "run", {"mixture", path, "train.epochs=2"});
  CHECK(result.geometry == "lorentz");
  CHECK(result.c == 0.5);
  CHECK(result.parameters == 14);
  CHECK(cells_of(horo_command({"sample", scratch / "run", "-n", "2"}).out)[0] ==
        std::vector<std::string>{"x0", "x1", "x2", "x3"});
  const Outcome applied = horo_command({"apply", scratch / "run", scratch / "tree/embedding.tsv"});
  CHECK(cells_of(applied.out)[0] ==
        std::vector<std::string>{"name", "component", "p_1", "p_2", "p_3", "log_density"});
  CHECK_CLOSE(sum(slice(numbers_of(applied.out, 2), 1, 0, 3), 1), std::vector<double>(1182, 1), 1e-12);
  CHECK_HAS(horo_command({"run", "mixture", path, "geometry.c=1", "--dry-run"}).err, "geometry.c=0.5");
  CHECK_HAS(horo_command({"sample", scratch / "tree"}).err, "nothing to draw from");
}

TEST_CASE("points outside the ball are refused by row, and equal points give a defined mixture") {
  const Scratch scratch;
  const auto run_on = [&](const std::string& text, const std::string& setting) {
    return horo_command({"run", "mixture", "data.path=" + scratch.write("points.csv", text), setting,
                         "--force", "--out", scratch / "run"});
  };
  const Outcome outside = run_on("x0,x1\n0.1,0.2\n0,1\n0.3,0.1\n2,2\n", "model.components=1");
  CHECK(outside.status == 2);
  CHECK_HAS(outside.err, "row 2: received a point of norm 1,");
  for (const char* text : {"0.3,0.4\n", "0.3,0.4\n0.3,0.4\n0.3,0.4\n"}) {
    CHECK_HAS(run_on(text, "model.components=1").err, "held at model.largest_s");
    CHECK_CLOSE(numbers_of(read_file(scratch / "run/components.tsv"), 2), (std::vector{0.3, 0.4}), 1e-15);
    CHECK_HAS(run_on(text, "model.components=2").err, "lower model.components");
  }
  CHECK_HAS(run_on("0.3,0.4\n0.1,0.1\n", "geometry.learn_c=true").err, "expected false");
}

TEST_CASE("nodes with more links learn more certain positions", "[learns]") {
  const Scratch scratch;
  for (const char* geometry : {"geometry.type=poincare", "geometry.type=euclidean"}) {
    const Metrics scores =
        completed_run(scratch / "run", {"uncertain_network", geometry, "train.epochs=30"}).metrics;
    CHECK(scores.at("map") > 0.9);
    CHECK(scores.at("s_degree_spearman") > 0.3);
    CHECK(cells_of(read_file(scratch / "run/uncertainty.tsv"))[0] ==
          std::vector<std::string>{"name", "s", "radius_50", "radius_95"});
    CHECK_HAS(read_file(scratch / "run/plots/embedding.svg"), "fill-opacity");
  }
}

}  // namespace horo::testing
