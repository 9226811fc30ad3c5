#include <horo/experiments/settings/geometry_defaults.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/index.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {

namespace {

// Null unless it is set.
const Config* given_at(const Config& given, std::initializer_list<std::string_view> keys) {
  const Config* found = &given;
  for (const std::string_view key : keys) found = found == nullptr ? nullptr : found->find(key);
  return found != nullptr && found->kind != Config::Kind::null ? found : nullptr;
}

// The kernels of these models are about 1 wide, so a sphere of radius 1 has no room for them.
void widen_spheres(Config& experiment, const Config& given) {
  if (!is_one_of(experiment.find("model")->text, {"map", "dlme"})) return;
  const auto widen = [](Config& space, const Config* as_given) {
    if (space.text == "sphere" && (as_given == nullptr || given_at(*as_given, {"k"}) == nullptr))
      space.find("k")->text = "0.01";
  };
  Config& geometry = *experiment.find("geometry");
  widen(geometry, given.find("geometry"));
  if (geometry.text != "product") return;
  const Config* factors = given_at(given, {"geometry", "factors"});
  for (std::size_t i = 0; Config & factor : geometry.find("factors")->items)
    widen(factor, factors != nullptr && factors->kind == Config::Kind::list ? &factors->items[i++] : factors);
}

void settle_product_dims(Config& experiment, bool may_change_dim) {
  Config* factors = experiment.find("geometry")->find("factors");
  Config* dim = experiment.find("model")->find("dim");
  if (experiment.find("geometry")->text != "product" || factors->items.empty() || dim == nullptr ||
      !parse_integer(dim->text))
    return;
  Index total = 0;
  std::vector<Config*> open;
  for (Config& factor : factors->items) {
    total += parse_integer(factor.find("dim")->text).value_or(0);
    if (factor.find("dim")->kind == Config::Kind::null) open.push_back(factor.find("dim"));
  }
  Index left = *parse_integer(dim->text) - total;
  if (open.empty() && may_change_dim) {
    dim->text = std::to_string(total);
    return;
  }
  if (open.empty() ? left != 0 : left < std::ssize(open)) {
    throw InputError("{}{}model.dim: received {}, expected {}{} for geometry.factors{}", dim->origin.text(),
                     dim->origin.source.empty() ? "" : ": ", dim->text, open.empty() ? "" : "at least ",
                     total + std::ssize(open),
                     open.empty() ? ", the total of their dims; or leave those out" : "");
  }
  for (Index count = std::ssize(open); Config * own : open) {
    const Index share = divide_up(left, count--);
    *own = Config::scalar(std::to_string(share));
    left -= share;
  }
}

}  // namespace

void settle_geometry_defaults(Config& checked, const Config& given) {
  const Config* dim = given_at(given, {"model", "dim"});
  settle_product_dims(checked, dim == nullptr || dim->origin.shipped);
  widen_spheres(checked, given);
}

}  // namespace horo
