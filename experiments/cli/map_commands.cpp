// The commands that need a run's data beside its points.
#include <iostream>

#include <horo/experiments/cli/commands.hpp>
#include <horo/experiments/report/chosen_plane.hpp>
#include <horo/experiments/report/plane_svg.hpp>
#include <horo/experiments/report/svg_to_png.hpp>
#include <horo/experiments/session/saved_run.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/matrices/anndata_writer.hpp>
#include <horo/framework/io/text/table_writer.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo::cli {
namespace {

SavedRun saved_run(const Invocation& call) {
  return {call.arguments.subject, call.registry, call.terminal.log()};
}

}  // namespace

ExitStatus plot(const Invocation& call) {
  // 1,920 pixels are 16 cm at 300 dpi.
  constexpr int png_zoom = 3;
  const Arguments& arguments = call.arguments;
  const std::string extension = lowercase(Path(arguments.out).extension().string());
  if (extension != ".svg" && extension != ".png")
    throw InputError("--out: received {}, expected a name that ends in .svg or .png", excerpt(arguments.out));
  const BuiltModel built = saved_run(call).model_with_data(arguments.overrides);
  const Picture picture = first_scatter(*built.model, arguments.subject);
  const auto& scatter = std::get<Scatter>(picture.content);
  const Plane plane = chosen_plane(scatter, arguments.colour, arguments.centre);
  const std::string svg = plane_svg(plane, picture.title).html();
  const std::string image = extension == ".png" ? svg_to_png(svg, png_zoom) : svg;
  write_output(arguments, [&](std::ostream& out) { out << image; });
  std::cout << fmt::format("{} by the model {}. {}\n", counted(scatter.points.values.rows(), "point"),
                           built.experiment.section("model").text("type"), plane.caption);
  return success;
}

ExitStatus pseudotime(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  const std::string& name = arguments.names.front();
  const std::vector<std::string> overrides(arguments.names.begin() + 1, arguments.names.end());
  if (!std::ranges::all_of(overrides, [](const std::string& word) { return word.starts_with("data."); }))
    throw InputError("query pseudotime: received {}, expected 1; quote a name that holds spaces",
                     counted(std::ssize(arguments.names), "name"));
  if (arguments.count || !arguments.node_type.empty() || arguments.flat)
    throw InputError(
        "query pseudotime: received -k, --type or --flat, expected none, since it lists all rows of a run");
  const SavedRun run = saved_run(call);
  const Embedding points = run.embedding();
  // A row can be found without the data.
  std::optional<BuiltModel> built;
  if (std::ranges::count(points.names, name) == 0) built = run.model_with_data(overrides);
  const Root root = find_root(
      built ? std::get<Scatter>(first_scatter(*built->model, arguments.subject).content) : Scatter{points},
      name, "query pseudotime");
  call.terminal.log().note("distances from " + root.description);
  const Tensor distances = RunResult::read(RunFolder{arguments.subject}.result()).distance_scale *
                           root.distances_to(points.values);
  TableWriter table(std::cout);
  for (Index row = 0; row < distances.size(); ++row)
    table.text(points.names[row]).number(distances.at(row)).end_row();
  return success;
}

ExitStatus export_anndata(const Invocation& call) {
  const SavedRun run = saved_run(call);
  const Options data = run.experiment(call.arguments.overrides).section("data");
  if (!data.has("path") || !is_anndata_file(data.path("path")))
    throw InputError(
        "--format h5ad: received a run on {}, expected one on an .h5ad file; --format npy writes the points "
        "alone",
        data.has("path") ? data.path("path").string() : "generated data");
  // This checks that the file still has the rows that were trained on.
  run.model_with_data(call.arguments.overrides);
  // Other tools would draw the hyperboloid's time entry as x.
  const Tensor points = run.embedding().values;
  const bool is_hyperbolic = points.manifold() && points.manifold()->has(Ability::hyperbolic_coordinates);
  const std::string bytes = with_embedding(
      data.path("path"),
      is_hyperbolic ? points.manifold()->to(Coordinates::ball, points) : ambient_values(points),
      is_hyperbolic ? points.manifold()->c() : 0);
  write_output(call.arguments, [&](std::ostream& out) { out << bytes; });
  return success;
}

}  // namespace horo::cli
