#include <iostream>

#include <horo/experiments/cli/commands.hpp>
#include <horo/experiments/cli/inspection.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/io/arrays.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo::cli {
namespace {

// A block of rows at a time, so that the matrix is never held.
void write_distances(std::ostream& out, const Tensor& rows, double scale) {
  constexpr Index pairs_per_block = Index{1} << 20;
  const Tensor points = cast(rows, DType::float64).on(rows.manifold() ? rows.manifold() : euclidean());
  const Index count = points.rows();
  write_npy_header(out, {count, count}, DType::float64);
  for (Index first = 0, block = divide_up(pairs_per_block, count); first < count; first += block) {
    const Tensor part = (scale * points.manifold()->pairwise_distance(
                                     slice(points, 0, first, std::min(first + block, count)), points))
                            .to(Device::cpu);
    out.write(reinterpret_cast<const char*>(part.bytes().data()), std::ssize(part.bytes()));
  }
}

}  // namespace

ExitStatus export_embedding(const Invocation& call) {
  if (call.arguments.format == "h5ad") return export_anndata(call);
  if (!call.arguments.overrides.empty())
    throw InputError("export: received {}, expected no settings, since only h5ad reads the data",
                     excerpt(call.arguments.overrides.front()));
  const Session session = load_session(call);
  const Embedding embedding = session.embedding();
  if (constexpr Index most_rows = 50'000;
      call.arguments.format == "distances" && embedding.values.rows() > most_rows)
    throw InputError(
        "--format distances: received {}, expected at most {}, whose distances take 20 GB; `horo query RUN "
        "distance --file PAIRS` gives some of them",
        counted(embedding.values.rows(), "row"), fmt::group_digits(most_rows));
  write_output(call.arguments, [&](std::ostream& out) {
    if (call.arguments.format == "npy") return write_npy(out, ambient_values(embedding.values));
    if (call.arguments.format == "distances")
      return write_distances(out, embedding.values, session.result().distance_scale);
    if (const double scale = session.result().distance_scale; scale != 1)
      call.terminal.log().warn(
          fmt::format("distances between these points must be multiplied by {:.6g}", scale));
    write_word2vec(out, embedding, call.terminal.log());
  });
  return success;
}

ExitStatus inspect(const Invocation& call) {
  std::cout << inspection_text(call.arguments.subject, call.arguments.overrides, call.registry);
  return success;
}

}  // namespace horo::cli
