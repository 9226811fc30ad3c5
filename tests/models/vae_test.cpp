#include <numbers>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

// Two correlated normal columns of very different scales, and a constant one.
std::string gaussian_table() {
  Random random(3);
  std::string table = "mass,length,batch\n";
  for (int row = 0; row < 2000; ++row) {
    const double shared = random.normal();
    table += fmt::format("{},{},7\n", 5000 + 100 * (shared + 0.5 * random.normal()),
                         1e-3 * (shared + 0.5 * random.normal()));
  }
  return table;
}

}  // namespace

TEST_CASE("each latent distribution learns the digits", "[learns]") {
  const std::string setting =
      GENERATE("seed=0", "geometry.type=euclidean", "model.latent=wrapped_normal", "model.prior=mixture",
               "model.decoder=[gyroplanes, relu, linear, relu]");
  INFO(setting);
  const Metrics scores = completed_run(Scratch() / "run", {"vae", "train.epochs=40", setting}).metrics;
  // The mean image alone scores about -27.3.
  CHECK(scores.at("test_elbo") > -25);
  CHECK(scores.at("test_elbo") == Approx(scores.at("test_reconstruction") - scores.at("test_kl")));
  CHECK(scores.at("test_log_likelihood") > scores.at("test_elbo"));
  CHECK(scores.at("test_log_likelihood") < scores.at("test_elbo") + 1);
  CHECK(scores.at("test_knn_accuracy") > 0.65);
}

TEST_CASE("encoders in two dimensions use the whole disk", "[learns]") {
  const Scratch scratch;
  for (const char* model : {"vae", "dlme"}) {
    completed_run(scratch / "run", {model, "geometry.type=poincare", "train.epochs=10"});
    const Tensor points = numbers_of(read_file(scratch / "run/embedding.tsv"), 1);
    std::array<Index, 4> quadrants{};
    for (Index row = 0; row < points.rows(); ++row)
      ++quadrants.at((points.at(2 * row) > 0 ? 1 : 0) + (points.at(2 * row + 1) > 0 ? 2 : 0));
    CHECK(std::ranges::min(quadrants) > points.rows() / 20);
  }
}

// With one factor, one latent axis and a small c, the model can be exactly right. A spare axis would cost an
// isotropic posterior a fraction of a nat.
TEST_CASE("on a normal table the VAE's likelihood and samples are the true ones, in every geometry",
          "[learns]") {
  const std::string geometry = GENERATE("euclidean", "poincare", "lorentz");
  const Scratch scratch;
  const Metrics scores =
      completed_run(scratch / "run", {"vae", "data.path=" + scratch.write("rows.csv", gaussian_table()),
                                      "geometry.type=" + geometry, "train.epochs=40", "model.width=32",
                                      "geometry.c=0.01", "model.dim=1"})
          .metrics;
  const double determinant = (1.25 * 1.25 - 1) * 100 * 100 * 1e-3 * 1e-3;
  CHECK(scores.at("test_log_likelihood") ==
        Approx(-1 - std::log(2 * std::numbers::pi) - std::log(determinant) / 2).margin(0.15));
  const Tensor draws = numbers_of(horo_command({"sample", scratch / "run", "-n", "4000"}).out);
  const Tensor standard = (draws - vector_of({5000, 0, 7})) / vector_of({100, 1e-3, 1});
  CHECK_CLOSE(matmul(transpose(standard), standard) / 4000,
              (std::vector<double>{1.25, 1, 0, 1, 1.25, 0, 0, 0, 0}), 0.15);
}

TEST_CASE("the VAE trains in float32 in few and many dimensions", "[learns]") {
  const int dim = GENERATE(2, 3, 10, 32, 64);
  const RunResult result = completed_run(
      Scratch() / "run", {"vae", fmt::format("model.dim={}", dim), "train.epochs=12", "geometry.learn_c=true",
                          "model.prior=learned", "model.importance_samples=5"});
  CHECK(result.metrics.at("test_elbo") > -27);
  CHECK(result.c != 0.7);
}

TEST_CASE("latent distances follow a branching diffusion", "[learns]") {
  CHECK(completed_run(Scratch() / "run", {"tree_vae", "train.epochs=40"})
            .metrics.at("test_distance_correlation") > 0.4);
}

TEST_CASE("a VAE's samples of a table with words can be read back") {
  const Scratch scratch;
  std::string table = "colour,size,kind\n";
  for (int row = 0; row < 30; ++row)
    table += fmt::format("{},{},k{}\n", row % 2 == 0 ? "red" : "blue", row % 7, row % 3);
  completed_run(scratch / "run", {"vae", "data.path=" + scratch.write("rows.csv", table), "data.label=kind",
                                  "train.epochs=1", "model.width=4"});
  const std::string drawn = horo_command({"sample", scratch / "run", "-n", "5"}).out;
  CHECK(cells_of(drawn)[0] == std::vector<std::string>{"colour", "size"});
  CHECK(horo_command({"apply", scratch / "run", scratch.write("drawn.tsv", drawn)}).status == 0);
}

TEST_CASE("a VAE samples gaps and rare categories as often as they occur", "[learns]") {
  const Scratch scratch;
  std::string table = "x,y,site\n";
  for (int row = 0; row < 1000; ++row)
    table +=
        fmt::format("{},{},{}\n", test_random().normal(), row % 50 == 0 ? "" : "1" + std::to_string(row % 7),
                    row % 50 == 1 ? "rare" : "usual");
  completed_run(scratch / "run", {"vae", "data.path=" + scratch.write("t.csv", table),
                                  "data.categories=[site]", "train.epochs=40"});
  const auto rows = cells_of(horo_command({"sample", scratch / "run", "-n", "2000"}).out);
  CHECK(std::ranges::count(rows, "rare", [](const auto& row) { return row.at(2); }) == Approx(50).margin(40));
  CHECK(std::ranges::count_if(rows, [](const auto& row) {
          return !std::isfinite(parse_number(row.at(1)).value_or(NAN));
        }) == Approx(50).margin(40));
}

TEST_CASE("a saved VAE encodes with uncertainty, draws its pictures and reports what it cannot score") {
  const Scratch scratch;
  std::string images = "a,b,c,d\n";
  for (int row = 0; row < 30; ++row)
    images += fmt::format("{},{},{},{}\n", row % 5, row % 3, 4 - row % 5, row % 2);
  const std::string file = scratch.write("images.csv", images);
  const std::vector<std::string> settings{
      "vae",           "data.path=" + file,    "data.image=[2, 2]", "train.epochs=2",
      "model.width=4", "geometry.type=lorentz"};
  completed_run(scratch / "run", settings);
  const std::string encoded = horo_command({"apply", scratch / "run", file}).out;
  CHECK(cells_of(encoded)[0] == std::vector<std::string>{"name", "x0", "x1", "x2", "s", "radius_95"});
  CHECK_CLOSE(slice(numbers_of(encoded, 1), 1, 0, 3), numbers_of(read_file(scratch / "run/embedding.tsv"), 1),
              1e-6);
  CHECK(largest_magnitude(numbers_of(horo_command({"sample", scratch / "run"}).out) - 2) <= 2);
  for (const char* picture : {"latent_map", "reconstructions", "samples", "interpolations"})
    CHECK_HAS(read_file(scratch / fmt::format("run/plots/{}.svg", picture)), "data:image/png;base64,iVBOR");
  CHECK_HAS(horo_command(
                {"eval", scratch / "run", "data.path=" + scratch.write("bright.csv", "1,1,1,1\n1,9,1,1\n")})
                .err,
            "are scored as its ends: in 1 row, from row 2");
  CHECK_HAS(horo_command({"run", "vae", "model.dim=5", "model.prior_s=4", "--dry-run"}).err,
            "expected more than dim - 1 = 4");
  CHECK_HAS(horo_command({"run", "vae", "data.image=[8, 9]", "--dry-run"}).err,
            "multiply to the 64 features");
}

}  // namespace horo::testing
