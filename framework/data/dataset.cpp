#include <horo/framework/core/error.hpp>
#include <horo/framework/data/dataset.hpp>

namespace horo {

Option package_option(std::string fallback) {
  return {"package", type::text(), std::move(fallback),
          "The Debian package that holds the data, which the error names if the data is missing."};
}

void require_data_file(const Options& data, std::string_view key) {
  if (!data.has(key) || data.config().find(key)->in_memory.has_value() ||
      std::filesystem::exists(data.path(key)))
    return;
  if (data.text(key) == memory_path) {
    throw InputError(
        "{}: this data was given in memory, expected the same data again, or a file: data.{}=FILE",
        data.where(key), key);
  }
  const std::string advice =
      data.has("package")
          ? fmt::format("; it comes with a Debian package: sudo apt-get install {}", data.text("package"))
      : data.text(key).find('\\') != std::string::npos ? "; folders are separated by /, not by \\"
                                                       : "";
  throw InputError("{}: {} does not exist{}", data.where(key), data.text(key), advice);
}

}  // namespace horo
