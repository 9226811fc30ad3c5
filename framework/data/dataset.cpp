#include <horo/framework/core/error.hpp>
#include <horo/framework/data/generated_tables.hpp>
#include <horo/framework/data/graph_source.hpp>
#include <horo/framework/data/point_dataset.hpp>
#include <horo/framework/data/table_source.hpp>

namespace horo {

Option package_option(std::string fallback) {
  return {"package", type::text(), std::move(fallback),
          "The Debian package that holds the data, to name if it is missing."};
}

void require_data_file(const Options& data, std::string_view key) {
  if (!data.has(key) || std::filesystem::exists(data.path(key))) return;
  const std::string advice =
      data.has("package")
          ? fmt::format("; it comes with a Debian package: sudo apt-get install {}", data.text("package"))
      : data.text(key).find('\\') != std::string::npos ? "; folders are divided by /, not by \\"
                                                       : "";
  throw InputError("{}: {} does not exist{}", data.where(key), data.text(key), advice);
}

void register_data_sources(Registry& registry) {
  register_table_source(registry);
  register_point_source(registry);
  register_generated_tables(registry);
  register_graph_sources(registry);
  register_typed_network(registry);
  register_attributed_graph(registry);
}

}  // namespace horo
