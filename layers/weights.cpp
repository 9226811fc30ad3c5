#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/weights.hpp>

namespace horo {
namespace {

std::string renamed(const WeightRule& rule, const std::vector<std::string_view>& parts) {
  if (std::ranges::count(rule.to, '*') >= std::ssize(parts))
    throw InputError("received a rule from {} to {}, expected no more * in the second than in the first",
                     excerpt(rule.from), excerpt(rule.to));
  std::string name;
  auto part = parts.begin();
  for (const char& letter : rule.to) name.append(letter == '*' ? *part++ : std::string_view(&letter, 1));
  if (!name.empty()) name.append(parts.back());
  return name;
}

// The name under which `state` holds what PyTorch calls `name`.
std::string without_torch_names(const std::string& name, const Archive& state) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> others{
      {{"weight", "filters"},
       {"weight", "scale"},
       {"weight", "points"},
       {"bias", "shift"},
       {"running_var", "running_variance"}}};
  const std::size_t last = name.rfind('.') + 1;
  for (const auto& [theirs, ours] : others) {
    std::string other = name.substr(0, last).append(ours);
    if (name.substr(last) == theirs && !state.has(name) && state.has(other)) return other;
  }
  return name;
}

// A buffer, such as a running mean, is laid out as its layer's parameters are.
Parameter target_named(const std::string& name, const Archive& state,
                       const std::vector<Parameter>& parameters) {
  const auto layer_of = [](std::string_view whole) { return whole.substr(0, whole.rfind('.') + 1); };
  Parameter buffer{name, state.tensor(name)};
  for (const Parameter& parameter : parameters) {
    if (parameter.name == name) return parameter;
    if (layer_of(parameter.name) == layer_of(name) && parameter.value.shape() == buffer.value.shape())
      buffer.image_channels = parameter.image_channels;
  }
  return buffer;
}

Tensor laid_out(Tensor value, const Parameter& target, const WeightRule& rule, bool is_foreign) {
  const Shape& wanted = target.value.shape();
  if (!rule.reshape.empty() || !rule.permute.empty()) {
    Shape shape;
    for (const Index size : rule.reshape) shape = shape.appended(size);
    if (!rule.reshape.empty()) value = reshape(value, shape);
    if (!rule.permute.empty()) value = permute(value, rule.permute);
    return !rule.reshape.empty() && value.size() == wanted.size() ? reshape(value, wanted) : value;
  }
  if (is_foreign && value.rank() == 4 && target.name.ends_with("filters"))
    return permute(value, {0, 2, 3, 1});
  if (const Index channels = target.image_channels; is_foreign && channels > 0 && value.shape() == wanted &&
                                                    value.rank() > 0 && value.width() % channels == 0)
    return reshape(transpose(reshape(value, {value.rows(), channels, value.width() / channels})), wanted);
  return value;
}

Tensor fitted(const Tensor& value, const Parameter& target, bool is_tangent) {
  const Tensor& wanted = target.value;
  if (value.shape() != wanted.shape()) {
    throw InputError("received shape {}, expected {}; train.weight_map=[{{from: NAME}}] leaves a tensor out",
                     to_string(value.shape()), to_string(wanted.shape()));
  }
  Tensor own = cast(value, wanted.dtype());
  if (is_floating(own.dtype()) && !std::isfinite(largest_magnitude(own)))
    throw InputError("received a value that is NaN or infinite in {}, expected numbers",
                     name_of(own.dtype()));
  const ManifoldPtr& manifold = wanted.manifold();
  if (!manifold) return own;
  return is_tangent ? manifold->from_tangent(own) : manifold->project(own);
}

std::string names_in(const Archive& archive) {
  std::vector<std::string> names;
  for (const auto& [name, value] : archive.tensors()) names.push_back(name);
  return names.empty() ? "none" : listed(names, 8);
}

void require_rules_to_match(const std::vector<WeightRule>& rules, const Archive& source) {
  for (const WeightRule& rule : rules) {
    if (std::ranges::none_of(source.tensors(), [&](const auto& entry) {
          return match_name(rule.from, entry.first).has_value();
        }))
      throw InputError("received a rule from {}, expected one that matches a stored tensor: {}",
                       excerpt(rule.from), names_in(source));
  }
}

WeightRule rule_for(const std::string& name, const std::vector<WeightRule>& rules) {
  const auto found = std::ranges::find_if(
      rules, [&](const WeightRule& rule) { return match_name(rule.from, name).has_value(); });
  return found == rules.end() ? WeightRule{"*", "*"} : *found;
}

[[noreturn]] void refuse_names(const std::vector<std::string>& offered, bool has_rules,
                               const Archive& state) {
  throw InputError(
      "received tensors named {}{}, expected some with the model's names: {}; the rules of train.weight_map "
      "rename them",
      offered.empty() ? "nothing" : listed(offered, 8), has_rules ? " after the rules" : "", names_in(state));
}

}  // namespace

WeightReport copy_weights(const Archive& source, Archive& state, const std::vector<Parameter>& parameters,
                          const std::vector<WeightRule>& rules, const AdaptWeight& adapt) {
  const PauseTape pause;
  require_rules_to_match(rules, source);
  WeightReport report;
  std::vector<std::string> offered;
  std::map<std::string, std::string> source_of;
  for (const auto& [stored_name, stored] : source.tensors()) {
    // PyTorch's batch norm counts its batches, and does not use the count.
    if (stored_name.ends_with("num_batches_tracked")) continue;
    const WeightRule rule = rule_for(stored_name, rules);
    std::string name = renamed(rule, *match_name(rule.from, stored_name));
    if (source.is_foreign()) name = without_torch_names(name, state);
    if (!state.tensors().contains(name)) {
      report.unused.push_back(stored_name);
      if (!name.empty()) offered.push_back(name);
      continue;
    }
    if (const auto [earlier, is_new] = source_of.emplace(name, stored_name); !is_new)
      throw InputError("received both {} and {} for {}, expected one", earlier->second, stored_name, name);
    const Parameter target = target_named(name, state, parameters);
    try {
      const Tensor value = laid_out(stored, target, rule, source.is_foreign());
      state.put(name, fitted(adapt ? adapt(target, stored_name, value) : value, target,
                             source.is_foreign() && !rule.holds_points));
    } catch (const InputError& error) {
      throw InputError("{}{}: {}", stored_name, name == stored_name ? "" : ", for " + name, error.what());
    }
  }
  for (const auto& [name, value] : state.tensors())
    (source_of.contains(name) ? report.loaded : report.missing).push_back(name);
  if (report.loaded.empty()) refuse_names(offered, !rules.empty(), state);
  return report;
}

WeightReport load_weights(const Layer& layer, const Path& path, const std::vector<WeightRule>& rules) {
  const Archive source = Archive::read_any(path);
  Archive state = layer.save();
  try {
    WeightReport report = copy_weights(source, state, layer.parameters(), rules);
    layer.load(state);
    return report;
  } catch (const InputError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

}  // namespace horo
