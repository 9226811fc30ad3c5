

#include <horo/experiments/report/plane_svg.hpp>
#include <horo/experiments/runs/run_folder.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

Scatter scatter_of(const Tensor& points) {
  Scatter scatter{{{}, points}};
  for (Index i = 0; i < points.rows(); ++i) scatter.points.names.push_back(std::to_string(i));
  return scatter;
}

TEST_CASE("a plane keeps the distances of two-dimensional points, in every geometry") {
  const ManifoldPtr manifold = GENERATE(euclidean(), poincare(0.3), lorentz(2.5));
  const Tensor points = manifold->from_tangent(random_tensor({2, 2}));
  Scatter scatter = scatter_of(points);
  scatter.may_move = GENERATE(false, true);
  const Plane plane(scatter);
  const PlanePoint p = plane.points.at(0);
  const PlanePoint q = plane.points.at(1);
  const double drawn =
      plane.is_disk ? 2 * std::atanh(std::abs((p - q) / (1.0 - std::conj(p) * q))) : std::abs(p - q);
  CHECK_CLOSE(manifold->distance(gather_rows(points, std::vector<Index>{0}),
                                 gather_rows(points, std::vector<Index>{1})),
              std::vector{plane.unit * drawn}, 1e-12);
}

TEST_CASE("more than two dimensions get a named projection") {
  const Tensor in_a_plane = matmul(random_tensor({30, 2}), random_tensor({2, 5}));
  CHECK_HAS(Plane(scatter_of(poincare()->from_tangent(in_a_plane))).caption,
            "PCA in the tangent space at the origin, which keeps 100%");
}

TEST_CASE("a map is centred on its Fréchet mean, and fills the disk whether it is shallow or deep") {
  const ManifoldPtr manifold = GENERATE(euclidean(), poincare(1e-4), poincare(1), lorentz(1));
  const Tensor vectors = random_tensor({200, 2}, -2.5, 2.5);
  // The points are symmetric about the origin, before the isometry.
  const Tensor points = manifold->from_tangent(concatenate({vectors, -vectors}, 0));
  Scatter scatter = scatter_of(manifold->add(manifold->from_tangent(vector_of({0.5, 1})), points));
  scatter.is_map = true;
  const Plane plane(scatter);
  std::vector<double> distances;
  std::vector<double> drawn;
  for (const PlanePoint point : plane.points) {
    distances.push_back(plane.unit * (plane.is_disk ? 2 * std::atanh(std::abs(point)) : std::abs(point)));
    drawn.push_back(std::abs(plane.seen(point)));
  }
  CHECK_CLOSE(manifold->radius(gather_rows(points, plane.rows)), distances, 1e-6);
  std::ranges::sort(drawn);
  CHECK(drawn.back() > 0.88);
  CHECK(drawn.back() < 1);
  CHECK(drawn[drawn.size() * 3 / 4] < 0.95);
}

TEST_CASE("horo plot colours by any column, and centres on a root") {
  const Scratch scratch;
  completed_run(scratch / "run", {"trajectory", "train.epochs=5"});
  const auto plot = [&](const std::string& colour, const std::string& file = "map.svg") {
    return horo_command(
        {"plot", scratch / "run", "--color", colour, "--center", "cell7", "--out", scratch / file});
  };
  for (const auto& [colour, part] : {std::pair{"branch", ">trunk<"},
                                     {"TIME", ">time<"},
                                     {"f3", ">f3<"},
                                     {"neighbours_kept", ">neighbours_kept<"}}) {
    CHECK_HAS(plot(colour).out, "In the middle is the row 'cell7'");
    CHECK_HAS(read_file(scratch / "map.svg"), part);
  }
  CHECK_HAS(read_file(scratch / "map.svg"), "M320.0 320.0h0");
  CHECK_HAS(plot("tine").err, "Did you mean 'time'?");
  CHECK_HAS(plot("time", "map.pdf").err, "expected a name that ends in .svg or .png");
}

TEST_CASE("an edge is drawn as the arc that meets the boundary at right angles") {
  Scatter scatter = scatter_of(reshape(vector_of({0.5, 0, 0, 0.5}), {2, 2}).on(poincare()));
  scatter.edges = {{0, 1}};
  scatter.prominence = {2, 1};
  // That circle has its centre at (1.25, 1.25), so its radius is 1.4577 of the disk's 310 pixels. It turns
  // clockwise.
  CHECK_HAS(plane_svg(Plane(scatter), "").html(), "M475.0 320.0A451.9 451.9 0 0 1 320.0 165.0");
}

TEST_CASE("too many labels for the colours go on a scale, or into other") {
  std::vector<std::string> numbers;
  std::vector<std::string> words{"w99", "w99"};
  for (int i = 0; i < 80; ++i) {
    numbers.push_back(std::to_string(i));
    words.push_back(fmt::format("w{}", i));
  }
  numbers.emplace_back("");
  const Colouring scale = Colouring::of(numbers, 81);
  CHECK(scale.entries[0] == 0);
  CHECK(scale.entries[15] == 12);
  CHECK(scale.entries[79] == Colouring::steps_of_scale - 1);
  CHECK(scale.legend.at(scale.entries[80]).name == "missing");
  const Colouring commonest = Colouring::of(words, 82);
  CHECK(commonest.legend.at(commonest.entries.front()).name == "w99");
  CHECK(commonest.legend.at(commonest.entries.back()).name == "other");
}

TEST_CASE("a run's page needs no other file, puts the result first, and keeps names as text") {
  const Scratch scratch;
  const RunFolder run{scratch / "run"};
  const std::string edges =
      scratch.write("tree.tsv", "</script><img src=x>\troot\n{0}&amp;\troot\nleaf\t{0}&amp;\nother\troot\n");
  REQUIRE(horo_command(
              {"run", "hierarchy", "data.path=" + edges, "model.dim=2", "train.epochs=3", "--out", run.path})
              .status == 0);
  const std::string page = read_file(run.report());
  std::size_t position = 0;
  for (const char* part :
       {"class=\"lead\">map", "id=\"embedding\"", "Curves", "Numerical health", "Settings"}) {
    INFO(part);
    REQUIRE((position = page.find(part, position)) != std::string::npos);
  }
  for (const char* unwanted : {"<img", "<link", "https:"}) CHECK(page.find(unwanted) == std::string::npos);
  CHECK_HAS(read_file(run.plots() / "embedding.svg"), "{0}&#38;amp;");
  CHECK(exists(run.plots() / "loss.svg"));
}

}  // namespace
}  // namespace horo::testing
