#include <fmt/ranges.h>

#include <horo/framework/analysis/neighbour_search.hpp>
#include <horo/framework/metrics/label_scores.hpp>
#include <horo/framework/metrics/neighbour_scores.hpp>
#include <horo/models/dlme/augmentation.hpp>
#include <horo/models/dlme/dlme_loss.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

using LossForm = DlmeLoss::Form;

Tensor plain_kernel(const DlmeLoss& loss, const Tensor& squares, double nu) {
  const double peak = std::tgamma((nu + 1) / 2) / std::tgamma(nu / 2) / std::sqrt(nu * std::numbers::pi);
  const Tensor student = peak * pow(1 + squares / nu, -(nu + 1) / 2);
  return loss.form == LossForm::published ? student
                                          : loss.tau * square(student) * (2 - loss.tau * square(student));
}

Tensor plain_dlme_loss(const DlmeLoss& loss, const Tensor& y, const Tensor& z, double scale) {
  const Index half = y.rows() / 2;
  const Tensor same = Tensor::identity(2 * half, f64);
  const Tensor partners = concatenate({slice(same, 0, half, 2 * half), slice(same, 0, 0, half)}, 0);
  Tensor p = partners;
  if (loss.form == LossForm::published)
    p = plain_kernel(loss, pairwise_squares(y, y) * (1 + partners * (loss.alpha * loss.alpha - 1)),
                     loss.nu_y);
  if (loss.form == LossForm::released) {
    const Tensor clean = slice(y, 0, 0, half);
    const Tensor nearest =
        min(pairwise_squares(clean, clean).detach() + 1e9 * Tensor::identity(half, f64), 1);
    const Tensor extra = loss.alpha * concatenate({0 * nearest, nearest}, 0);
    const Tensor twice = concatenate({clean, clean}, 0);
    p = plain_kernel(loss, pairwise_squares(twice, twice) + extra + as_column(extra), loss.nu_y);
  }
  const Tensor q =
      plain_kernel(loss, scale * scale * z.manifold()->pairwise_squared_distance(z, z), loss.nu_z);
  const double eps = loss.form == LossForm::published ? 0 : 1e-5;
  const Tensor counted = loss.form == LossForm::released ? 1 + 0 * same : 1 - same;
  return -sum(counted * (p * log(q + eps) + (1 - p) * log(1 - q + eps))) / sum(counted);
}

// Three overlapping classes, made by a formula so that other software can be given the same.
LabelledPoints formula_points(Index dim) {
  constexpr Index count = 150;
  std::vector<double> values;
  std::vector<std::string> labels;
  for (Index i = 0; i < count; ++i) {
    labels.push_back(std::to_string(i % 3));
    for (Index k = 0; k < dim; ++k)
      values.push_back(std::sin(static_cast<double>((i + 1) * (i + 1) * (k + 1))) + (i % 3 == k ? 1.5 : 0));
  }
  return {Tensor({count, dim}, values).on(euclidean()), labels};
}

}  // namespace

TEST_CASE("the DLME loss and its gradients match the reference") {
  for (const ReferenceCase& row : reference_table("dlme_loss")) {
    const DlmeLoss loss{row.cells.at("form") == "paper" ? LossForm::published : LossForm::released,
                        row.number("nu_y"), row.number("nu_z"), row.number("alpha"), row.number("tau")};
    const Tensor y = row.matrix("y", 3).track();
    const Tensor z = row.matrix("z", 2).track();
    Tape tape;
    const Tensor value = loss(y, z.on(euclidean()));
    tape.backward(value);
    CHECK_CLOSE(value, row.numbers("loss"), 1e-9);
    CHECK_CLOSE(y.grad(), row.numbers("dloss_dy"), 1e-9);
    CHECK_CLOSE(z.grad(), row.numbers("dloss_dz"), 1e-9);
  }
  constexpr double written_as_zero = 1e-30;
  for (const ReferenceCase& row : reference_table("t_kernel")) {
    const Tensor squares = row.vector("sqdist");
    CHECK(plain_kernel({LossForm::published}, squares, row.number("nu")).item() ==
          Approx(row.number("student")).epsilon(1e-9).margin(written_as_zero));
    CHECK(plain_kernel({}, squares, row.number("nu")).item() ==
          Approx(row.number("similarity")).epsilon(1e-9).margin(written_as_zero));
  }
}

TEST_CASE("the fused DLME loss agrees with composed ops in every form and geometry") {
  for (const LossForm form : {LossForm::released, LossForm::published, LossForm::contrastive}) {
    for (const ManifoldPtr& manifold :
         {euclidean(), poincare(0.7, Curvature::learned), lorentz(2, Curvature::learned)}) {
      const DlmeLoss loss{form, 20, 0.1, 0.3};
      const Tensor y = random_tensor({150, 5}).track();
      const Tensor z = random_points(*manifold, 150, 3, 2, test_random(), f64).track();
      scatter_rows(z, std::vector<Index>{7}, slice(z, 0, 8, 9));
      const auto results = [&](const std::function<Tensor()>& function) {
        Tape tape;
        std::vector<Tensor> all{function()};
        tape.backward(all[0]);
        for (const Tensor& input : {y, z, manifold->curvature()}) {
          all.push_back(input.grad());
          input.clear_grad();
        }
        return all;
      };
      const auto plain = results([&] { return plain_dlme_loss(loss, y, z, 3); });
      const auto fused = results([&] { return loss(y, z, Tensor::scalar(3)); });
      const auto narrow = results([&] { return loss(cast(y, f32), cast(z, f32), Tensor::scalar(3)); });
      for (std::size_t i = 0; i < plain.size(); ++i) {
        CHECK_CLOSE(fused[i], plain[i], 1e-9);
        CHECK_CLOSE(narrow[i], plain[i], 1e-3);
      }
    }
  }
}

// The values are those of scikit-learn 1.9.1: trustworthiness both ways, SVC(kernel="linear"), KMeans and
// KNeighborsClassifier.
TEST_CASE("the scores of an embedding match scikit-learn's") {
  const LabelledPoints all = formula_points(2);
  const Metrics kept = neighbourhood_scores(formula_points(4).points, all.points).metrics;
  CHECK(kept.at("trustworthiness") == Approx(0.8816505576208178).epsilon(1e-12));
  CHECK(kept.at("continuity") == Approx(0.9620421313506815).epsilon(1e-12));
  const std::vector<Index> rows = indices(150);
  const LabelledPoints known = all.at(std::span(rows).first(90));
  const LabelledPoints asked = all.at(std::span(rows).last(60));
  CHECK(linear_accuracy(known, asked) == Approx(46 / 60.0));
  CHECK(kmeans_accuracy(all) == Approx(116 / 150.0));
  CHECK(neighbour_accuracy(known, asked) == Approx(45 / 60.0));
}

TEST_CASE("scores use the embedding's own geometry") {
  // Two classes on either side of a geodesic that is far from straight in the disk.
  const ManifoldPtr disk = poincare();
  const Tensor vectors = random_tensor({400, 2}) * vector_of({0.5, 4}) + vector_of({0.7, 0});
  const Tensor beside = disk->add(disk->from_tangent(vectors * vector_of({0, 1})),
                                  disk->from_tangent(vectors * vector_of({1, 0})));
  const Isometry away(disk->from_tangent(vector_of({2, 0})));
  LabelledPoints all{away(concatenate({beside, (-beside).on(disk)}, 0)),
                     std::vector<std::string>(400, "outer")};
  all.labels.resize(800, "inner");
  CHECK(cross_validated(linear_accuracy, all) > 0.99);
  CHECK(cross_validated(linear_accuracy, {all.points.on(euclidean()), all.labels}) < 0.9);

  const Tensor line = random_tensor({100, 1}, -3, 3);
  const Tensor geodesic = away(disk->from_tangent(line * vector_of({0, 1})));
  CHECK(local_curvature(line, geodesic).value() < 1e-4);
  CHECK(local_curvature(line, geodesic.on(euclidean())).value() > 0.05);
}

TEST_CASE("k-means is scored with fewer distinct points than classes") {
  CHECK(kmeans_accuracy({Tensor({4, 1}, {0, 0, 0, 1}).on(euclidean()), {"a", "a", "b", "c"}}) == 0.75);
}

TEST_CASE("the best matching is the best of all permutations") {
  for (int trial = 0; trial < 20; ++trial) {
    const Tensor gains = random_tensor({6, 6});
    std::vector<Index> order = indices(6);
    double best = -6;
    do {
      double total = 0;
      for (Index row = 0; row < 6; ++row) total += gains.at(row * 6 + order[row]);
      best = std::max(best, total);
    } while (std::ranges::next_permutation(order).found);
    CHECK(best_matching(gains) == Approx(best));
  }
}

TEST_CASE("copies lie towards distinct rows, and later towards mutual neighbours alone") {
  // Ten distinct rows, each twice. The row at 3 has those at 1 and 0 for neighbours, and only 1 has it in
  // turn.
  const std::vector<double> distinct{0, 1, 3, -2.5, 100, 101, 102, 103, 104, 105};
  const Tensor rows = as_column(concatenate({vector_of(distinct), vector_of(distinct)}, 0));
  Augmentation augmentation(
      Options::check(parse_yaml("{neighbours: 2}", {}), type::section(Augmentation::options()), registry()),
      {});
  augmentation.find_neighbours(rows, 0, {});
  const auto lowest_copy = [&] {
    return min(augmentation.copies(
                   std::vector<Index>(500, 12),
                   [&](std::span<const Index> some) { return gather_rows(rows, some); }, test_random()))
        .item();
  };
  CHECK(lowest_copy() == Approx(0).margin(0.1));
  augmentation.keep_mutual_neighbours();
  CHECK(lowest_copy() == Approx(1).margin(0.1));
}

TEST_CASE("DLME keeps the groups of a dozen rows apart, also if they are repeated", "[learns]") {
  const int copies = GENERATE(1, 5);
  const Tensor centres = random_tensor({3, 40}, -3, 3);
  std::string rows;
  for (int row = 0; row < 12; ++row)
    rows +=
        fmt::format("{},group{}\n",
                    fmt::join((take(centres, row % 3, 0) + random_tensor({40})).to_vector(), ","), row % 3);
  std::string table;
  for (int copy = 0; copy < copies; ++copy) table += rows;
  const Scratch scratch;
  completed_run(scratch / "run",
                {"dlme", "data.path=" + scratch.write("rows.csv", table), "train.epochs=300"});
  const Tensor points = slice(SavedRun(scratch / "run", registry()).embedding().values, 0, 0, 12);
  const auto nearest = exact_neighbours(points.on(nullptr), 3);
  for (int row = 0; row < 12; ++row) {
    for (const Node other : nearest[row]) CHECK(other % 3 == row % 3);
  }
}

TEST_CASE("copies of images are mirrored and moved in the file's own units") {
  const Tensor images({2, 6}, {1, 2, 3, 4, 5, 6, 0, 0, 9, 0, 0, 9});
  const TableEncoding encoding{{}, Scaler(images, indices(2), Scaler::Method::shared, 2), {}, {2, 3}};
  const Tensor scaled = encoding.scaler.apply(images.clone(), f64);
  const auto copies_with = [&](const std::string& settings) {
    const Augmentation augmentation(
        Options::check(parse_yaml(settings, {}), type::section(Augmentation::options()), registry()),
        encoding);
    const Tensor copies = augmentation.copies(
        std::vector<Index>(200), [&](std::span<const Index> rows) { return gather_rows(scaled, rows); },
        test_random());
    return copies * encoding.scaler.units() + encoding.scaler.centres();
  };
  const Tensor flipped = copies_with("{neighbours: 0, flip: true}");
  CHECK_CLOSE(max(flipped, 0), (std::vector<double>{3, 2, 3, 6, 5, 6}), 1e-12);
  CHECK_CLOSE(min(flipped, 0), (std::vector<double>{1, 2, 1, 4, 5, 4}), 1e-12);
  for (const char* settings : {"{neighbours: 0, shift: 0.5}", "{neighbours: 0, crop: 0.5}"}) {
    const Tensor moved = copies_with(settings);
    CHECK(largest_magnitude(moved - 3.5) <= 2.5 + 1e-12);
    CHECK(max(moved, 0).at(0) > 2);
  }
  CHECK_HAS(horo_command({"run", "dlme", "data.image=[]", "model.flip=true", "--dry-run"}).err, "not images");
}

TEST_CASE("DLME separates the digits in each geometry, away from the boundary", "[learns][long]") {
  const std::string geometry = GENERATE("euclidean", "poincare", "lorentz");
  const Scratch scratch;
  const RunResult result = completed_run(
      scratch / "run",
      {"dlme", "geometry.type=" + geometry, "train.epochs=150", "data.test=0.2", "model.pca=30"});
  CHECK(result.metrics.at("test_knn_accuracy") > 0.9);
  CHECK(result.metrics.at("trustworthiness") > 0.95);
  const Tensor points = SavedRun(scratch / "run", registry()).embedding().values;
  CHECK(largest_magnitude(points.manifold()->radius(points)) < 8);
  CHECK(result.clamped_points == 0);
  const Outcome applied =
      horo_command({"apply", scratch / "run", source_file("experiments/data/digits.csv").string()});
  CHECK(applied.out == read_file(scratch / "run/embedding.tsv"));
  CHECK(exists(Path(scratch / "run/plots/epoch_30.svg")));
}

TEST_CASE("the Swiss roll is unrolled, and is flatter than with equal degrees of freedom", "[learns][long]") {
  const Metrics unrolled = completed_run(Scratch() / "run", {"swiss_roll"}).metrics;
  CHECK(unrolled.at("distance_correlation") > 0.9);
  CHECK(unrolled.at("local_curvature") <
        completed_run(Scratch() / "run", {"swiss_roll", "model.nu_z=100"}).metrics.at("local_curvature"));
}

TEST_CASE("labels never reach DLME's training") {
  const Scratch scratch;
  std::string table = "a,b,c,kind\n";
  for (int row = 0; row < 41; ++row)
    table += fmt::format("{},{},{},{}\n", row % 7, row % 5, row * row, row % 2 == 0 ? "even" : "odd");
  const std::string path = "data.path=" + scratch.write("rows.csv", table);
  for (const std::string use : {"data.label=kind", "data.ignore=[kind]"})
    completed_run(scratch / use,
                  {"dlme", path, use, "train.epochs=2", "train.batch_size=20", "model.width=8"});
  CHECK(read_file(scratch / "data.label=kind/embedding.tsv") ==
        read_file(scratch / "data.ignore=[kind]/embedding.tsv"));
}

}  // namespace horo::testing
