#include <horo/experiments/settings/product_dims.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/index.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {

void settle_product_dims(Config& experiment) {
  Config* factors = experiment.find("geometry")->find("factors");
  Config* dim = experiment.find("model")->find("dim");
  if (experiment.find("geometry")->text != "product" || factors->items.empty() || dim == nullptr ||
      !parse_integer(dim->text))
    return;
  Index given = 0;
  std::vector<Config*> open;
  for (Config& factor : factors->items) {
    given += parse_integer(factor.find("dim")->text).value_or(0);
    if (factor.find("dim")->kind == Config::Kind::null) open.push_back(factor.find("dim"));
  }
  Index left = *parse_integer(dim->text) - given;
  if (open.empty() && (dim->origin.shipped || dim->origin.source.empty())) {
    dim->text = std::to_string(given);
    return;
  }
  if (open.empty() ? left != 0 : left < std::ssize(open)) {
    throw InputError("{}{}model.dim: received {}, expected {}{} for geometry.factors{}", dim->origin.text(),
                     dim->origin.source.empty() ? "" : ": ", dim->text, open.empty() ? "" : "at least ",
                     given + std::ssize(open),
                     open.empty() ? ", the total of their dims; or leave those out" : "");
  }
  for (Index count = std::ssize(open); Config * own : open) {
    const Index share = divide_up(left, count--);
    *own = Config::scalar(std::to_string(share));
    left -= share;
  }
}

}  // namespace horo
