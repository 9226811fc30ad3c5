#include <map>

#include <horo/framework/autodiff/parameter.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {

void require_distinct_names(const std::vector<Parameter>& parameters) {
  std::map<std::string_view, const std::byte*> storage_of;
  for (const Parameter& parameter : parameters) {
    const std::byte* storage = parameter.value.bytes().data();
    if (storage_of.emplace(parameter.name, storage).first->second == storage) continue;
    throw InputError(
        "received two parameters named {}, expected a name for each; Layer::parameters takes a prefix",
        excerpt(parameter.name));
  }
}

}  // namespace horo
