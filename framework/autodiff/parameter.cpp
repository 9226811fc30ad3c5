#include <map>

#include <horo/framework/autodiff/parameter.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {

void require_distinct_names(const std::vector<Parameter>& parameters) {
  std::map<std::string_view, Tensor> first_named;
  for (const Parameter& parameter : parameters) {
    if (first_named.emplace(parameter.name, parameter.value)
            .first->second.shares_storage_with(parameter.value))
      continue;
    throw InputError(
        "received two parameters named {}, expected a name for each; Layer::parameters takes a prefix",
        excerpt(parameter.name));
  }
}

std::vector<Index> find_parameters(const std::vector<Parameter>& parameters, std::string_view pattern,
                                   std::string_view where) {
  std::vector<Index> found;
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters) {
    if (match_name(pattern, parameter.name)) found.push_back(std::ssize(names));
    names.push_back(parameter.name);
  }
  if (!found.empty()) return found;
  throw InputError(
      "{}: received {}, expected a name or a pattern that matches a parameter that is not frozen: {}.{}",
      where, excerpt(pattern), names.empty() ? "but there is none" : listed(names, 12),
      suggestion(pattern, names));
}

std::vector<Parameter> freeze(std::vector<Parameter> parameters, const std::vector<std::string>& patterns,
                              std::string_view where) {
  for (const std::string& pattern : patterns) {
    for (const Index position : find_parameters(parameters, pattern, where))
      parameters[position].value.freeze();
  }
  std::erase_if(parameters, [](const Parameter& parameter) { return parameter.value.frozen(); });
  return parameters;
}

}  // namespace horo
