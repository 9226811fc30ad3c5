#include <horo/experiments/report/chosen_plane.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {

Picture first_scatter(Model& model, const std::string& run) {
  const DeviceScope on_cpu(Device::cpu);
  for (Picture& picture : model.pictures(model.embedding())) {
    if (std::holds_alternative<Scatter>(picture.content)) return std::move(picture);
  }
  throw InputError("received {}, whose model draws no points, expected a map or an embedding", run);
}

Plane chosen_plane(const Scatter& scatter, const std::string& colour, const std::string& centre) {
  std::optional<Root> root;
  if (!centre.empty()) root = find_root(scatter, centre, "--center");
  Plane plane(scatter, root ? &*root : nullptr);
  if (colour == "pseudotime" && root) {
    plane.colouring =
        Colouring::of_column(colour, root->distances_to(gather_rows(scatter.points.values, plane.rows)));
  } else if (!colour.empty()) {
    const Frame::Column column = find_column(scatter, colour, plane.rows, "--color");
    plane.colouring = Colouring::of_column(column.name, column.cells);
  }
  return plane;
}

}  // namespace horo
