#include <horo/compat/keys.hpp>
#include <horo/framework/formats/file_format.hpp>

namespace horo {

FileFormat FileFormat::from(const Options& options, const std::string& section) {
  FileFormat format(TextFormat::from(options, section));
  if (options.has("format")) format.name = options.text("format");
  if (options.has("array")) format.array = options.text("array");
  format.transposed = options.has("transpose") && options.flag("transpose");
  format.allows_lineages = options.config().find("levels") != nullptr && !format.is_released();
  return format;
}

bool FileFormat::is_released() const { return name == released::data_format; }

FileFormat FileFormat::for_other_file() const {
  FileFormat other = *this;
  if (!is_released()) other.name = "auto";
  return other;
}

}  // namespace horo
